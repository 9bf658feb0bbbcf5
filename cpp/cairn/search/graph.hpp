#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cairn {

/// Below 2^31.
using Node = std::uint32_t;

/// A directed graph with costs of zero or more, whose edges need not be stored.
template <class G>
concept Graph = requires(const G& graph, Node node, void (*visit)(Node to, double cost)) {
  { graph.node_count() } -> std::convertible_to<std::size_t>;
  graph.for_each_edge(node, visit);
  // The search is exact if this never falls along an edge by more than the edge costs. Zero gives Dijkstra's search.
  { graph.least_cost(node, node) } -> std::convertible_to<double>;
};

/// A graph may name a difference in cost too small to be worth sorting by. Nodes within one grain are then taken as
/// they come, and again if a cheaper way turns up. Any grain gives the same costs; a good one is about a cheap edge.
template <class G>
concept Grained = Graph<G> && requires(const G& graph) {
  { graph.grain() } -> std::convertible_to<double>;
};

struct Path {
  std::vector<Node> nodes;
  /// The cost of reaching each node from the first.
  std::vector<double> costs;
};

/// Whether `visit` has any use for an edge that costs at least so much. Asking lets a graph skip a dear formula.
template <class Visit>
bool is_wanted(const Visit& visit, std::size_t to, double least_cost) {
  if constexpr (requires { visit.wants(to, least_cost); }) return visit.wants(to, least_cost);
  return true;
}

}  // namespace cairn
