#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cairn {

/// A node's index, which must be below 2^31.
using Node = std::uint32_t;

/// A directed graph with costs of zero or more, whose edges need not be stored.
template <class G>
concept Graph = requires(const G& graph, Node node, void (*visit)(Node to, double cost)) {
  { graph.node_count() } -> std::convertible_to<std::size_t>;
  graph.for_each_edge(node, visit);
  // The search is exact if this never falls along an edge by more than the edge costs. Zero gives Dijkstra's search.
  { graph.least_cost(node, node) } -> std::convertible_to<double>;
};

/// A graph that is searched with a bucket queue, which is faster than a heap. Nodes whose priorities fall in one bucket
/// are expanded in any order, and again if a cheaper way turns up. Any width gives the same costs. A good one is about
/// the cost of a cheap edge.
template <class G>
concept Bucketed = Graph<G> && requires(const G& graph) {
  { graph.bucket_width() } -> std::convertible_to<double>;
};

/// Its earlier name, which programs may still use.
template <class G>
concept Grained = Bucketed<G>;

struct Path {
  std::vector<Node> nodes;
  /// The cost of reaching each node from the first.
  std::vector<double> costs;
};

/// Whether `visit` has any use for an edge that costs at least `least_cost`. If not, the graph can skip working out the
/// exact cost.
template <class Visit>
bool is_wanted(const Visit& visit, std::size_t to, double least_cost) {
  if constexpr (requires { visit.wants(to, least_cost); }) return visit.wants(to, least_cost);
  return true;
}

}  // namespace cairn
