#pragma once

#include <optional>
#include <string>

#include "cairn/base/text.hpp"
#include "cairn/terrain/internal/placement.hpp"

namespace cairn {

/// Besides declared no-data: the markers that programs write without declaring them.
inline bool is_no_data_marker(double value) { return value == -9999 || value == -32767 || value == -32768; }

/// Turns the values of a raster into metres of height.
class HeightScale {
 public:
  explicit HeightScale(const Placement& placement)
      : metres_per_unit_(placement.metres_per_height_unit),
        world_radius_m_(placement.georeference.other_world_radius_m().value_or(NAN)) {}

  /// NaN for a no-data marker, and for a height that no planet has.
  float height_m(double value) {
    if (is_no_data_marker(value)) return unknown_height;
    const double metres = value * metres_per_unit_;
    if (Interval{-12'000, 22'000}.contains(metres)) return static_cast<float>(metres);
    // Models of other worlds often give the distance from the centre.
    if (!(std::abs(metres / world_radius_m_ - 1) < 0.02)) return unknown_height;
    has_met_radii_ = true;
    return static_cast<float>(metres - world_radius_m_);
  }

  /// What the user should know of the values that have been turned so far.
  [[nodiscard]] std::optional<std::string> assumption() const {
    if (!has_met_radii_) return std::nullopt;
    return "The file's heights are radii, from the centre of its world. They are given here above a radius of " +
           with_thousands(world_radius_m_) + " m.";
  }

 private:
  double metres_per_unit_;
  /// NaN on Earth.
  double world_radius_m_;
  bool has_met_radii_ = false;
};

}  // namespace cairn
