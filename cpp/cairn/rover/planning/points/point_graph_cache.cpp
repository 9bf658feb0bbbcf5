#include "cairn/rover/planning/points/point_graph_cache.hpp"

#include "cairn/base/error.hpp"
#include "cairn/terrain/nodes.hpp"

namespace cairn {

Job<PointGraph> PointGraphCache::graph_for(const Site& site, Rover rover) {
  if (has_stored_edges(site)) co_return PointGraph(site.nodes.value(), nullptr, rover);

  const Nodes* nodes = site.nodes && site.nodes->thinning == rover.thinning() ? &*site.nodes : nullptr;
  if (nodes == nullptr && site.facts.points) {
    throw Error(ErrorCode::bad_usage,
                "This site has no nodes for the points model at cell_m {:g} and points_per_cell {:g}. Open the survey "
                "itself, or build the site from it again with that model (--model points).",
                rover.cell_m, rover.points_per_cell);
  }
  if (nodes == nullptr && !(own_nodes_ && own_nodes_->thinning == rover.thinning())) {
    neighbours_.reset();
    own_nodes_ = std::make_unique<Nodes>(co_await nodes_of_cells(site, rover.thinning()));
  }
  if (nodes == nullptr) nodes = own_nodes_.get();

  const auto k = static_cast<std::size_t>(rover.k_neighbors);
  if (!neighbours_ || neighbours_of_ != nodes || neighbours_->k() != k) {
    neighbours_.reset();
    neighbours_ =
        std::make_unique<NeighbourGraph>(co_await NeighbourGraph::build(nodes->points, nodes->metres_per_unit, k));
    neighbours_of_ = nodes;
  }
  co_return PointGraph(*nodes, neighbours_.get(), rover);
}

}  // namespace cairn
