#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace cairn {

/// Items sorted into numbered groups by counting. Within a group, the last to come is first.
template <class Item>
class Groups {
 public:
  Groups() = default;

  /// `for_each(add)` is called twice, and must call `add(group, item)` in the same way each time.
  template <class ForEach>
  Groups(std::size_t group_count, ForEach for_each) : starts_(group_count + 1) {
    // Each group's end is found first, and moves back to its start as the group fills.
    for_each([&](std::size_t group, const Item& /*item*/) { ++starts_[group]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for_each([&](std::size_t group, const Item& item) { items_[--starts_[group]] = item; });
  }

  [[nodiscard]] std::size_t group_count() const { return starts_.empty() ? 0 : starts_.size() - 1; }
  [[nodiscard]] std::span<const Item> operator[](std::size_t group) const { return from_to(group, group); }
  /// The items of a run of groups, with both its ends.
  [[nodiscard]] std::span<const Item> from_to(std::size_t first, std::size_t last) const {
    return {items_.data() + starts_[first], items_.data() + starts_[last + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Item> items_;
};

}  // namespace cairn
