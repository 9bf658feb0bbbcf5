#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "cairn/base/branchless.hpp"
#include "cairn/base/job.hpp"
#include "cairn/search/frontier.hpp"
#include "cairn/search/graph.hpp"

namespace cairn {

/// A* search, which grows a tree of cheapest paths from one start. It keeps its memory between searches, and so runs
/// one at a time. Ties fall alike on every platform.
class PathSearch {
 public:
  /// The cheapest path, or nothing if there is none.
  template <Graph G>
  Job<std::optional<Path>> find(const G& graph, Node start, Node goal) {
    begin_tree(graph.node_count(), start);
    co_await grow_to(graph, goal);
    co_return is_settled(goal) ? std::optional(path_to(goal)) : std::nullopt;
  }

  /// The nodes of a cheapest path, or none. Where `least_cost` says little, two small trees that meet are less work
  /// than one. `reversed` is `graph` with every edge turned round.
  template <Graph Forward, Graph Backward>
  Job<std::vector<Node>> meet(const Forward& graph, const Backward& reversed, Node start, Node goal) {
    if (!backward_search_) backward_search_ = std::make_unique<PathSearch>();
    PathSearch& back = *backward_search_;
    begin_tree(graph.node_count(), start);
    back.begin_tree(graph.node_count(), goal);
    reorder_frontier(graph, zero_heuristic);
    back.reorder_frontier(reversed, zero_heuristic);
    std::pair<double, Node> best{HUGE_VAL, 0};
    const auto expand_smaller = [&] {
      const bool is_ahead = expanded_ > back.expanded_;
      for (const Node node :
           is_ahead ? back.expand_next(reversed, zero_heuristic) : expand_next(graph, zero_heuristic)) {
        if (const double cost = costs_[node] + back.costs_[node]; cost < best.first) best = {cost, node};
      }
    };
    const auto is_done = [&] { return frontier_.floor() + back.frontier_.floor() >= best.first * (1 + 1e-12); };
    while (!work_until(is_done, expand_smaller)) co_yield Progress{"Finding the route", explored_share()};
    if (std::isinf(best.first)) co_return {};
    std::vector<Node> nodes = path_to(best.second).nodes;
    while (nodes.back() != goal) nodes.push_back(back.parent_of(nodes.back()));
    co_return nodes;
  }

  /// Forgets the old tree, and begins a new one at `start`.
  void begin_tree(std::size_t node_count, Node start) {
    for (const Node node : frontier_.drain()) costs_[node] = HUGE_VAL;
    if (!costs_.empty()) std::fill(&costs_[first_expanded_], &costs_[last_expanded_] + 1, HUGE_VAL);
    costs_.resize(node_count, HUGE_VAL);
    parents_.resize(node_count);
    first_expanded_ = last_expanded_ = start_ = parents_[start] = start;
    expanded_ = 0;
    if (backward_search_) backward_search_->expanded_ = 0;
    costs_[start] = 0;
    frontier_.push_all(std::array{Frontier::Entry{0, start}}, std::identity{});
  }

  /// Grows the tree until it holds `goal`, or else all that can be reached. A later goal reuses what was grown for
  /// earlier ones. A bucketed search goes on until it also holds every way there that costs at most `slack` more than
  /// the cheapest.
  template <Graph G>
  Job<> grow_to(const G& graph, Node goal, double slack = 0) {
    // A bucketed search that was cancelled may have settled the goal at a cost that it would still have lowered.
    if (is_exhausted() || (!Bucketed<G> && is_settled(goal))) co_return;
    const auto heuristic = [&](Node node) { return graph.least_cost(node, goal); };
    reorder_frontier(graph, heuristic);
    // With buckets, a way as cheap as the goal's may still be waiting. Rounding can put it just past the goal's cost.
    const auto is_done = [&] {
      return is_exhausted() ||
             (Bucketed<G> ? frontier_.floor() > (costs_[goal] + slack) * (1 + 1e-9) : is_settled(goal));
    };
    const double whole_way = heuristic(start_);
    double closest = whole_way;
    while (!work_until(is_done, [&] { expand_next(graph, heuristic); })) {
      closest = std::min(closest, heuristic(batch_.front()));
      co_yield Progress{"Finding the route", whole_way > 0 ? 1 - closest / whole_way : 0};
    }
  }

