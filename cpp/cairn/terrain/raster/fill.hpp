#pragma once

#include <string>
#include <vector>

#include "cairn/base/grid.hpp"

namespace cairn {

/// Warping or clipping a raster fills the rest of its rectangle with one value, usually 0, and often does not declare
/// that as no-data. It then looks like perfectly level ground with cliffs all round. Where those are too high to be
/// real this makes it unknown, and where they could be real it only warns.
Job<> remove_fill(Grid<float>& height_m, double cell_m, std::vector<std::string>& warnings);

}  // namespace cairn
