#include "cairn/search/point_tree.hpp"

#include <numeric>

#include "cairn/base/random.hpp"

namespace cairn {

PointTree::PointTree(std::span<const Point3> points, Point3 scale)
    : points_(points),
      scale_(scale),
      order_(points.size()),
      seats_(points.size()),
      branches_{{.end = static_cast<Node>(points.size())}} {
  std::iota(order_.begin(), order_.end(), 0);
}

// A sample chooses the axis and the middle, so that a split is one pass over the points and not four.
void PointTree::split(std::size_t index) {
  const Branch branch = branches_[index];
  const std::span nodes = std::span(order_).subspan(branch.first, branch.end - branch.first);
  std::array<Node, 31> sample{};
  const std::size_t stride = nodes.size() / sample.size();
  Random random(index);
  Box3 spread;
  for (std::size_t place = 0; place < sample.size(); ++place) {
    sample[place] = nodes[place * stride + static_cast<std::size_t>(random.below(static_cast<int>(stride)))];
    spread.include({points_[sample[place]], points_[sample[place]]});
  }
  const std::size_t axis = std::ranges::max(
      {0U, 1U, 2U}, {}, [&](std::size_t each) { return (spread.high[each] - spread.low[each]) * scale_[each]; });
  const auto rank_of = [&](Node node) { return Rank{points_[node][axis], node}; };
  std::ranges::nth_element(sample, sample.begin() + sample.size() / 2, {}, rank_of);
  const auto [middle, middle_node] = rank_of(sample[sample.size() / 2]);

  // Without a branch, and with both sides kept in order, which is that of the points in memory.
  std::uint32_t* const upper = &seats_.front();
  std::size_t lower_count = 0;
  std::size_t upper_count = 0;
  for (const Node node : nodes) {
    const double at = points_[node][axis];
    const auto is_lower = static_cast<std::size_t>(at == middle ? node < middle_node : at < middle);
    nodes[lower_count] = upper[upper_count] = node;
    lower_count += is_lower;
    upper_count += 1 - is_lower;
  }
  std::copy_n(upper, upper_count, nodes.subspan(lower_count).begin());
  const Node cut = branch.first + static_cast<Node>(lower_count);
  branches_[index].first_child = static_cast<std::uint32_t>(branches_.size());
  branches_.insert(branches_.end(), {{.first = branch.first, .end = cut}, {.first = cut, .end = branch.end}});
}

void PointTree::seat(std::size_t patch) {
  auto seat = static_cast<std::uint32_t>(patch * most_points_per_patch);
  Box3 box;
  for (const Node node : nodes_in(patch)) {
    seats_[node] = seat++;
    box.include({points_[node], points_[node]});
  }
  branches_[patch].box = box;
}

Job<PointTree> PointTree::build(std::span<const Point3> points, Point3 scale) {
  constexpr std::string_view stage = "Sorting the nodes";
  PointTree tree(points, scale);
  std::vector<Branch>& branches = tree.branches_;
  // Depth first, to finish with some points while they are in the cache.
  for (std::vector<std::size_t> waiting{0}; !waiting.empty();) {
    const std::size_t index = waiting.back();
    waiting.pop_back();
    const std::size_t count = tree.nodes_in(index).size();
    if (count <= most_points_per_patch) continue;
    tree.split(index);
    waiting.insert(waiting.end(), {branches.size() - 1, branches.size() - 2});
    if (count > 32 * most_points_per_patch)
      co_yield Progress{stage, branches[index].first / static_cast<double>(points.size())};
  }
  for (std::size_t index = branches.size(); index-- > 0;) {
    if (const std::size_t child = branches[index].first_child; child != 0) {
      branches[index].box = branches[child].box;
      branches[index].box.include(branches[child + 1].box);
    } else {
      tree.seat(index);
    }
    if (index % 256 == 0) co_yield Progress{stage, 1};
  }
  co_return tree;
}

std::vector<Rank> PointTree::nearest_to(Node node, std::size_t k) const {
  const Point3& here = points_[node];
  std::vector<Rank> nearest(k, {HUGE_VAL, 0});
  const auto try_nodes_in = [&](std::size_t patch) {
    for (const Node other : nodes_in(patch)) {
      const Point3& there = points_[other];
      const Rank rank{length_squared(here[0] - there[0], here[1] - there[1], here[2] - there[2]), other};
      if (rank.first > nearest.back().first || other == node || rank >= nearest.back()) continue;
      std::size_t slot = k - 1;
      for (; slot > 0 && rank < nearest[slot - 1]; --slot) nearest[slot] = nearest[slot - 1];
      nearest[slot] = rank;
    }
  };
  for_each_patch_near({here, here}, [&](std::size_t /*branch*/) { return nearest.back().first; }, try_nodes_in);
  return nearest;
}

std::vector<double> PointTree::reaches_squared(std::size_t k) const {
  std::vector<double> reaches(branches_.size(), HUGE_VAL);
  for (std::size_t index = branches_.size(); index-- > 0;) {
    const auto& [box, first, end, child] = branches_[index];
    if (child != 0) {
      reaches[index] = std::max(reaches[child], reaches[child + 1]);
    } else if (end - first > k) {
      reaches[index] = length_squared(box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]);
    }
  }
  return reaches;
}

}  // namespace cairn
