#pragma once

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/route_model.hpp"

namespace cairn {

/// Cairn's own model: the moves that keep the whole rover within its limits, then thinned to few straight lines.
class SurfaceModel final : public RouteModel {
 public:
  /// `graph` must outlive the model.
  explicit SurfaceModel(const MoveGraph& graph) : graph_(graph) {}

  [[nodiscard]] std::size_t node_count() const override { return graph_.node_count(); }
  [[nodiscard]] Vec2 grid_point_of(Node node) const override { return centre_of(graph_.size().cell_of(node)); }
  [[nodiscard]] Berth berth_for(const Waypoint& waypoint, std::size_t index) const override;
  Job<> grow_to(PathSearch& search, Node goal) const override;
  Job<std::optional<Path>> find(LegSearch& search, Node start, Node goal, bool is_goal_fixed) const override;
  [[nodiscard]] Job<std::vector<Vec2>> corners(Berth from, Berth to, const Path& path,
                                               Shortcuts& shortcuts) const override;
  [[nodiscard]] int node_spacing_cells() const override { return 0; }
  [[nodiscard]] Hazard barrier(Cell from, Cell to) const override;

 private:
  const MoveGraph& graph_;
};

}  // namespace cairn
