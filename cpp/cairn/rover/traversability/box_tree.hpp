#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "cairn/base/geometry.hpp"

namespace cairn {

/// A bounding volume hierarchy: it finds the few items near a place without looking at the many that are not.
class BoxTree {
 public:
  BoxTree() = default;
  /// Item k lies within `boxes[k]`.
  explicit BoxTree(std::span<const Box> boxes) : items_(boxes.size()) {
    std::iota(items_.begin(), items_.end(), 0);
    add_branch(boxes, 0, static_cast<std::uint32_t>(items_.size()));
  }

  /// Visits every item whose box passes `may_matter`, and some beside them, in no set order. A box that holds one which
  /// passes must pass too.
  template <class Test, class Visit>
  void search(Test may_matter, Visit visit) const {
    for (std::size_t next = 0; next < branches_.size();) {
      const Branch& branch = branches_[next];
      if (!may_matter(branch.bounds)) {
        next = branch.end;
        continue;
      }
      for (const std::uint32_t item : std::span(items_).subspan(branch.first_item, branch.item_count)) visit(item);
      ++next;
    }
  }

 private:
  static constexpr std::uint32_t items_per_leaf = 6;

  /// Its own branches follow it, up to `end`. Only a leaf has items.
  struct Branch {
    Box bounds;
    std::uint32_t end = 0;
    std::uint32_t first_item = 0;
    std::uint32_t item_count = 0;
  };

  void add_branch(std::span<const Box> boxes, std::uint32_t first, std::uint32_t count) {
    const std::span<std::uint32_t> items = std::span(items_).subspan(first, count);
    Box bounds;
    Box centres;
    for (const std::uint32_t item : items) {
      bounds.include(boxes[item]);
      centres.include(boxes[item].centre());
    }
    const std::size_t index = branches_.size();
    const bool is_leaf = count <= items_per_leaf;
    branches_.push_back({.bounds = bounds, .first_item = first, .item_count = is_leaf ? count : 0});
    if (!is_leaf) {
      const auto axis = centres.x.size() > centres.y.size() ? &Vec2::x : &Vec2::y;
      const std::uint32_t half = count / 2;
      std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), {},
                               [&](std::uint32_t item) { return boxes[item].centre().*axis; });
      add_branch(boxes, first, half);
      add_branch(boxes, first + half, count - half);
    }
    branches_[index].end = static_cast<std::uint32_t>(branches_.size());
  }

  std::vector<std::uint32_t> items_;
  std::vector<Branch> branches_;
};

}  // namespace cairn
