#pragma once

#include <vector>

#include "cairn/variation/internal/obstacle.hpp"
#include "cairn/variation/planner.hpp"

namespace cairn::variation {

/// Where the robot would touch an obstacle that the parameters list, with the margin that `Placement` leaves.
inline std::vector<Cell> cells_shut_by_obstacles(const Value::Map& parameters, const GridPlanner& planner) {
  const MapFrame& frame = planner.map().frame;
  std::vector<Cell> cells;
  for (const Obstacle& obstacle : obstacles_in(parameters)) {
    const std::vector<Cell> more = obstacle.footprint.cells_within((planner.radius_cells() + 1) * frame.cell_m, frame);
    cells.insert(cells.end(), more.begin(), more.end());
  }
  return cells;
}

}  // namespace cairn::variation
