#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "cairn/base/job.hpp"

namespace cairn {

using Node = std::uint32_t;

/// A directed graph with costs of zero or more, whose edges need not be stored.
template <class G>
concept Graph = requires(const G& graph, Node node, void (*visit)(Node to, double cost)) {
  { graph.node_count() } -> std::convertible_to<std::size_t>;
  graph.for_each_edge(node, visit);
  // The search is exact if this never falls along an edge by more than the edge costs. Zero gives Dijkstra's search.
  { graph.least_cost(node, node) } -> std::convertible_to<double>;
};

struct Path {
  std::vector<Node> nodes;
  /// The cost of reaching each node from the first.
  std::vector<double> costs;
};

/// A* search. It keeps its memory between searches, and so runs one at a time.
class PathSearch {
 public:
  /// The cheapest path, or nothing if there is none. Ties go to the lower node number, on every platform.
  template <Graph G>
  Job<std::optional<Path>> find(const G& graph, Node start, Node goal) {
    begin(graph.node_count());
    const double whole_way = graph.least_cost(start, goal);
    reach(start, start, 0, whole_way);
    double closest = whole_way;
    while (!frontier_.empty() && !is_settled(goal)) {
      closest = std::min(closest, graph.least_cost(settle_some(graph, goal), goal));
      co_yield Progress{"Finding the route", whole_way > 0 ? 1 - closest / whole_way : 0};
    }
    co_return is_settled(goal) ? std::optional(path_to(goal)) : std::nullopt;
  }

 private:
  static constexpr int nodes_per_pause = 2048;

  struct Label {
    double cost = 0;
    Node parent = 0;
    /// `reached_mark_` or one more; anything less is left from an earlier search, which saves clearing.
    std::uint32_t mark = 0;
  };

  void begin(std::size_t node_count) {
    labels_.resize(node_count);
    frontier_.clear();
    reached_mark_ += 2;
  }

  [[nodiscard]] bool is_settled(Node node) const { return labels_[node].mark > reached_mark_; }

  void reach(Node node, Node parent, double cost, double least_remaining) {
    labels_[node] = {cost, parent, reached_mark_};
    frontier_.emplace_back(cost + least_remaining, node);
    std::ranges::push_heap(frontier_, std::greater{});
  }

  /// Returns the node that it looked at last.
  template <Graph G>
  Node settle_some(const G& graph, Node goal) {
    Node node = goal;
    for (int count = 0; count < nodes_per_pause && !frontier_.empty() && !is_settled(goal); ++count) {
      std::ranges::pop_heap(frontier_, std::greater{});
      node = frontier_.back().second;
      frontier_.pop_back();
      if (is_settled(node)) continue;
      labels_[node].mark = reached_mark_ + 1;
      const double cost_here = labels_[node].cost;
      graph.for_each_edge(node, [&, parent = node](Node next, double edge_cost) {
        const Label& known = labels_[next];
        const double cost = cost_here + edge_cost;
        if (known.mark < reached_mark_ || (known.mark == reached_mark_ && cost < known.cost)) {
          reach(next, parent, cost, graph.least_cost(next, goal));
        }
      });
    }
    return node;
  }

  [[nodiscard]] Path path_to(Node goal) const {
    Path path{.nodes = {goal}, .costs = {}};
    while (labels_[path.nodes.back()].parent != path.nodes.back()) {
      path.nodes.push_back(labels_[path.nodes.back()].parent);
    }
    std::ranges::reverse(path.nodes);
    for (const Node node : path.nodes) path.costs.push_back(labels_[node].cost);
    return path;
  }

  std::vector<Label> labels_;
  std::vector<std::pair<double, Node>> frontier_;
  std::uint32_t reached_mark_ = 0;
};

}  // namespace cairn
