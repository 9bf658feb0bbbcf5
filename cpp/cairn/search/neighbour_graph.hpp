#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "cairn/base/groups.hpp"
#include "cairn/base/job.hpp"
#include "cairn/search/path_search.hpp"
#include "cairn/search/point_tree.hpp"

namespace cairn {

/// The graph that joins two points if either is among the other's k nearest. Ties go to the lower node number. Edges
/// are worked out a patch at a time, when first asked for, so even reading the graph is for one thread.
class NeighbourGraph {
 public:
  static constexpr std::size_t default_most_kept = 60'000'000;

  /// `points` must outlive the graph. `scale` turns each axis into a common unit. On reaching `most_kept` edges, the
  /// graph forgets them all and begins again.
  static Job<NeighbourGraph> build(std::span<const Point3> points, Point3 scale, std::size_t k,
                                   std::size_t most_kept = default_most_kept);

  [[nodiscard]] std::size_t k() const { return k_; }

  /// Lists each neighbour once, in no order. The span is valid until the next call.
  [[nodiscard]] std::span<const Node> neighbours_of(Node node) const {
    const auto [index, place] = tree_.seat_of(node);
    if (patches_[index].joined.group_count() == 0) join(index);
    return patches_[index].joined[place];
  }

  template <class Visit>
  void for_each_neighbour(Node node, Visit visit) const {
    for (const Node other : neighbours_of(node)) visit(other);
  }

 private:
  struct Patch {
    /// The k nearest of each node, from when the patch is surveyed until it is joined.
    std::vector<Node> nearest;
    /// All of each node's edges, once it is joined.
    Groups<Node> joined;
    /// Edges into this patch from others: the index here of a node, and an outside node that has it among its nearest.
    std::vector<std::pair<std::uint32_t, Node>> incoming;
  };

  NeighbourGraph(PointTree tree, std::size_t k, std::size_t most_kept);

  void survey(std::size_t index) const;
  void join(std::size_t index) const;

  PointTree tree_;
  std::size_t k_;
  /// Less than `k_` where there are too few points.
  std::size_t nearest_count_;
  std::size_t most_kept_;
  std::vector<double> reaches_squared_;
  mutable std::vector<Patch> patches_;
  mutable std::size_t kept_ = 0;
};

}  // namespace cairn
