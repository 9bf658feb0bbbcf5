#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/search/frontier.hpp"

namespace cairn {

/// Estimates the costs between many places with one search, which spreads from all of them at once. Each node falls to
/// the place that reaches it most cheaply. Two places whose regions touch are linked through the best point of their
/// border, and the rest through chains of such links.
///
/// The estimates are no bounds. They take any way to be open in both directions.
class VoronoiSearch {
 public:
  /// `costs[{to, from}]` for up to 65,535 places. Those that no chain joins get the graph's `least_cost`.
  template <Graph G>
  static Job<Grid<double>> estimate_costs(const G& graph, std::vector<Node> places) {
    VoronoiSearch search(graph.node_count(), std::move(places));
    if constexpr (Bucketed<G>) search.frontier_.use_buckets(graph.bucket_width(), 0);
    search.push_reached();
    while (!search.is_done()) {
      search.expand_some(graph);
      co_yield Progress{stage, static_cast<double>(search.expanded_) / static_cast<double>(graph.node_count())};
    }
    Grid<double> costs = co_await search.chained_links();
    const auto node_of = [&](int place) { return search.places_[static_cast<std::size_t>(place)]; };
    costs.size().for_each_near({}, {costs.size().cols, costs.size().rows}, [&](Cell pair) {
      if (std::isinf(costs[pair])) costs[pair] = graph.least_cost(node_of(pair.row), node_of(pair.col));
    });
    co_return costs;
  }

 private:
  using Place = std::uint16_t;
  static constexpr Place nobody = 0xFFFF;
  static constexpr std::string_view stage = "Comparing orders";
  static constexpr std::size_t nodes_per_pause = 4096;

  /// Follows the edges of one node.
  template <Graph G>
  struct Spread {
    VoronoiSearch& search;
    const G& graph;
    const float* costs;
    const Place* owners;
    Place owner;
    float cost_here;

    [[nodiscard]] bool wants(std::size_t to, double least_cost) const {
      // Not `||`, which would be a branch.
      return (unsigned{cost_here + least_cost < costs[to]} | unsigned{owners[to] != owner}) != 0;
    }

    void operator()(Node to, double edge_cost) const {
      const double cost = cost_here + edge_cost;
      if (owners[to] != owner && owners[to] != nobody) search.meet(graph, owner, to, cost);
      if (static_cast<float>(cost) < costs[to]) search.reach(to, owner, static_cast<float>(cost));
    }
  };

  VoronoiSearch(std::size_t node_count, std::vector<Node> places);

  template <Graph G>
  [[gnu::noinline]] void expand_some(const G& graph) {
    for (const std::size_t pause = expanded_ + nodes_per_pause; expanded_ < pause && frontier_.floor() < HUGE_VAL;) {
      frontier_.take_next(batch_);
      for (const Node node : batch_) {
        if (is_settled_[node]) continue;
        is_settled_[node] = true;
        --waiting_[owners_[node]];
        ++expanded_;
        graph.for_each_edge(node, Spread<G>{*this, graph, costs_.data(), owners_.data(), owners_[node], costs_[node]});
      }
      push_reached();
    }
  }

  /// `from` can get to `node`, which is another place's, for `cost`.
  template <Graph G>
  void meet(const G& graph, Place from, Node node, double cost) {
    // A path costs more one way than the other for its climb, and the lower bound knows by how much.
    const auto extra_coming_back = [&](Node start, Node end) {
      return graph.least_cost(end, start) - graph.least_cost(start, end);
    };
    const Place to = owners_[node];
    const double there = cost + costs_[node] + extra_coming_back(places_[to], node);
    if (there < links_[{to, from}]) link(from, to, there, there + extra_coming_back(places_[from], places_[to]));
  }

  void reach(Node node, Place owner, float cost) {
    if (is_settled_[node]) return;
    if (owners_[node] != nobody) --waiting_[owners_[node]];
    ++waiting_[owner];
    owners_[node] = owner;
    costs_[node] = cost;
    reached_.push_back(node);
  }

  void push_reached();
  void link(Place from, Place to, double there, double back);
  /// Targets that lie close together on a large site need little of it searched.
  bool is_done();
  [[nodiscard]] Job<Grid<double>> chained_links() const;

  std::vector<Node> places_;
  // By node.
  std::vector<float> costs_;
  std::vector<Place> owners_;
  std::vector<bool> is_settled_;
  /// By place: how many of its nodes are in the frontier.
  std::vector<std::uint32_t> waiting_;
  /// By place: the same number for all that links have joined.
  std::vector<Place> groups_;
  Grid<double> links_;
  Frontier frontier_;
  std::vector<Node> batch_;
  std::vector<Node> reached_;
  std::size_t expanded_ = 0;
  double last_cost_ = HUGE_VAL;
};

}  // namespace cairn
