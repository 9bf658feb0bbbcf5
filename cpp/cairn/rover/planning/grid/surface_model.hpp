#pragma once

#include "cairn/rover/planning/grid/leg_search.hpp"
#include "cairn/rover/planning/grid/shortcuts.hpp"
#include "cairn/rover/planning/route_model.hpp"

namespace cairn {

/// Cairn's own model: the moves and turns that keep the whole rover within its limits, thinned to few straight lines.
class SurfaceModel final : public RouteModel {
 public:
  /// All three must outlive the model.
  SurfaceModel(const MoveGraph& graph, LegSearch& search, Shortcuts& shortcuts)
      : graph_(graph), ground_(graph.surface()), search_(search), shortcuts_(shortcuts) {}

  [[nodiscard]] Anchor anchor_for(const Waypoint& waypoint, std::size_t index, bool is_passed_through) const override;
  [[nodiscard]] std::optional<std::string_view> snap_target(const Waypoint& waypoint,
                                                            const Anchor& anchor) const override;
  PathSearch& begin_tree(Node start) override;
  Job<> grow_to(PathSearch& search, Node goal) const override;
  [[nodiscard]] Job<Grid<double>> estimate_costs(std::vector<Node> nodes) const override;
  [[nodiscard]] Pocket pocket_at(Node node, Direction direction) const override;
  Job<LegOutcome> find_leg(LegRequest request, bool is_goal_fixed) override;
  [[nodiscard]] bool is_exact() const override { return true; }
  void annotate(Route& route, std::span<const LegPath> legs) const override;
  Job<Blockage> blockage_of(LegRequest request, const Impasse& impasse) override;
  Job<std::string> cause_of(LegRequest request, const Impasse& impasse, const Blockage& blockage) override;

 private:
  [[nodiscard]] std::vector<Vertex> vertices_of(const LegRequest& request, const Path& path) const;
  Job<LegOutcome> find_with_turns(LegRequest request);
  [[nodiscard]] Hazard barrier(Cell from, Cell to) const;

  const MoveGraph& graph_;
  Traversability ground_;
  LegSearch& search_;
  Shortcuts& shortcuts_;
};

}  // namespace cairn