  /// Grows the tree until it holds every node that costs at most `max_cost` to reach.
  template <Graph G>
  Job<> grow_within(const G& graph, double max_cost = HUGE_VAL) {
    reorder_frontier(graph, zero_heuristic);
    const auto is_done = [&] { return is_exhausted() || frontier_.floor() > max_cost; };
    while (!work_until(is_done, [&] { expand_next(graph, zero_heuristic); })) {
      co_yield Progress{"Exploring", explored_share()};
    }
  }

  /// Whether the tree holds `node`. Only then has it a cost and a path.
  [[nodiscard]] bool is_settled(Node node) const { return costs_[node] < HUGE_VAL && parents_[node] >= settled_bit; }
  [[nodiscard]] double cost_to(Node node) const { return costs_[node]; }
  /// The start is its own.
  [[nodiscard]] Node parent_of(Node node) const { return parents_[node] & ~settled_bit; }
  /// Whether the tree holds all that can be reached.
  [[nodiscard]] bool is_exhausted() const { return frontier_.floor() == HUGE_VAL; }
  /// How many nodes have been expanded since the tree was begun.
  [[nodiscard]] std::size_t expansions() const {
    return expanded_ + (backward_search_ ? backward_search_->expanded_ : 0);
  }

  [[nodiscard]] Path path_to(Node goal) const {
    return path_back(goal, [&](Node node) { return parent_of(node); });
  }

  /// A cheapest path that does not depend on earlier queries, as that of `path_to` does where several tie. It walks
  /// back along `reversed`, whose edges must all cost more than zero, and takes the predecessor with the lowest cost,
  /// then the lowest index.
  template <Graph G>
  [[nodiscard]] Path retrace(const G& reversed, Node goal) const {
    return path_back(goal, [&](Node node) {
      std::pair best{costs_[parent_of(node)], parent_of(node)};
      reversed.for_each_edge(node, [&](Node before, double cost) {
        if (costs_[before] + cost == costs_[node]) best = std::min(best, {costs_[before], before});
      });
      return best.second;
    });
  }

  // Earlier names, which programs may still use.
  void plant(std::size_t node_count, Node start) { begin_tree(node_count, start); }
  [[nodiscard]] bool is_spent() const { return is_exhausted(); }

 private:
  static constexpr std::size_t nodes_per_pause = 2048;
  static constexpr Node settled_bit = 1U << 31U;
  static constexpr auto zero_heuristic = [](Node) { return 0.0; };

  /// A node that has been reached more cheaply.
  struct Improvement {
    Node node;
    Node parent;
  };

  /// Relaxes the edges of one node. A processor cannot predict which of them lower a cost, so it does not branch on
  /// that.
  template <bool is_strict>
  struct Relax {
    PathSearch& tree;
    double* costs;
    Improvement*& next_improvement;
    Improvement*& end_of_buffer;
    Node from;
    double cost_here;

    [[nodiscard]] bool wants(std::size_t to, double least_cost) const { return cost_here + least_cost < costs[to]; }

    [[gnu::always_inline]] void operator()(Node to, double edge_cost) const {
      // Without buckets, a settled node is never reopened, even under an estimate that is too high.
      if (is_strict && tree.is_settled(to)) return;
      if (next_improvement == end_of_buffer) [[unlikely]] {
        next_improvement = tree.grow_buffer();
        end_of_buffer = std::to_address(tree.improvements_.end());
      }
      const double cost = cost_here + edge_cost;
      const double known = costs[to];
      costs[to] = lesser(known, cost);
      *next_improvement = {to, from};
      next_improvement += cost < known ? 1 : 0;
    }
  };

