#pragma once

#include "cairn/maze/flight.hpp"
#include "cairn/maze/safe/barrier.hpp"

// Each way in which the safe planner finds no flight, as a flight that says why.
namespace cairn::maze {

Flight start_is_taken(const Maze& maze);
Flight goal_is_taken(const Maze& maze, double horizon_s);
Flight way_is_barred(const Maze& maze, const Barrier& barrier, double horizon_s);
Flight search_gave_up(double horizon_s);

}  // namespace cairn::maze
