#pragma once

#include "cairn/rover/rover.hpp"
#include "cairn/rover/vehicle/corner.hpp"

namespace cairn {

/// The shape that planning gives the corners of a rover that cannot turn on the spot.
class Steering {
 public:
  /// An autopilot knows nothing of arcs, and keeps near one only if it is drawn with gentle corners.
  static constexpr double sharpest_corner_deg = 23;

  /// A little is added to the radius, so that corners still fit it once a file has rounded them.
  explicit Steering(const Rover& rover) : radius_m_(1.03 * rover.min_turn_radius_m) {}

  [[nodiscard]] double radius_m() const { return radius_m_; }

  /// How much of each run a corner takes. Infinite if the rover cannot steer round it.
  [[nodiscard]] double tangent_m(const Corner& corner) const {
    if (radius_m_ == 0 || norm(corner.leaving - corner.arriving) < 1e-7) return 0;
    return corner.is_cusp || corner.angle_deg() > sharpest_corner_deg ? HUGE_VAL : corner.tangent_m(radius_m_);
  }

 private:
  double radius_m_;
};

}  // namespace cairn
