#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/base/random.hpp"

namespace cairn {

/// A way through all places from the first to the last, and the moves that make it cheaper. Costs are whole numbers, so
/// that every saving is real, and need not be the same both ways.
class Tour {
 public:
  using Cost = std::int64_t;
  /// The most that a possible leg may cost, and the cost of an impossible one, which outweighs a million of those.
  static constexpr Cost most_cost = Cost{1} << 28U;
  static constexpr Cost no_way = most_cost << 20U;

  /// `costs[{to, from}]` must outlive the tour, and be zero from a place to itself.
  explicit Tour(const Grid<Cost>& costs);

  [[nodiscard]] const std::vector<int>& order() const { return order_; }
  [[nodiscard]] Cost total() const { return forward_.back(); }
  void set_order(std::vector<int> order);

  /// Makes 2-opt and 3-opt moves between near places, until none saves anything.
  void descend();
  /// Swaps three short runs about at random, which no single move undoes, and descends from there. It goes back if that
  /// ends up costlier.
  void kick(Random& random);

 private:
  /// Three legs, in order, by the positions that they leave. They part two runs of places, or one if the last two legs
  /// are the same.
  using Cuts = std::array<int, 3>;

  [[nodiscard]] int place_at(int position) const { return order_[static_cast<std::size_t>(position)]; }
  [[nodiscard]] int last_position() const { return static_cast<int>(order_.size()) - 1; }

  void measure();
  void wake_around(int cut);
  void descend_from_awake();
  /// Calls `go_on(cut, loose_end, gain)` for each way to join `place` to a neighbour for less than `gain`, and cut one
  /// of that neighbour's legs. Stops at the first that returns true.
  template <class GoOn>
  bool any_exchange(int place, Cost gain, GoOn go_on) const;
  bool improve_at(int place);
  /// Puts the runs between the cuts back in the cheapest way. Returns whether that is a new one.
  bool rejoin(Cuts cuts);

  const Grid<Cost>& costs_;
  /// The mean of a leg's two costs, or the one that is possible. It guides which moves are tried.
  Grid<Cost> gaps_;
  /// By place, the nearest first.
  std::vector<std::vector<int>> neighbours_;
  std::vector<int> order_;
  std::vector<int> positions_;
  /// By position: the cost of the legs so far, and of the same legs driven the other way.
  std::vector<Cost> forward_;
  std::vector<Cost> backward_;
  /// The places whose legs have changed since moves were last tried there.
  std::vector<int> awake_;
};

}  // namespace cairn
