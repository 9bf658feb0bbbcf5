#include "cairn/rover/planning/grid/leg_search.hpp"

#include <unordered_map>

#include "cairn/rover/planning/grid/pockets.hpp"

namespace cairn {

Job<std::optional<Path>> LegSearch::find(const MoveGraph& graph, Node start, Node goal, bool is_goal_fixed) {
  // Or a tree would cover the whole site before it gave up.
  if (is_sealed_from(small_pocket(graph, goal, Direction::inward), start) ||
      is_sealed_from(small_pocket(graph, start, Direction::outward), goal)) {
    co_return std::nullopt;
  }
  const MoveGraph::Reversed reversed{graph};
  std::vector<Node> nodes;
  if (start_ != start && (goal_ == goal || is_goal_fixed)) {
    begin_tree_at_goal(graph, goal);
    co_await from_goal_.grow_to(reversed, start);
    if (!from_goal_.is_settled(start)) co_return std::nullopt;
    nodes = nodes_to_goal(graph, start);
  } else {
    if (start_ != start) from_start_.begin_tree(graph.node_count(), start);
    start_ = start;
    co_await from_start_.grow_to(graph, goal);
    if (!from_start_.is_settled(goal)) co_return std::nullopt;
    nodes = from_start_.retrace(reversed, goal).nodes;
  }
  std::vector<double> costs = graph.costs_along(nodes);
  co_return Path{std::move(nodes), std::move(costs)};
}

Job<CostToGo> LegSearch::cost_to_go(const MoveGraph& graph, Node start, Node goal, double slack) {
  const MoveGraph::Reversed reversed{graph};
  begin_tree_at_goal(graph, goal);
  co_await from_goal_.grow_to(reversed, start, slack);
  co_return CostToGo{graph, from_goal_, start, from_goal_.cost_to(start) + slack};
}

void LegSearch::begin_tree_at_goal(const MoveGraph& graph, Node goal) {
  if (goal_ != goal) from_goal_.begin_tree(graph.node_count(), goal);
  goal_ = goal;
}

// Breaks ties as `retrace` does in a tree from the start, so that either tree gives the same path. That works because
// costs add up exactly: a node that is cheaper from the start costs just as much more to the goal.
std::vector<Node> LegSearch::nodes_to_goal(const MoveGraph& graph, Node start) const {
  const auto rank_of = [&](Node node) { return std::pair(-from_goal_.cost_to(node), node); };
  std::unordered_map<Node, Node> before{{start, start}};
  for (std::vector<Node> open{start}; !open.empty();) {
    const Node node = open.back();
    open.pop_back();
    graph.for_each_edge(node, [&](Node next, double cost) {
      if (from_goal_.cost_to(next) + cost != from_goal_.cost_to(node)) return;
      const auto [known, is_new] = before.try_emplace(next, node);
      if (is_new) open.push_back(next);
      if (rank_of(node) < rank_of(known->second)) known->second = node;
    });
  }
  std::vector<Node> nodes{goal_.value()};
  while (nodes.back() != start) nodes.push_back(before.at(nodes.back()));
  std::ranges::reverse(nodes);
  return nodes;
}

}  // namespace cairn
