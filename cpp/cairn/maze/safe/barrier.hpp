#pragma once

#include "cairn/maze/maze.hpp"

namespace cairn::maze {

/// Spheres that are proved to cut the start off from the goal.
struct Barrier {
  /// From the strongest claim to the weakest.
  enum class Kind : std::uint8_t {
    /// They are fixed, and every gap is too narrow for the vehicle itself.
    sealed,
    /// They are fixed, and every gap is too narrow for the vehicle with its margin.
    narrow,
    /// Some of them move, but too slowly to open a way before the horizon.
    slow,
  };

  Kind kind = Kind::slow;
  /// In order. Empty if there is no barrier, or if the proof would take too long.
  std::vector<std::size_t> spheres;
  /// How many tests against a sphere it took.
  std::uint64_t effort = 0;
};

/// It works on the spheres' exact shapes, so that no gap is too narrow for it to notice. Both ends must be clear.
Job<Barrier> find_barrier(const Maze& maze, double horizon_s);

/// The spheres that keep the vehicle from a point for all the time from 0 to `until_s`, in order.
std::vector<std::size_t> spheres_staying_on(const Maze& maze, const Xyz& point_m, double until_s);

}  // namespace cairn::maze
