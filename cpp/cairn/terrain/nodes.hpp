#pragma once

#include "cairn/terrain/lidar/node_bins.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Throws `bad_setting`. `near` is a point of the CRS in the middle of the site.
NodeBinning node_binning(Thinning thinning, const Georeference& georeference, Vec2 near, double metres_per_height_unit);

/// All that WebAssembly can address, less what the program itself needs. Natively there is no such limit.
inline constexpr double most_node_memory_bytes = sizeof(std::size_t) == 4 ? 4e9 : HUGE_VAL;

/// Throws `too_large` if the `points` model of such a survey cannot fit, which would otherwise show only after all of
/// it had been read.
void check_nodes_fit(Thinning thinning, double point_count, double area_m2, double most_bytes = most_node_memory_bytes);

/// The nodes of a terrain model, whose points are the centres of its known cells. Heights are in metres.
Job<Nodes> nodes_of_cells(const Site& site, Thinning thinning);

}  // namespace cairn
