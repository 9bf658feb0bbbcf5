#pragma once

#include "cairn/maze/flight.hpp"
#include "cairn/maze/safe/roadmap.hpp"

namespace cairn::maze {

/// Safe-interval path planning (Phillips and Likhachev, 2011), with exact intervals. Gives the earliest arrival that
/// the roadmap allows before `horizon_s`, or an empty trajectory if there is none or finding it takes too much effort.
Job<Trajectory> search_safe_intervals(const Maze& maze, const Roadmap& roadmap, double horizon_s);

}  // namespace cairn::maze
