#pragma once

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/points/point_graph.hpp"
#include "cairn/rover/planning/route_model.hpp"

namespace cairn {

/// PathGen's model: from node to node, limited only by the slope of each edge, and by the no-go zones.
class PointsModel final : public RouteModel {
 public:
  /// `ground` gives the site and the zones, and must outlive the model.
  PointsModel(const PointGraph& graph, const MoveGraph& ground) : graph_(graph), ground_(ground) {}

  [[nodiscard]] std::size_t node_count() const override { return graph_.node_count(); }
  [[nodiscard]] Vec2 grid_point_of(Node node) const override;
  [[nodiscard]] Berth berth_for(const Waypoint& waypoint, std::size_t index) const override;
  Job<> grow_to(PathSearch& search, Node goal) const override;
  Job<std::optional<Path>> find(LegSearch& search, Node start, Node goal, bool is_goal_fixed) const override;
  [[nodiscard]] Job<std::vector<Vec2>> corners(Berth from, Berth to, const Path& path,
                                               Shortcuts& shortcuts) const override;
  [[nodiscard]] int node_spacing_cells() const override;
  [[nodiscard]] Hazard barrier(Cell from, Cell to) const override;

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node from, Visit visit) const {
    const Surface& surface = ground_.surface();
    if (surface.keepout().zones().empty()) return graph_.for_each_edge(from, visit);
    graph_.for_each_edge(from, [&](Node to, double weight) {
      if (is_wanted(visit, to, weight) && !surface.zone_in_the_way(grid_point_of(from), grid_point_of(to)))
        visit(to, weight);
    });
  }
  [[nodiscard]] double least_cost(Node from, Node to) const { return graph_.least_cost(from, to); }

 private:
  PointGraph graph_;
  const MoveGraph& ground_;
};

}  // namespace cairn
