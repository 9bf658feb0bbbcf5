#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"

namespace cairn {

/// The exact cost from each cell to a goal, for the cells of a corridor: those through which a way from the start could
/// cost no more than `bound`.
struct CostToGo {
  const MoveGraph& graph;
  const PathSearch& tree;
  Node start = 0;
  double bound = 0;

  /// Infinite outside the corridor.
  [[nodiscard]] double from(Cell cell) const {
    if (!graph.size().contains(cell)) return HUGE_VAL;
    const Node node = graph.node_at(cell);
    return graph.least_cost(start, node) + tree.cost_to(node) <= bound ? tree.cost_to(node) : HUGE_VAL;
  }

  /// Whether a higher bound might take a cell in.
  [[nodiscard]] bool may_widen_to(Cell cell) const {
    return graph.size().contains(cell) && (!tree.is_exhausted() || tree.is_settled(graph.node_at(cell)));
  }
};

/// Finds legs in a `MoveGraph`, and keeps two trees: one grown from a start, and one from a goal. While a waypoint is
/// dragged, these are its two neighbours, and each new position costs only the little that they must grow. The path is
/// the same whichever tree finds it.
class LegSearch {
 public:
  /// The cheapest path, if there is one.
  Job<std::optional<Path>> find(const MoveGraph& graph, Node start, Node goal, bool is_goal_fixed);

  /// The costs to the goal, within the corridor of ways that cost at most `slack` more than the cheapest. A path must
  /// exist. The result is valid until the next search.
  Job<CostToGo> cost_to_go(const MoveGraph& graph, Node start, Node goal, double slack);

  /// The tree that was last grown in `scratch`.
  [[nodiscard]] const PathSearch& from_start() const { return from_start_; }
  /// Lends the memory of the start's tree to another search.
  PathSearch& scratch() {
    start_.reset();
    return from_start_;
  }
  /// Call it when the graph changes.
  void forget() { start_ = goal_ = std::nullopt; }

 private:
  void begin_tree_at_goal(const MoveGraph& graph, Node goal);
  [[nodiscard]] std::vector<Node> nodes_to_goal(const MoveGraph& graph, Node start) const;

  PathSearch from_start_;
  PathSearch from_goal_;
  /// The roots of the two trees, while those are valid.
  std::optional<Node> start_;
  std::optional<Node> goal_;
};

}  // namespace cairn
