#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "cairn/base/branchless.hpp"
#include "cairn/base/job.hpp"
#include "cairn/search/graph.hpp"

namespace cairn {

using Point3 = std::array<double, 3>;

/// A squared distance, and the node at it. Comparing two sends a tie to the lower node number.
using Rank = std::pair<double, Node>;

struct Box3 {
  Point3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point3 high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void include(const Box3& other) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = lesser(low[axis], other.low[axis]);
      high[axis] = greater(high[axis], other.high[axis]);
    }
  }
};

/// A k-d tree whose leaves are patches of a few hundred points. It is quick to build, and leaves the finer work to
/// whoever needs a patch.
class PointTree {
 public:
  static constexpr std::size_t most_points_per_patch = 512;

  /// `points` must outlive the tree. `scale` turns each axis into a common unit.
  static Job<PointTree> build(std::span<const Point3> points, Point3 scale);

  [[nodiscard]] std::span<const Point3> points() const { return points_; }
  [[nodiscard]] Point3 scale() const { return scale_; }

  /// Patches are numbered below this, though not every number is a patch.
  [[nodiscard]] std::size_t branch_count() const { return branches_.size(); }
  [[nodiscard]] const Box3& box_of(std::size_t patch) const { return branches_[patch].box; }
  [[nodiscard]] std::span<const Node> nodes_in(std::size_t patch) const {
    return std::span(order_).subspan(branches_[patch].first, branches_[patch].end - branches_[patch].first);
  }
  /// The node's patch, and its place in `nodes_in` that.
  [[nodiscard]] std::pair<std::size_t, std::size_t> seat_of(Node node) const {
    return {seats_[node] / most_points_per_patch, seats_[node] % most_points_per_patch};
  }

  [[nodiscard]] double length_squared(double x, double y, double z) const {
    return (x * scale_[0]) * (x * scale_[0]) + (y * scale_[1]) * (y * scale_[1]) + (z * scale_[2]) * (z * scale_[2]);
  }
  [[nodiscard]] double gap_squared(const Box3& a, const Box3& b) const {
    const auto gap = [&](std::size_t axis) {
      return std::max({a.low[axis] - b.high[axis], b.low[axis] - a.high[axis], 0.0});
    };
    return length_squared(gap(0), gap(1), gap(2));
  }

  /// Visits each patch that lies within `limit_squared(branch)` of `box`, nearer ones first.
  template <class Limit, class Visit>
  void for_each_patch_near(const Box3& box, Limit limit_squared, Visit visit) const {
    for (std::vector<std::pair<double, std::size_t>> waiting{{0, 0}}; !waiting.empty();) {
      const auto [gap, index] = waiting.back();
      waiting.pop_back();
      if (gap > limit_squared(index)) continue;
      const std::size_t child = branches_[index].first_child;
      if (child == 0) {
        visit(index);
        continue;
      }
      const std::pair left{gap_squared(box, box_of(child)), child};
      const std::pair right{gap_squared(box, box_of(child + 1)), child + 1};
      waiting.insert(waiting.end(), {std::max(left, right), std::min(left, right)});
    }
  }

  /// The `k` nodes nearest to this one, nearest first. There must be that many others.
  [[nodiscard]] std::vector<Rank> nearest_to(Node node, std::size_t k) const;

  /// For each branch, a squared distance within which each of its points has `k` others.
  [[nodiscard]] std::vector<double> reaches_squared(std::size_t k) const;

 private:
  /// A run of `order_`.
  struct Branch {
    Box3 box;
    Node first = 0;
    Node end = 0;
    /// The other follows it. Zero for a patch.
    std::uint32_t first_child = 0;
  };

  PointTree(std::span<const Point3> points, Point3 scale);
  void split(std::size_t index);
  void seat(std::size_t patch);

  std::span<const Point3> points_;
  Point3 scale_;
  std::vector<Node> order_;
  std::vector<std::uint32_t> seats_;
  std::vector<Branch> branches_;
};

}  // namespace cairn
