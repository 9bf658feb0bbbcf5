#include "cairn/terrain/nodes.hpp"

#include "cairn/base/error.hpp"
#include "cairn/terrain/internal/placement.hpp"

namespace cairn {

NodeBinning node_binning(Thinning thinning, const Georeference& georeference, Vec2 near,
                         double metres_per_height_unit) {
  if (!Thinning::cell_range_m.contains(thinning.cell_m) || !Thinning::points_range.contains(thinning.points_per_cell)) {
    throw Error(ErrorCode::bad_setting, "Nodes need a cell_m of {} to {}, and {} to {} points_per_cell.",
                Thinning::cell_range_m.low, Thinning::cell_range_m.high, Thinning::points_range.low,
                Thinning::points_range.high);
  }
  const Vec2 cell_size = cell_size_in_crs(thinning.cell_m, georeference, near);
  const Vec2 scale = map_metres_per_unit(georeference, near);
  return {thinning, cell_size, {scale.x, scale.y, metres_per_height_unit}};
}

void check_nodes_fit(Thinning thinning, double point_count, double area_m2, double most_bytes) {
  const double room_for_nodes = area_m2 / (thinning.cell_m * thinning.cell_m) * thinning.points_per_cell;
  const double nodes = std::min(point_count, room_for_nodes);
  const double candidates = std::min(point_count, NodeBins::candidates_per_node * room_for_nodes);
  // A node has a point, a place in the tree and a label in the search. The ground takes about a bin a square metre.
  const double bytes = candidates * sizeof(NodeBins::Point) + nodes * 44 + std::min(point_count, area_m2) * 56;
  if (bytes <= most_bytes) return;
  throw Error(ErrorCode::too_large,
              "The points model would need about {:.1f} GB for this survey, and WebAssembly can use only {:g}. Crop it "
              "(--bounds), raise cell_m, lower points_per_cell, or use the surface model or the native program.",
              std::ceil(bytes / 1e8) / 10, most_bytes / 1e9);
}

Job<Nodes> nodes_of_cells(const Site& site, Thinning thinning) {
  const Lattice& lattice = site.frame.lattice();
  const NodeBinning binning =
      node_binning(thinning, site.frame.georeference(), lattice.to_crs(site.size().box().centre()), 1);
  NodeBins bins;
  co_await for_each_cell("Reading points", site.size(), [&](Cell cell) {
    const Vec2 point = lattice.to_crs(centre_of(cell));
    if (site.is_known(cell)) bins.add({point.x, point.y, site.height_m[cell]}, binning);
  });
  co_return co_await bins.finish(binning, {});
}

}  // namespace cairn
