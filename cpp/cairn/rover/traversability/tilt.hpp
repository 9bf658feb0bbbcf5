#pragma once

#include "cairn/base/units.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/rover/traversability/hazard.hpp"
#include "cairn/rover/traversability/plane_fit.hpp"

// Every tilt here is rise over run.
namespace cairn {

/// The crest rests on two heights where the plane has nine or more, so it is allowed this much for noise.
inline constexpr double crest_allowance_deg = 1;

struct Tilt {
  /// Positive nose up.
  double pitch = 0;
  /// Never negative.
  double side = 0;
};

inline Tilt tilt_on(Gradient gradient, Vec2 heading) {
  const Vec2 uphill{gradient.x, gradient.y};
  return {dot(uphill, heading), std::abs(cross(uphill, heading))};
}

struct TiltLimits {
  double climb = 0;
  double descent = 0;
  double side = 0;

  /// The rover's, each raised by `allowance_deg`.
  static TiltLimits of(const Rover& rover, bool is_turning, double allowance_deg) {
    // Through a float, to lose the last bits of `tan`, on which C libraries differ.
    const auto gradient = [&](double limit_deg) {
      return static_cast<float>(std::tan(to_radians(std::min(limit_deg + allowance_deg, 89.5))));
    };
    return {gradient(rover.max_climb_deg), gradient(rover.max_descent_deg),
            gradient(is_turning ? rover.turn_tilt_limit_deg() : rover.max_side_tilt_deg)};
  }

  [[nodiscard]] Hazard check(Tilt tilt) const {
    if (tilt.pitch > climb) return Hazard::climb;
    if (-tilt.pitch > descent) return Hazard::descent;
    return tilt.side > side ? Hazard::side_tilt : Hazard::none;
  }
};

}  // namespace cairn
