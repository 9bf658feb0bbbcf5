#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "cairn/base/grid.hpp"

namespace cairn {

/// The ground that a rover of some width covers in driving straight between two points of a grid.
class Sweep {
 public:
  /// An overlap this slight is none, so that a rover exactly as wide as a cell fits along it.
  static constexpr double graze_m = 1e-6;

  Sweep(Vec2 from, Vec2 to, double width_m, Vec2 cell_m);

  /// A unit vector, on the ground. Zero if the two points are one.
  [[nodiscard]] Vec2 heading() const { return heading_; }
  [[nodiscard]] double run_m() const { return run_m_; }

  /// Whether `accept` holds for every cell that the sweep overlaps, however slightly. It stops at the first that fails.
  template <class Accept>
  [[nodiscard]] bool all_cells(Accept accept) const {
    for (int row = first_row_; row <= last_row_; ++row) {
      if (!all_in_row(row, accept)) return false;
    }
    return true;
  }

  /// The same, given that `accept` holds wherever `easy` is 1. Rows that are easy all around the sweep are passed over.
  template <class Accept>
  [[nodiscard]] bool all_cells(const Grid<std::uint8_t>& easy, Accept accept) const {
    const Vec2 from = from_m_ / cell_m_;
    const Vec2 to = to_m_ / cell_m_;
    const Vec2 radius = Vec2{radius_m_, radius_m_} / cell_m_ + Vec2{0.01, 0.01};
    const double lean = std::abs(to.y - from.y) > 0.01 ? (to.x - from.x) / (to.y - from.y) : 0;
    const double half_run = lean == 0 ? std::abs(to.x - from.x) + 1 : std::abs(lean) * (0.5 + radius.y);
    const auto [west, east] = std::minmax(from.x, to.x);
    for (int row = first_row_; row <= last_row_; ++row) {
      const double middle = from.x + (row + 0.5 - from.y) * lean;
      const double low = origin_.col + std::max(west, middle - half_run) - radius.x;
      const double high = origin_.col + std::min(east, middle + half_run) + radius.x;
      const Cell last{static_cast<int>(high), origin_.row + row};
      unsigned is_easy = low >= 0 && easy.contains(last) ? 1 : 0;
      for (Cell cell{static_cast<int>(low), last.row}; is_easy != 0 && cell.col <= last.col; ++cell.col)
        is_easy = easy[cell];
      if (is_easy == 0 && !all_in_row(row, accept)) return false;
    }
    return true;
  }

  /// Calls `visit(row, first_col, last_col)` for each row that the sweep overlaps.
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (int row = first_row_; row <= last_row_; ++row) {
      const auto [first_col, last_col] = columns_in(row);
      if (first_col <= last_col) visit(origin_.row + row, origin_.col + first_col, origin_.col + last_col);
    }
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    std::ignore = all_cells([&](Cell cell) {
      visit(cell);
      return true;
    });
  }

 private:
  template <class Accept>
  [[nodiscard]] bool all_in_row(int row, Accept& accept) const {
    const auto [first_col, last_col] = columns_in(row);
    for (int col = first_col; col <= last_col; ++col) {
      if (!accept(origin_ + Cell{col, row})) return false;
    }
    return true;
  }

  [[nodiscard]] std::pair<int, int> columns_in(int row) const;

  /// Everything else is measured from this cell's corner, so that a move sweeps the same cells wherever it starts.
  Cell origin_;
  Vec2 cell_m_;
  Vec2 from_m_;
  Vec2 to_m_;
  double radius_m_ = 0;
  double run_m_;
  Vec2 heading_;
  int first_row_;
  int last_row_;
};

}  // namespace cairn
