#pragma once

#include <vector>

#include "cairn/rover/vehicle/motion.hpp"

namespace cairn {

/// Where one run of a route ends and the next begins.
struct Corner {
  Vec2 point;
  /// The rover's headings on the two runs.
  Vec2 arriving;
  Vec2 leaving;
  /// It backs away from here.
  bool is_reversed = false;
  /// It changes between forward and reverse here.
  bool is_cusp = false;

  Corner(Approach before, const Motion& after)
      : point(after.start.point),
        arriving(before.heading),
        leaving(after.start.heading),
        is_reversed(after.is_reversed),
        is_cusp(before.is_reversed != after.is_reversed) {}

  [[nodiscard]] Motion turn() const { return Motion::turn(point, arriving, leaving); }
  [[nodiscard]] double angle_deg() const { return std::abs(to_degrees(angle_rad(arriving, leaving))); }

  /// Whether the rover just drives on, to within `forgiven_deg` or else the rounding of a double.
  [[nodiscard]] bool is_straight(double forgiven_deg = 0) const {
    return !is_cusp && norm(leaving - arriving) <= 1e-7 + to_radians(forgiven_deg);
  }

  /// How much of each run an arc of this radius takes. No arc fits a turn right round.
  [[nodiscard]] double tangent_m(double radius_m) const {
    return radius_m == 0 ? 0 : radius_m * norm(leaving - arriving) / norm(leaving + arriving);
  }

  /// The turn on the corner itself. With a radius, also the arc that rounds it, as short runs and turns: how much a
  /// steered rover cuts a corner depends on its autopilot, so both must be safe.
  [[nodiscard]] std::vector<Motion> motions(double radius_m, Vec2 cell_m) const;
};

}  // namespace cairn
