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

struct BucketedGraph : StoredGraph {
  double width = 1;

  [[nodiscard]] double bucket_width() const { return width; }
  [[nodiscard]] BucketedGraph reversed() const {
    BucketedGraph turned{{decltype(edges)(edges.size())}, width};
    for (Node from = 0; from < edges.size(); ++from) {
      for (const auto& [to, cost] : edges[from]) turned.edges[to][from] = cost;
    }
    return turned;
  }
};

/// Whole costs make many ties, and a few huge ones lie far beyond the ring of buckets.
BucketedGraph random_graph(Random& random, int size, int least_cost) {
  BucketedGraph graph{{decltype(StoredGraph::edges)(static_cast<std::size_t>(size))}, std::exp(random.uniform(-5, 4))};
  for (int edge = 0; edge < 3 * size; ++edge) {
    const auto to = static_cast<Node>(random.below(size));
    graph.edges[static_cast<Node>(random.below(size))][to] =
        (least_cost + random.below(5)) * (random.below(12) == 0 ? 1e14 : 1);
  }
  return graph;
}

double walk(const StoredGraph& graph, const std::vector<Node>& nodes) {
  double cost = 0;
  for (std::size_t step = 1; step < nodes.size(); ++step) cost += graph.edges[nodes[step - 1]].at(nodes[step]);
  return cost;
}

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
      REQUIRE(std::tuple(path->nodes.front(), path->nodes.back(), path->costs.back(), walk(graph, path->nodes)) ==
              std::tuple(start, goal, expected[goal], expected[goal]));
    }
  }
  CHECK(unreachable > 0);
}

TEST_CASE("Any bucket width gives Bellman-Ford's costs, from one end or from both") {
  Random random(2);
  PathSearch search;
  for (int trial = 0; trial < trials(60); ++trial) {
    const BucketedGraph graph = random_graph(random, 1 + random.below(50), 0);
    const BucketedGraph reversed = graph.reversed();
    const std::vector<double> expected = bellman_ford(graph, 0);
    for (Node goal = 0; goal < graph.node_count(); ++goal) {
      CAPTURE(trial, goal);
      const std::optional<Path> path = search.find(graph, 0, goal).finish();
      REQUIRE((path ? walk(graph, path->nodes) : HUGE_VAL) == expected[goal]);
      const std::vector<Node> met = search.meet(graph, reversed, 0, goal).finish();
      REQUIRE((met.empty() ? HUGE_VAL : walk(graph, met)) == expected[goal]);
      REQUIRE((met.empty() || (met.front() == 0 && met.back() == goal)));
    }
  }
}

TEST_CASE("A retraced path is the one that Dijkstra's search gives, whatever the tree was asked before") {
  Random random(3);
  for (int trial = 0; trial < trials(60); ++trial) {
    const BucketedGraph graph = random_graph(random, 60, 1);
    const StoredGraph& in_strict_order = graph;
    PathSearch kept;
    kept.begin_tree(graph.node_count(), 0);
    for (int query = 0; query < 20; ++query) {
      const auto goal = static_cast<Node>(random.below(60));
      kept.grow_to(graph, goal).finish();
      const std::optional<Path> expected = PathSearch().find(in_strict_order, 0, goal).finish();
      REQUIRE(kept.is_settled(goal) == expected.has_value());
      if (expected) REQUIRE(kept.retrace(graph.reversed(), goal).nodes == expected->nodes);
    }
  }
}

}  // namespace
}  // namespace cairn::test
