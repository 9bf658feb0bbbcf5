#pragma once

#include <vector>

#include "cairn/rover/audit/violation_log.hpp"
#include "cairn/rover/simulation/follower.hpp"
#include "cairn/rover/simulation/position_error.hpp"

namespace cairn {

/// A route as a simulated rover is given it.
struct Course {
  std::vector<Goal> goals;
  /// Of each goal along the route.
  std::vector<double> distances_m;
  Vec2 start_heading;
  /// A run that takes longer is going in circles.
  double most_time_s = 0;
};

/// What became of one run.
struct Drive {
  std::vector<Violation> violations;
  /// In grid coordinates.
  std::vector<Vec2> track;
  double max_cross_track_m = 0;
  double time_s = 0;
  bool is_finished = false;
};

/// Moves a rover as `follower` commands, and judges where it really is.
Job<Drive> drive(const Surface& surface, const Course& course, Follower& follower, PositionError error);

}  // namespace cairn
