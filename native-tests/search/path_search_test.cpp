#include "cairn/search/path_search.hpp"

#include <cmath>
#include <map>

#include "cairn/base/random.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

struct StoredGraph {
  std::vector<std::map<Node, double>> edges;

  [[nodiscard]] std::size_t node_count() const { return edges.size(); }
  static double least_cost(Node /*from*/, Node /*to*/) { return 0; }
  void for_each_edge(Node from, auto visit) const {
    for (const auto& [to, cost] : edges[from]) visit(to, cost);
  }
};

std::vector<double> bellman_ford(const StoredGraph& graph, Node start) {
  std::vector<double> costs(graph.node_count(), HUGE_VAL);
  costs[start] = 0;
  for (std::size_t round = 0; round < graph.node_count(); ++round) {
    for (Node from = 0; from < graph.node_count(); ++from) {
      graph.for_each_edge(from, [&](Node to, double cost) { costs[to] = std::min(costs[to], costs[from] + cost); });
    }
  }
  return costs;
}

TEST_CASE("One search, reused on random graphs, always agrees with Bellman-Ford") {
  Random random(1);
  PathSearch search;
  int unreachable = 0;
  for (int trial = 0; trial < trials(60); ++trial) {
    const int size = 1 + random.below(40);
    const auto any_node = [&] { return static_cast<Node>(random.below(size)); };
    StoredGraph graph{decltype(StoredGraph::edges)(static_cast<std::size_t>(size))};
    // Whole costs, zero included, make many ties.
    for (int edge = 0; edge < 2 * size; ++edge) graph.edges[any_node()][any_node()] = random.below(6);
    const Node start = any_node();
    const std::vector<double> expected = bellman_ford(graph, start);
    for (Node goal = 0; goal < graph.node_count(); ++goal) {
      const std::optional<Path> path = search.find(graph, start, goal).finish();
      REQUIRE(path.has_value() == std::isfinite(expected[goal]));
      if (!path) {
        ++unreachable;
        continue;
      }
      double walked = 0;
      for (std::size_t step = 1; step < path->nodes.size(); ++step) {
        walked += graph.edges[path->nodes[step - 1]].at(path->nodes[step]);
      }
      REQUIRE(std::tuple(path->nodes.front(), path->nodes.back(), path->costs.back(), walked) ==
              std::tuple(start, goal, expected[goal], expected[goal]));
    }
  }
  CHECK(unreachable > 0);
}

}  // namespace
}  // namespace cairn::test
