#include "cairn/search/neighbour_graph.hpp"

#include <algorithm>

#include "cairn/search/internal/patch_neighbours.hpp"

namespace cairn {

NeighbourGraph::NeighbourGraph(PointTree tree, std::size_t k, std::size_t most_kept)
    : tree_(std::move(tree)),
      k_(k),
      nearest_count_(std::min(k + 1, std::max<std::size_t>(tree_.points().size(), 1)) - 1),
      most_kept_(most_kept),
      reaches_squared_(tree_.reaches_squared(k)),
      patches_(tree_.branch_count()) {}

Job<NeighbourGraph> NeighbourGraph::build(std::span<const Point3> points, Point3 scale, std::size_t k,
                                          std::size_t most_kept) {
  co_return NeighbourGraph(co_await PointTree::build(points, scale), k, most_kept);
}

void NeighbourGraph::survey(std::size_t index) const {
  if (!patches_[index].nearest.empty() || patches_[index].joined.group_count() > 0 || nearest_count_ == 0) return;
  const std::vector<Node>& nearest = patches_[index].nearest = neighbours_in_patch(tree_, index, nearest_count_);
  kept_ += nearest.size();
  for (const Node* next = nearest.data(); const Node node : tree_.nodes_in(index)) {
    for (const Node other : std::span(std::exchange(next, next + nearest_count_), nearest_count_)) {
      const auto [patch, place] = tree_.seat_of(other);
      if (patch != index) patches_[patch].incoming.emplace_back(place, node);
    }
  }
}

void NeighbourGraph::join(std::size_t index) const {
  if (kept_ >= most_kept_) {
    patches_ = std::vector<Patch>(patches_.size());
    kept_ = 0;
  }
  tree_.for_each_patch_near(
      tree_.box_of(index), [&](std::size_t branch) { return reaches_squared_[branch]; },
      [&](std::size_t near) { survey(near); });

  Patch& patch = patches_[index];
  const std::span<const Node> nodes = tree_.nodes_in(index);
  const std::vector<Node> nearest = std::move(patch.nearest);
  const auto nearest_of = [&, k = nearest_count_](std::size_t place) {
    return std::span(nearest).subspan(place * k, k);
  };
  const auto lacks = [&](std::size_t place, Node node) {
    unsigned found = 0;
    for (const Node each : nearest_of(place)) found |= each == node ? 1 : 0;
    return found == 0;
  };

  // Add the edges from nodes that have one of ours among their nearest, but are not among its own.
  std::vector<std::pair<std::uint32_t, Node>> incoming = std::move(patch.incoming);
  std::erase_if(incoming, [&](const auto& claim) { return !lacks(claim.first, claim.second); });
  // They came in the order in which earlier searches went, which must not decide a tie.
  std::ranges::sort(incoming);
  std::size_t count = incoming.size();
  incoming.resize(count + nearest.size() + 1);
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    for (const Node other : nearest_of(place)) {
      const auto [other_patch, other_place] = tree_.seat_of(other);
      if (other_patch != index) continue;
      incoming[count] = {other_place, nodes[place]};
      count += lacks(other_place, nodes[place]) ? 1 : 0;
    }
  }
  incoming.resize(count);

  patch.joined = Groups<Node>(nodes.size(), [&](auto add) {
    for (const auto& [place, node] : incoming) add(place, node);
    for (std::size_t place = 0; place < nodes.size(); ++place) {
      for (std::size_t rank = nearest_count_; rank-- > 0;) add(place, nearest_of(place)[rank]);
    }
  });
}

}  // namespace cairn
