#pragma once

#include "cairn/base/geometry.hpp"

namespace cairn {

/// ArduPilot Rover's `WP_RADIUS`, unless a team has changed it.
inline constexpr double default_waypoint_radius_m = 2;

/// How ArduPilot moves its target along one run: from rest to rest, within its default acceleration and jerk.
class SCurve {
 public:
  SCurve(Vec2 from_m, Vec2 to_m, double speed_m_s);

  [[nodiscard]] double duration_s() const { return duration_s_; }
  /// From the start of the run, at any time.
  [[nodiscard]] Vec2 offset_m(double time_s) const;

  /// ArduPilot rounds a corner by starting the next run this long before this one ends. The middle of the curve that
  /// results lies within `radius_m` of the corner.
  [[nodiscard]] double overlap_s(const SCurve& next, double radius_m) const;

 private:
  /// Speeding up from rest, and then cruising.
  [[nodiscard]] double distance_m(double time_s) const;

  Vec2 run_m_;
  double length_m_;
  /// Less than was asked, on a run too short to reach that.
  double speed_m_s_;
  double ramp_s_ = 0;
  double duration_s_ = 0;
};

}  // namespace cairn
