#pragma once

#include <memory>
#include <optional>

#include "cairn/rover/cost/soft_ground.hpp"
#include "cairn/rover/radio/coverage.hpp"

namespace cairn {

/// The factor on the cost of each cell, for soft ground and for being out of radio contact. It is never under 1, so any
/// lower bound on a cost without it still holds. Copies share their layers.
class GroundCost {
 public:
  /// Whether it was laid for just these.
  [[nodiscard]] bool is_for(const std::vector<Zone>& soft_zones, const std::optional<Radio>& radio) const {
    return is_laid_ && soft_zones == asked_zones_ && is_for(radio);
  }
  /// Works out again only what differs.
  [[nodiscard]] Job<GroundCost> with(const Site& site, std::vector<Zone> soft_zones, std::optional<Radio> radio) const;

  [[nodiscard]] const SoftGround& soft() const { return *soft_; }
  /// Null without a radio.
  [[nodiscard]] const RadioCoverage* coverage() const { return coverage_.get(); }

  /// Null if the factor is 1 everywhere.
  [[nodiscard]] const Grid<float>* factors() const { return factors_.get(); }
  [[nodiscard]] double factor_at(Cell cell) const { return factors_ ? factors_->value_or(cell, 1) : 1; }
  /// The mean along a straight line between two points of the grid.
  [[nodiscard]] double factor_along(Vec2 from, Vec2 to) const;

 private:
  [[nodiscard]] bool is_for(const std::optional<Radio>& radio) const {
    return coverage_ ? coverage_->radio() == radio : !radio;
  }

  bool is_laid_ = false;
  std::vector<Zone> asked_zones_;
  std::shared_ptr<const SoftGround> soft_ = std::make_shared<SoftGround>();
  std::shared_ptr<const RadioCoverage> coverage_;
  std::shared_ptr<const Grid<float>> factors_;
};

}  // namespace cairn
