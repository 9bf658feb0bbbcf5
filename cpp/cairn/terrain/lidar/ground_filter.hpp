#pragma once

#include "cairn/base/grid.hpp"
#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {

/// Of each cell's lowest point, keeps those that are ground, by the simple morphological filter (SMRF) of Pingel,
/// Clarke and McBride (2013) with its published defaults. `spacing_cells` is the typical distance between the points.
Job<Grid<Sample>> filter_ground(Grid<Sample> lowest, double cell_m, double spacing_cells);

/// The filter's last test: whether a point lies close enough to a ground surface to be part of it.
bool is_near_ground(const Grid<float>& ground_m, double cell_m, Vec2 grid_point, double z_m);

}  // namespace cairn
