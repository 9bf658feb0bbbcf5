#pragma once

#include "cairn/rover/planning/grid/leg_search.hpp"
#include "cairn/rover/planning/points/point_graph.hpp"
#include "cairn/rover/planning/route_model.hpp"

namespace cairn {

/// PathGen's model: from node to node, limited only by the slope of each edge, and by the no-go zones.
class PointsModel final : public RouteModel {
 public:
  /// `ground` gives the site, the zones and the cost of the ground. It and `search` must outlive the model.
  PointsModel(const PointGraph& graph, const MoveGraph& ground, LegSearch& search)
      : graph_(graph), ground_(ground), search_(search) {}

  [[nodiscard]] Anchor anchor_for(const Waypoint& waypoint, std::size_t index, bool is_passed_through) const override;
  [[nodiscard]] std::optional<std::string_view> snap_target(const Waypoint& waypoint,
                                                            const Anchor& anchor) const override;
  PathSearch& begin_tree(Node start) override;
  Job<> grow_to(PathSearch& search, Node goal) const override;
  [[nodiscard]] Job<Grid<double>> estimate_costs(std::vector<Node> nodes) const override;
  Job<LegOutcome> find_leg(LegRequest request, bool is_goal_fixed) override;
  Job<std::shared_ptr<const Excursion>> find_search(Waypoint /*waypoint*/, Anchor /*anchor*/,
                                                    std::optional<Approach> /*approach*/) override {
    co_return nullptr;
  }
  [[nodiscard]] bool keeps_limits() const override { return false; }
  [[nodiscard]] bool is_exact() const override { return ground_.surface().rover().z_scale <= 1; }
  void annotate(Route& route, std::span<const LegPath> legs) const override;
  Job<Blockage> blockage_of(LegRequest request, const Impasse& impasse) override;
  Job<std::string> cause_of(LegRequest request, const Impasse& impasse, const Blockage& blockage) override;

  [[nodiscard]] std::size_t node_count() const { return graph_.node_count(); }
  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node from, Visit visit) const {
    const Surface& surface = ground_.surface();
    const GroundCost& ground_cost = ground_.ground_cost();
    if (surface.keepout().zones().empty() && ground_cost.factors() == nullptr) return graph_.for_each_edge(from, visit);
    graph_.for_each_edge(from, [&](Node to, double weight) {
      if (is_wanted(visit, to, weight) && !surface.zone_in_the_way(grid_point_of(from), grid_point_of(to)))
        visit(to, weight * ground_cost.factor_along(grid_point_of(from), grid_point_of(to)));
    });
  }
  [[nodiscard]] double least_cost(Node from, Node to) const { return graph_.least_cost(from, to); }

 private:
  [[nodiscard]] Vec2 grid_point_of(Node node) const;

  PointGraph graph_;
  const MoveGraph& ground_;
  LegSearch& search_;
};

}  // namespace cairn
