#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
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

/// A* search, which grows a tree of cheapest paths from one start. It keeps its memory between searches, and so runs
/// one at a time. Ties go to the lower node number, on every platform.
class PathSearch {
 public:
  /// The cheapest path, or nothing if there is none.
  template <Graph G>
  Job<std::optional<Path>> find(const G& graph, Node start, Node goal) {
    plant(graph.node_count(), start);
    co_await grow_to(graph, goal);
    co_return is_settled(goal) ? std::optional(path_to(goal)) : std::nullopt;
  }

  /// Forgets the old tree.
  void plant(std::size_t node_count, Node start) {
    labels_.resize(node_count);
    frontier_.clear();
    reached_mark_ += 2;
    start_ = start;
    reach(start, start, 0, 0);
  }

  /// Grows the tree until it holds `goal`, or else all that can be reached. Each goal gains from the ones before.
  template <Graph G>
  Job<> grow_to(const G& graph, Node goal) {
    const auto least_remaining = [&](Node node) { return graph.least_cost(node, goal); };
    const auto is_done = [&] { return frontier_.empty() || is_settled(goal); };
    if (is_done()) co_return;
    aim(least_remaining);
    const double whole_way = least_remaining(start_);
    double closest = whole_way;
    while (!is_done()) {
      Node latest = start_;
      for (int count = 0; count < nodes_per_pause && !is_done(); ++count) latest = settle_next(graph, least_remaining);
      closest = std::min(closest, least_remaining(latest));
      co_yield Progress{"Finding the route", whole_way > 0 ? 1 - closest / whole_way : 0};
    }
  }

  /// Grows the tree until it holds every node that costs at most `max_cost` to reach.
  template <Graph G>
  Job<> grow_within(const G& graph, double max_cost = std::numeric_limits<double>::infinity()) {
    const auto nothing_remaining = [](Node) { return 0.0; };
    aim(nothing_remaining);
    for (std::size_t count = 1; !frontier_.empty() && frontier_.front().first <= max_cost; ++count) {
      settle_next(graph, nothing_remaining);
      if (count % nodes_per_pause != 0) continue;
      co_yield Progress{"Exploring", std::min(1.0, static_cast<double>(count) / static_cast<double>(labels_.size()))};
    }
  }

  /// Whether the tree holds `node`. Only then has it a cost and a path.
  [[nodiscard]] bool is_settled(Node node) const { return labels_[node].mark > reached_mark_; }
  [[nodiscard]] double cost_to(Node node) const { return labels_[node].cost; }

  [[nodiscard]] Path path_to(Node goal) const {
    Path path{.nodes = {goal}, .costs = {}};
    while (labels_[path.nodes.back()].parent != path.nodes.back()) {
      path.nodes.push_back(labels_[path.nodes.back()].parent);
    }
    std::ranges::reverse(path.nodes);
    for (const Node node : path.nodes) path.costs.push_back(labels_[node].cost);
    return path;
  }

 private:
  static constexpr int nodes_per_pause = 2048;

  struct Label {
    double cost = 0;
    Node parent = 0;
    /// `reached_mark_` or one more; anything less is left from an earlier search, which saves clearing.
    std::uint32_t mark = 0;
  };

  void reach(Node node, Node parent, double cost, double least_remaining) {
    labels_[node] = {cost, parent, reached_mark_};
    frontier_.emplace_back(cost + least_remaining, node);
    std::ranges::push_heap(frontier_, std::greater{});
  }

  /// Orders the frontier for a new goal.
  template <class Estimate>
  void aim(Estimate least_remaining) {
    std::erase_if(frontier_, [&](const auto& entry) { return is_settled(entry.second); });
    for (auto& [priority, node] : frontier_) priority = labels_[node].cost + least_remaining(node);
    std::ranges::make_heap(frontier_, std::greater{});
  }

  /// Returns the node that was first in line, which may have been settled already.
  template <Graph G, class Estimate>
  Node settle_next(const G& graph, Estimate least_remaining) {
    std::ranges::pop_heap(frontier_, std::greater{});
    const Node current = frontier_.back().second;
    frontier_.pop_back();
    if (is_settled(current)) return current;
    labels_[current].mark = reached_mark_ + 1;
    const double cost_here = labels_[current].cost;
    graph.for_each_edge(current, [&](Node next, double edge_cost) {
      const Label& known = labels_[next];
      const double cost = cost_here + edge_cost;
      if (known.mark < reached_mark_ || (known.mark == reached_mark_ && cost < known.cost)) {
        reach(next, current, cost, least_remaining(next));
      }
    });
    return current;
  }

  Node start_ = 0;
  std::vector<Label> labels_;
  std::vector<std::pair<double, Node>> frontier_;
  std::uint32_t reached_mark_ = 0;
};

}  // namespace cairn
