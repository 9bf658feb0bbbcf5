#pragma once

#include "cairn/maze/flight.hpp"

namespace cairn::maze {

/// Plans against the spheres' known future. A trajectory that it returns has passed `find_contacts`.
Job<Flight> fly_safely(const Maze& maze);

}  // namespace cairn::maze
