#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "cairn/search/graph.hpp"

namespace cairn {

/// The open list: nodes that wait to be expanded, lowest priority first. Those due soon lie unsorted in a ring of
/// buckets, and the rest in a heap. With a bucket width of zero there is only the heap, whose ties go to the lower
/// node.
class Frontier {
 public:
  /// A priority, and its node.
  using Entry = std::pair<double, Node>;

  /// Empties it, and returns what it held.
  std::vector<Node> drain() {
    std::vector<Node> nodes;
    nodes.reserve(heap_.size());
    for (const auto& [priority, node] : heap_) nodes.push_back(node);
    heap_.clear();
    // In order, so that nothing depends on where earlier searches left the ring.
    for (unsigned ahead = 0; bucket_width_ > 0 && ahead < ring_size; ++ahead) {
      std::vector<Node>& bucket = ring_[(first_ + ahead) % ring_size];
      nodes.insert(nodes.end(), bucket.begin(), bucket.end());
      bucket.clear();
    }
    bucket_width_ = 0;
    return nodes;
  }

  /// Call it while the frontier is empty. `lowest` is the least priority that will be pushed.
  void use_buckets(double bucket_width, double lowest) {
    bucket_width_ = bucket_width;
    ring_floor_ = lowest;
  }

  template <class Items, class EntryFor>
  void push_all(const Items& items, EntryFor entry_for) {
    if (bucket_width_ == 0) {
      for (const auto& item : items) push_heap(entry_for(item));
      return;
    }
    // Copies, since for all that the compiler knows a push could change the members.
    const auto [floor, buckets_per_cost, first, ring] =
        std::tuple(ring_floor_, 1 / bucket_width_, first_, ring_.data());
    for (const auto& item : items) {
      const auto [priority, node] = entry_for(item);
      // Rounding can put a priority just behind the ring, and the cast brings it back.
      if (const double ahead = (priority - floor) * buckets_per_cost; ahead < ring_size && ahead > -1) [[likely]] {
        ring[(first + static_cast<unsigned>(static_cast<int>(ahead))) % ring_size].push_back(node);
      } else {
        push_heap({priority, node});
      }
    }
    advance_ring();
  }

  /// A lower bound on every priority in it. Infinite once it is empty.
  [[nodiscard]] double floor() const { return bucket_width_ > 0 ? ring_floor_ : heap_floor(); }

  /// Takes the heap's first node, or the whole first bucket. `push_all` must be called next, even with no items.
  void take_next(std::vector<Node>& batch) {
    batch.clear();
    if (bucket_width_ == 0) {
      batch.push_back(pop_heap());
      return;
    }
    batch.swap(ring_[first_]);
    while (heap_floor() <= ring_floor_ + bucket_width_) batch.push_back(pop_heap());
  }

 private:
  static constexpr unsigned ring_size = 512;

  [[nodiscard]] double heap_floor() const { return heap_.empty() ? HUGE_VAL : heap_.front().first; }

  [[gnu::noinline]] void push_heap(Entry entry) {
    heap_.push_back(entry);
    std::ranges::push_heap(heap_, std::greater{});
  }

  Node pop_heap() {
    std::ranges::pop_heap(heap_, std::greater{});
    const Node node = heap_.back().second;
    heap_.pop_back();
    return node;
  }

  /// Advances the ring to the first bucket that has anything due.
  void advance_ring() {
    const double heap_lowest = heap_floor();
    for (unsigned passed = 0; passed < ring_size; ++passed) {
      if (!ring_[first_].empty() || heap_lowest <= ring_floor_ + bucket_width_) return;
      first_ = (first_ + 1) % ring_size;
      ring_floor_ += bucket_width_;
    }
    ring_floor_ = heap_lowest;
  }

  double bucket_width_ = 0;
  /// Where the first bucket begins.
  double ring_floor_ = 0;
  unsigned first_ = 0;
  std::vector<std::vector<Node>> ring_{ring_size};
  std::vector<Entry> heap_;
};

}  // namespace cairn
