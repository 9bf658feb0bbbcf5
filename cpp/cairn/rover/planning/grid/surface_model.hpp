#pragma once

#include "cairn/rover/planning/grid/leg_search.hpp"
#include "cairn/rover/planning/grid/shortcuts.hpp"
#include "cairn/rover/planning/route_model.hpp"
#include "cairn/rover/planning/searches/search.hpp"

namespace cairn {

/// Cairn's own model: the moves and turns that keep the whole rover within its limits, thinned to few straight lines.
class SurfaceModel final : public RouteModel {
 public:
  /// What it keeps for the next plan on the same graph.
  struct Memory {
    LegSearch search;
    Shortcuts shortcuts;
    std::vector<std::pair<SearchRequest, std::shared_ptr<const Excursion>>> searches;

    void forget() {
      search.forget();
      shortcuts = {};
      searches.clear();
    }
  };

  /// Both must outlive the model.
  SurfaceModel(const MoveGraph& graph, Memory& memory) : graph_(graph), ground_(graph.surface()), memory_(memory) {}

  [[nodiscard]] Anchor anchor_for(const Waypoint& waypoint, std::size_t index, bool is_passed_through) const override;
  [[nodiscard]] std::optional<std::string_view> snap_target(const Waypoint& waypoint,
                                                            const Anchor& anchor) const override;
  PathSearch& begin_tree(Node start) override;
  Job<> grow_to(PathSearch& search, Node goal) const override;
  [[nodiscard]] Job<Grid<double>> estimate_costs(std::vector<Node> nodes) const override;
  [[nodiscard]] Pocket pocket_at(Node node, Direction direction) const override;
  Job<LegOutcome> find_leg(LegRequest request, bool is_goal_fixed) override;
  Job<std::shared_ptr<const Excursion>> find_search(Waypoint waypoint, Anchor anchor,
                                                    std::optional<Approach> approach) override;
  [[nodiscard]] bool keeps_limits() const override { return true; }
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
  Memory& memory_;
};

}  // namespace cairn
