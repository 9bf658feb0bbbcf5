#pragma once

#include "cairn/base/units.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/search/neighbour_graph.hpp"

namespace cairn {

inline bool has_stored_edges(const Site& site) { return site.nodes && !site.nodes->edges.first.empty(); }

/// PathGen's graph: each node's nearest neighbours, less the edges that are too steep, with uphill costlier than down.
class PointGraph {
 public:
  /// Both must outlive the graph. `neighbours` is null for nodes that came with their edges.
  PointGraph(const Nodes& nodes, const NeighbourGraph* neighbours, const Rover& rover);

  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] std::size_t node_count() const { return nodes_.points.size(); }

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node from, Visit visit) const {
    if (neighbours_ == nullptr) {
      const StoredEdges& edges = nodes_.edges;
      for (std::size_t edge = edges.first[from]; edge < edges.first[from + 1]; ++edge) {
        visit(edges.targets[edge], edges.weights[edge]);
      }
      return;
    }
    // Few edges are wanted, and no processor can guess which, so they are first sifted without a branch.
    std::array<Node, 32> wanted;
    for (std::span<const Node> rest = neighbours_->neighbours_of(from); !rest.empty();) {
      const std::span<const Node> some = rest.first(std::min(rest.size(), wanted.size()));
      rest = rest.subspan(some.size());
      std::size_t count = 0;
      for (const Node to : some) {
        wanted[count] = to;
        count += is_wanted(visit, to, least_cost_with_climb(from, to)) ? 1 : 0;
      }
      for (const Node to : std::span(wanted).first(count)) {
        const auto [run_m, rise_m] = offset_m(from, to);
        if (run_m == 0) continue;
        const double steepness = slope_rad(rise_m / run_m) / max_slope_rad_;
        if (steepness <= 1) visit(to, norm({run_m, rise_m}) * (1 + multipliers_[rise_m > 0 ? 1 : 0] * steepness));
      }
    }
  }

  /// Whether the costs are Cairn's own and the search exact, so that it may use `least_cost_with_climb`, out of order.
  [[nodiscard]] bool is_bucketed() const { return neighbours_ != nullptr && z_scale_ <= 1; }
  /// Its earlier name, which programs may still use.
  [[nodiscard]] bool is_grained() const { return is_bucketed(); }

  [[nodiscard]] double least_cost_with_climb(Node from, Node to) const {
    const auto [run_m, rise_m] = offset_m(from, to);
    return run_m + least_slope_cost(rise_m);
  }

  /// With `z_scale` above 1 this can be more than the true cost.
  [[nodiscard]] double least_cost(Node from, Node to) const {
    return cost_per_m_ * norm(offset_m(from, to) * Vec2{1, z_scale_});
  }

  /// On the map, as GNSS gives no usable height.
  [[nodiscard]] Node nearest_to(Vec2 crs_point) const;

 private:
  /// An edge's length times its slope is at least its rise.
  [[nodiscard]] double least_slope_cost(double rise_m) const {
    return greater(rise_m * least_costs_per_m_[1], -rise_m * least_costs_per_m_[0]);
  }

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
  /// Downhill, then uphill.
  std::array<double, 2> multipliers_;
  std::array<double, 2> least_costs_per_m_;
  double z_scale_;
  /// The least that any edge costs for its length. Someone else's weights need not be in metres.
  double cost_per_m_ = 1;
};

}  // namespace cairn
