#pragma once

#include "cairn/rover/traversability/tilt.hpp"
#include "cairn/rover/vehicle/motion.hpp"

namespace cairn {

/// The worst of each kind of tilt in a motion, as rise over run.
struct TiltRange {
  Interval pitch;
  double side = 0;
};

inline TiltRange tilt_during(const Motion& motion, Gradient gradient) {
  const Tilt first = tilt_on(gradient, motion.start.heading);
  // Backing up a slope is a climb for the wheels and a descent for the nose, so it is held to both limits.
  if (motion.is_reversed) return {{-std::abs(first.pitch), std::abs(first.pitch)}, first.side};
  TiltRange range{{first.pitch, first.pitch}, first.side};
  if (!motion.is_turn) return range;

  const Tilt last = tilt_on(gradient, motion.end.heading);
  range.pitch.include(last.pitch);
  range.side = std::max(range.side, last.side);
  const Vec2 uphill{gradient.x, gradient.y};
  if (motion.turns_past(uphill)) range.pitch.include(gradient.steepness());
  if (motion.turns_past(uphill * -1)) range.pitch.include(-gradient.steepness());
  // Between nose up and nose down, the rover stands square across the slope.
  if (range.pitch.contains(0)) range.side = gradient.steepness();
  return range;
}

}  // namespace cairn
