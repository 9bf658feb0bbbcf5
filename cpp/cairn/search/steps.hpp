#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "cairn/base/grid.hpp"
#include "cairn/search/graph.hpp"

namespace cairn {

/// A grid's straight steps, then its diagonal ones.
inline constexpr auto eight_neighbours =
    std::to_array<Cell>({{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}});

/// The edges of a grid: the same few `offsets` from every cell, of which a bit mask says which exist. Costs are
/// functions of `(step, to)`, where `step` indexes the offsets and `to` the cells.
template <const auto& offsets>
class Steps {
 public:
  explicit Steps(GridSize size = {}) {
    for (std::size_t step = 0; step < count; ++step) {
      const int stride = offsets[step].row * size.cols + offsets[step].col;
      strides_[step] = static_cast<std::size_t>(stride);
      margin_ = std::max(margin_, static_cast<std::size_t>(std::abs(stride)));
    }
    inner_count_ = size.cell_count() - std::min(size.cell_count(), 2 * margin_);
  }

  [[nodiscard]] std::size_t to(std::size_t from, std::size_t step) const { return from + strides_[step]; }

  /// Visits a cell's edges. Use this form where a cost is quick to work out.
  template <class Visit, class Cost>
  [[gnu::always_inline]] void for_each(std::size_t from, unsigned existing, Visit& visit, Cost cost) const {
    if (existing == (1U << count) - 1) {
#pragma GCC unroll 16
      for (std::size_t step = 0; step < count; ++step)
        visit(static_cast<Node>(to(from, step)), cost(step, to(from, step)));
      return;
    }
    for_each_of(from, existing, visit, cost);
  }

  /// Use this form where a cost is slow to work out. A branch-free pass with the lower bound `least_cost` first drops
  /// the edges that cannot help, which are most. It calls `least_cost` even for steps that do not exist.
  template <class Visit, class Least, class Cost>
  [[gnu::always_inline]] void for_each(std::size_t from, unsigned existing, Visit& visit, Least least_cost,
                                       Cost cost) const {
    if (from - margin_ < inner_count_) {
      unsigned wanted = 0;
#pragma GCC unroll 16
      for (std::size_t step = 0; step < count; ++step) {
        wanted |= unsigned{is_wanted(visit, to(from, step), least_cost(step, to(from, step)))} << step;
      }
      existing &= wanted;
    }
    for_each_of(from, existing, visit, cost);
  }

 private:
  static constexpr std::size_t count = offsets.size();

  template <class Visit, class Cost>
  [[gnu::always_inline]] void for_each_of(std::size_t from, unsigned steps, Visit& visit, Cost cost) const {
    for (; steps != 0; steps &= steps - 1) {
      const auto step = static_cast<std::size_t>(std::countr_zero(steps));
      visit(static_cast<Node>(to(from, step)), cost(step, to(from, step)));
    }
  }

  /// Backward ones wrap around, as unsigned numbers do.
  std::array<std::size_t, count> strides_{};
  /// A cell within this many of either end of the arrays has some steps that would leave them.
  std::size_t margin_ = 0;
  std::size_t inner_count_ = 0;
};

/// For each cell, bit k is set unless the step to `eight_neighbours[k]` leaves the grid or enters a cell where
/// `blocked` is 1; or, without `may_cut_corners`, passes the corner of one.
Grid<std::uint8_t> open_steps_among(const Grid<std::uint8_t>& blocked, bool may_cut_corners);

}  // namespace cairn
