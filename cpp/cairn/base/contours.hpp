#pragma once

#include <vector>

#include "cairn/base/grid.hpp"

namespace cairn {

/// The lines along which a grid has a value, in grid coordinates, by marching squares. A ring ends with its first point
/// again. Any other line ends at the grid's edge or beside NaN. Points within `tolerance` cells of a line are left out.
std::vector<std::vector<Vec2>> contours_of(const Grid<float>& values, double level, double tolerance);

}  // namespace cairn
