#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

namespace cairn {

/// The labels and the queue of an A* search over states too many to number, of which it meets few. The caller takes one
/// state after another, and offers what follows from it. States with one key count as the same, and the cheapest is
/// kept.
template <class State>
class SparseSearch {
 public:
  using Key = std::uint64_t;

  struct Label {
    State state;
    double cost = 0;
    std::uint32_t parent = 0;
    bool is_settled = false;
  };

  explicit SparseSearch(const State& start) : labels_{{start}} { queue_.emplace(0, 0); }

  /// Settles the most promising state. Null once there is none.
  const Label* next() {
    for (; !queue_.empty(); queue_.pop()) {
      current_ = queue_.top().second;
      if (!std::exchange(labels_[current_].is_settled, true)) return &labels_[current_];
    }
    return nullptr;
  }

  /// Whether `offer` would take a state at this cost. Asking spares the work of finding out whether it is legal.
  [[nodiscard]] bool wants(Key key, double cost) const {
    const auto known = indices_.find(key);
    return known == indices_.end() || improves(labels_[known->second], cost);
  }

  /// A state that follows from the one last settled.
  void offer(Key key, const State& state, double cost, double estimate_left) {
    const auto [entry, is_new] = indices_.try_emplace(key, static_cast<std::uint32_t>(labels_.size()));
    if (is_new) {
      labels_.emplace_back();
    } else if (!improves(labels_[entry->second], cost)) {
      return;
    }
    labels_[entry->second] = {state, cost, current_};
    queue_.emplace(cost + estimate_left, entry->second);
  }

  /// From the start to the state last settled.
  [[nodiscard]] std::vector<State> path() const {
    std::vector<State> states{labels_[current_].state};
    for (std::uint32_t index = current_; index != 0;) {
      index = labels_[index].parent;
      states.push_back(labels_[index].state);
    }
    std::ranges::reverse(states);
    return states;
  }

  [[nodiscard]] const std::deque<Label>& labels() const { return labels_; }

 private:
  using Entry = std::pair<double, std::uint32_t>;

  static bool improves(const Label& label, double cost) { return !label.is_settled && cost < label.cost; }

  std::deque<Label> labels_;
  std::unordered_map<Key, std::uint32_t> indices_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::uint32_t current_ = 0;
};

}  // namespace cairn
