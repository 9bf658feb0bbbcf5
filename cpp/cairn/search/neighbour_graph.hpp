#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "cairn/base/job.hpp"
#include "cairn/search/path_search.hpp"

namespace cairn {

using Point3 = std::array<double, 3>;

/// The graph that joins two points if either is among the other's k nearest. Its edges are not stored: each point keeps
/// only its k-th neighbour, and each branch of a k-d tree how far its points reach. Ties go to the lower node number.
class NeighbourGraph {
 public:
  /// `points` must outlive the graph. `scale` turns each axis into a common unit.
  static Job<NeighbourGraph> build(std::span<const Point3> points, Point3 scale, std::size_t k);

  [[nodiscard]] std::size_t k() const { return k_; }

  template <class Visit>
  void for_each_neighbour(Node node, Visit visit) const {
    const Rank own_reach = reach_of(node);
    descend(
        points_[node], [&](const Branch& branch) { return std::max(own_reach.first, branch.reach_squared); },
        [&](Node other) {
          if (other == node) return;
          const double squared = distance_squared(node, other);
          if (Rank{squared, other} <= own_reach || Rank{squared, node} <= reach_of(other)) visit(other);
        });
  }

 private:
  /// A squared distance, and the node at it.
  using Rank = std::pair<double, Node>;

  /// A run of `order_`. Branch b splits into 2b + 1 and 2b + 2.
  struct Branch {
    Point3 low{};
    Point3 high{};
    double reach_squared = 0;
    Node first = 0;
    Node end = 0;
  };

  NeighbourGraph(std::span<const Point3> points, Point3 scale, std::size_t k);

  void split(std::size_t index);
  void find_reach(Branch& leaf, std::vector<Rank>& nearest);

  [[nodiscard]] bool is_leaf(std::size_t index) const { return 2 * index + 1 >= branches_.size(); }
  [[nodiscard]] Rank reach_of(Node node) const { return {distance_squared(node, kth_[node]), kth_[node]}; }

  [[nodiscard]] double length_squared(double x, double y, double z) const {
    return (x * scale_[0]) * (x * scale_[0]) + (y * scale_[1]) * (y * scale_[1]) + (z * scale_[2]) * (z * scale_[2]);
  }
  [[nodiscard]] double distance_squared(Node first, Node second) const {
    const Point3& a = points_[first];
    const Point3& b = points_[second];
    return length_squared(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
  [[nodiscard]] double gap_squared(const Point3& point, const Branch& branch) const {
    const auto gap = [&](std::size_t axis) {
      return std::max({branch.low[axis] - point[axis], point[axis] - branch.high[axis], 0.0});
    };
    return length_squared(gap(0), gap(1), gap(2));
  }

  /// Visits the nodes of each leaf that lies within `limit_squared(branch)` of `point`, nearer leaves first.
  template <class Limit, class Visit>
  void descend(const Point3& point, Limit limit_squared, Visit visit) const {
    std::array<std::pair<double, std::size_t>, std::numeric_limits<Node>::digits> waiting;
    waiting[0] = {0, 0};
    for (std::size_t count = 1; count > 0;) {
      const auto [gap, index] = waiting[--count];
      const Branch& branch = branches_[index];
      if (gap > limit_squared(branch)) continue;
      if (is_leaf(index)) {
        for (Node place = branch.first; place < branch.end; ++place) visit(order_[place]);
        continue;
      }
      const std::pair left{gap_squared(point, branches_[2 * index + 1]), 2 * index + 1};
      const std::pair right{gap_squared(point, branches_[2 * index + 2]), 2 * index + 2};
      waiting[count++] = std::max(left, right);
      waiting[count++] = std::min(left, right);
    }
  }

  std::span<const Point3> points_;
  Point3 scale_;
  std::size_t k_;
  std::vector<Node> order_;
  std::vector<Node> kth_;
  std::vector<Branch> branches_;
};

}  // namespace cairn
