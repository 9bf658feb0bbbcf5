#pragma once

#include "cairn/maze/flight.hpp"
#include "cairn/maze/safe/roadmap.hpp"

namespace cairn::maze {

struct Search {
  /// Empty if there is none, or if finding it takes too much effort.
  Trajectory trajectory;
  /// How many of the spheres' legs it looked at.
  std::uint64_t effort = 0;
};

/// Safe-interval path planning (Phillips and Likhachev, 2011), with exact intervals. Gives the earliest arrival that
/// the roadmap allows before `horizon_s`. Its progress is the share done of all that it would do before giving up.
Job<Search> search_safe_intervals(const Maze& maze, const Roadmap& roadmap, double horizon_s);

}  // namespace cairn::maze
