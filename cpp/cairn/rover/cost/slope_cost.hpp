#pragma once

#include <array>

#include "cairn/base/units.hpp"
#include "cairn/rover/rover.hpp"

namespace cairn {

/// A move of 3D length d and slope s costs d·(1 + multiplier·s/limit).
class SlopeCost {
 public:
  explicit SlopeCost(const Rover& rover)
      : costs_per_rad_{rover.downhill_multiplier / to_radians(rover.max_descent_deg),
                       rover.slope_multiplier / to_radians(rover.max_climb_deg)} {}

  [[nodiscard]] double of(double run_m, double rise_m) const {
    // An index and not a branch, which would be guessed wrong half the time.
    return std::sqrt(run_m * run_m + rise_m * rise_m) *
           (1 + costs_per_rad_[rise_m > 0 ? 1 : 0] * slope_rad(rise_m / run_m));
  }

  /// No way between two points costs less, since d·s is at least the rise.
  [[nodiscard]] double least(double run_m, double rise_m) const {
    return std::sqrt(run_m * run_m + rise_m * rise_m) + least_for_rise(rise_m);
  }
  [[nodiscard]] double least_for_rise(double rise_m) const {
    return greater(costs_per_rad_[1] * rise_m, -costs_per_rad_[0] * rise_m);
  }

  /// How many pieces a drive is costed in. Each is as long as the longest move, since finer ones would count bumps that
  /// the search does not, to a shortcut's loss.
  static int piece_count(Vec2 from, Vec2 to) { return static_cast<int>(std::ceil(norm(to - from) / 2.25)); }

  /// Of a straight drive between two points of the grid, following the ground, and as if level where that is unknown.
  [[nodiscard]] double of_drive(const Site& site, Vec2 from, Vec2 to) const;

  /// Close bounds on `of_drive`, for a sixth of the work. Taking `stride` of its pieces as one is less work again, but
  /// bounds it only from below, and only over known ground.
  [[nodiscard]] Interval bounds_of_drive(const Site& site, Vec2 from, Vec2 to, int stride = 1) const;

 private:
  /// Downhill, then uphill.
  std::array<double, 2> costs_per_rad_;
};

}  // namespace cairn
