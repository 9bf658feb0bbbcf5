#pragma once

#include "cairn/terrain/lidar/node_bins.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Throws `bad_setting`. `near` is a point of the CRS in the middle of the site.
NodeBinning node_binning(Thinning thinning, const Georeference& georeference, Vec2 near, double metres_per_height_unit);

/// The nodes of a terrain model, whose points are the centres of its known cells. Heights are in metres.
Job<Nodes> nodes_of_cells(const Site& site, Thinning thinning);

}  // namespace cairn
