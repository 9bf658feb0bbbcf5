#include "cairn/search/neighbour_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace cairn {
namespace {

constexpr std::size_t most_points_per_leaf = 24;
constexpr std::size_t branches_per_pause = 256;

}  // namespace

NeighbourGraph::NeighbourGraph(std::span<const Point3> points, Point3 scale, std::size_t k)
    : points_(points),
      scale_(scale),
      k_(k),
      order_(points.size()),
      kth_(points.size()),
      branches_(2 * std::bit_ceil(points.size() / most_points_per_leaf + 1) - 1) {
  std::iota(order_.begin(), order_.end(), 0);
  branches_[0].end = static_cast<Node>(points.size());
}

void NeighbourGraph::split(std::size_t index) {
  Branch& branch = branches_[index];
  const std::span<Node> nodes = std::span(order_).subspan(branch.first, branch.end - branch.first);
  branch.low.fill(HUGE_VAL);
  branch.high.fill(-HUGE_VAL);
  for (const Node node : nodes) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      branch.low[axis] = std::min(branch.low[axis], points_[node][axis]);
      branch.high[axis] = std::max(branch.high[axis], points_[node][axis]);
    }
  }
  if (is_leaf(index)) return;
  const std::size_t axis = std::ranges::max(
      {0U, 1U, 2U}, {}, [&](std::size_t each) { return (branch.high[each] - branch.low[each]) * scale_[each]; });
  const auto half = static_cast<Node>(nodes.size() / 2);
  std::ranges::nth_element(nodes, nodes.begin() + half, {}, [&](Node node) { return points_[node][axis]; });
  branches_[2 * index + 1] = {.first = branch.first, .end = branch.first + half};
  branches_[2 * index + 2] = {.first = branch.first + half, .end = branch.end};
}

void NeighbourGraph::find_reach(Branch& leaf, std::vector<Rank>& nearest) {
  for (Node place = leaf.first; place < leaf.end; ++place) {
    const Node node = order_[place];
    nearest.assign(std::min(k_, points_.size() - 1), {HUGE_VAL, 0});
    if (nearest.empty()) return;
    descend(
        points_[node], [&](const Branch&) { return nearest.back().first; },
        [&](Node other) {
          const Rank rank{distance_squared(node, other), other};
          if (other == node || rank >= nearest.back()) return;
          std::size_t slot = nearest.size() - 1;
          for (; slot > 0 && rank < nearest[slot - 1]; --slot) nearest[slot] = nearest[slot - 1];
          nearest[slot] = rank;
        });
    kth_[node] = nearest.back().second;
    leaf.reach_squared = std::max(leaf.reach_squared, nearest.back().first);
  }
}

Job<NeighbourGraph> NeighbourGraph::build(std::span<const Point3> points, Point3 scale, std::size_t k) {
  NeighbourGraph graph(points, scale, k);
  std::vector<Branch>& branches = graph.branches_;
  const auto count = static_cast<double>(branches.size());
  for (std::size_t index = 0; index < branches.size(); ++index) {
    graph.split(index);
    // Each level of the tree takes as long as any other.
    if (index < branches_per_pause || index % branches_per_pause == 0) {
      co_yield Progress{"Sorting the nodes", std::log1p(static_cast<double>(index)) / std::log1p(count)};
    }
  }
  std::vector<Rank> nearest;
  for (std::size_t index = branches.size(); index-- > 0;) {
    if (!graph.is_leaf(index)) {
      branches[index].reach_squared =
          std::max(branches[2 * index + 1].reach_squared, branches[2 * index + 2].reach_squared);
      continue;
    }
    graph.find_reach(branches[index], nearest);
    if (index % branches_per_pause == 0) {
      co_yield Progress{"Finding neighbours", 2 * (1 - static_cast<double>(index + 1) / (count + 1))};
    }
  }
  co_return graph;
}

}  // namespace cairn
