#pragma once

#include <functional>

#include "cairn/maze/internal/vector.hpp"
#include "cairn/maze/maze.hpp"

// Everything here moves in straight lines, so whether two things touch is a quadratic, and time is never sampled.
namespace cairn::maze {

/// A stretch of motion at a steady velocity.
struct Leg {
  Interval time_s;
  Vector from_m;
  Vector velocity_m_s;

  static Leg between(const Vector& from_m, const Vector& to_m, Interval time_s);

  [[nodiscard]] Vector at(double when_s) const { return from_m + velocity_m_s * (when_s - time_s.low); }
};

/// The x for which `offset + rate * x` is shorter than `length`.
Interval shorter_than(const Vector& offset, const Vector& rate, double length);

/// Visits the legs of one sphere of the maze in order, from time 0 until at least `end_s`.
void for_each_leg(const Obstacle& obstacle, const Scene& scene, double end_s,
                  const std::function<void(const Leg&)>& visit);

/// About half a minute of checking for contacts.
inline constexpr double max_checked_legs = 1e9;

/// Throws `too_large` if the spheres make more than `limit` legs between them in that time.
void limit_legs(const Maze& maze, double end_s, double limit);

/// The times at which a vehicle must not set out on `move`, lest it come within `reach_m` of something on `other`.
/// The move is given as if it began at time 0.
Interval blocked_departures(const Leg& move, const Leg& other, double reach_m);

}  // namespace cairn::maze
