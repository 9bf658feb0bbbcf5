#pragma once

#include "cairn/base/grid.hpp"
#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {

/// Heights at cell centres, linear over the Delaunay triangles of `samples`. A plain mean would put each sample at the
/// centre of its cell, which adds false tilt; the nearest sample would make false cliffs.
///
/// A cell is unknown if no sample lies within `reach_cells`, or no triangle of nearby samples encloses its centre.
Job<Grid<float>> interpolate(const Grid<Sample>& samples, double reach_cells);

}  // namespace cairn
