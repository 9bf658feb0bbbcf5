#pragma once

#include "cairn/base/units.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/search/neighbour_graph.hpp"

namespace cairn {

/// PathGen's graph: each node's nearest neighbours, less the edges that are too steep, with uphill dearer than down.
class PointGraph {
 public:
  /// Both must outlive the graph. `neighbours` is null for nodes that came with their edges.
  PointGraph(const Nodes& nodes, const NeighbourGraph* neighbours, const Rover& rover);

  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] std::size_t node_count() const { return nodes_.points.size(); }

  template <class Visit>
  void for_each_edge(Node from, Visit visit) const {
    if (neighbours_ == nullptr) {
      const StoredEdges& edges = nodes_.edges;
      for (std::size_t edge = edges.first[from]; edge < edges.first[from + 1]; ++edge) {
        visit(edges.targets[edge], edges.weights[edge]);
      }
      return;
    }
    neighbours_->for_each_neighbour(from, [&](Node to) {
      const auto [run_m, rise_m] = offset_m(from, to);
      if (run_m == 0) return;
      const double steepness = slope_rad(rise_m / run_m) / max_slope_rad_;
      if (steepness <= 1) visit(to, norm({run_m, rise_m}) * (1 + (rise_m > 0 ? uphill_ : downhill_) * steepness));
    });
  }

  /// With `z_scale` above 1 this can be more than the true cost.
  [[nodiscard]] double least_cost(Node from, Node to) const {
    return cost_per_m_ * norm(offset_m(from, to) * Vec2{1, z_scale_});
  }

  /// On the map, as GNSS gives no usable height.
  [[nodiscard]] Node nearest_to(Vec2 crs_point) const;

 private:
  /// The run and the rise.
  [[nodiscard]] Vec2 offset_m(Node from, Node to) const {
    const auto along = [&](std::size_t axis) {
      return (nodes_.points[to][axis] - nodes_.points[from][axis]) * nodes_.metres_per_unit[axis];
    };
    return {norm({along(0), along(1)}), along(2)};
  }

  const Nodes& nodes_;
  const NeighbourGraph* neighbours_;
  double max_slope_rad_;
  double uphill_;
  double downhill_;
  double z_scale_;
  /// The least that any edge costs for its length. Someone else's weights need not be in metres.
  double cost_per_m_ = 1;
};

}  // namespace cairn