  [[gnu::noinline]] Improvement* grow_buffer() {
    const std::size_t used = improvements_.size();
    improvements_.resize(2 * used + 64);
    return &improvements_[used];
  }

  [[nodiscard]] double explored_share() const {
    return std::min(1.0, static_cast<double>(expansions()) / static_cast<double>(costs_.size()));
  }

  template <class Before>
  [[nodiscard]] Path path_back(Node goal, Before before) const {
    Path path{.nodes = {goal}, .costs = {}};
    while (path.nodes.back() != start_) path.nodes.push_back(before(path.nodes.back()));
    std::ranges::reverse(path.nodes);
    for (const Node node : path.nodes) path.costs.push_back(costs_[node]);
    return path;
  }

  /// Returns false if it is time to pause first.
  template <class Done, class Work>
  bool work_until(Done is_done, Work work) {
    for (const std::size_t pause = expansions() + nodes_per_pause; !is_done(); work()) {
      if (expansions() >= pause) return false;
    }
    return true;
  }

  /// Orders the frontier for a new goal.
  template <Graph G, class Estimate>
  void reorder_frontier(const G& graph, Estimate heuristic) {
    std::vector<Frontier::Entry> waiting;
    double lowest = HUGE_VAL;
    // A node may be listed more than once, so it is marked for as long as this takes.
    for (const Node node : frontier_.drain()) {
      if (std::exchange(parents_[node], parents_[node] | settled_bit) >= settled_bit) continue;
      lowest = std::min(lowest, waiting.emplace_back(costs_[node] + heuristic(node), node).first);
    }
    if constexpr (Bucketed<G>) frontier_.use_buckets(graph.bucket_width(), lowest);
    frontier_.push_all(waiting, [&](Frontier::Entry entry) {
      parents_[entry.second] &= ~settled_bit;
      return entry;
    });
  }

  /// Follows the edges of the nodes that are first in line, and returns those nodes. Inside a coroutine its variables
  /// would live in memory, and WebAssembly would never get to swap its first, quick compilation for the good one.
  template <Graph G, class Estimate>
  [[gnu::noinline]] std::span<const Node> expand_next(const G& graph, Estimate heuristic) {
    double* const costs = costs_.data();
    Node* const parents = parents_.data();
    frontier_.take_next(batch_);
    std::size_t count = 0;
    for (const Node node : batch_) {
      batch_[count] = node;
      count += std::exchange(parents[node], parents[node] | settled_bit) < settled_bit ? 1 : 0;
    }
    const std::span<const Node> nodes = std::span(batch_).first(count);
    expanded_ += count;

    Improvement* next_improvement = improvements_.data();
    Improvement* end_of_buffer = std::to_address(improvements_.end());
    for (const Node node : nodes) {
      first_expanded_ = std::min(first_expanded_, node);
      last_expanded_ = std::max(last_expanded_, node);
      graph.for_each_edge(node, Relax<!Bucketed<G>>{*this, costs, next_improvement, end_of_buffer, node, costs[node]});
    }
    frontier_.push_all(std::span(improvements_.data(), next_improvement), [&](Improvement improvement) {
      parents[improvement.node] = improvement.parent;
      return Frontier::Entry{costs[improvement.node] + heuristic(improvement.node), improvement.node};
    });
    return nodes;
  }

  Node start_ = 0;
  /// Infinite until the node is reached.
  std::vector<double> costs_;
  /// With `settled_bit` once the node's edges have been followed at its present cost.
  std::vector<Node> parents_;
  Frontier frontier_;
  std::vector<Node> batch_;
  std::vector<Improvement> improvements_;
  std::size_t expanded_ = 0;
  /// A new tree has to reset only the nodes in this range of indices, and those in the frontier.
  Node first_expanded_ = 0;
  Node last_expanded_ = 0;
  std::unique_ptr<PathSearch> backward_search_;
};

}  // namespace cairn
