#pragma once

#include <map>
#include <span>

#include "cairn/maze/internal/leg.hpp"

namespace cairn::maze {

/// The legs of every sphere up to a horizon, as the vehicle's centre has to avoid them.
class Traffic {
 public:
  /// No move that is asked about is longer than `longest_move_m`.
  Traffic(const Maze& maze, double horizon_s, double longest_move_m);

  /// The spans of time, in order, through which the vehicle can stand at a point.
  std::vector<Interval> safe_intervals(const Vector& point_m);

  /// The earliest time in `window_s` at which the vehicle can set out on `move`, which is given as if from time 0.
  std::optional<double> earliest_departure(const Leg& move, Interval window_s);

  /// How many legs it has looked at: a measure of effort that is the same on every machine.
  [[nodiscard]] std::uint64_t effort() const { return effort_; }

 private:
  struct Hazard {
    Leg leg;
    /// The two radii and the margin.
    double reach_m = 0;
    /// The corners of a box around all that is within reach of the leg.
    Vector lower_m;
    Vector upper_m;
  };

  /// At least the hazards that a move from this point could meet.
  std::span<const Hazard* const> near(const Vector& point_m);

  double horizon_s_;
  double longest_move_m_;
  std::vector<Hazard> hazards_;
  /// Cubes of space, each filled in when it is first asked for.
  std::map<Xyz, std::vector<const Hazard*>> blocks_;
  std::vector<Interval> blocked_s_;
  std::uint64_t effort_ = 0;
};

}  // namespace cairn::maze
