#pragma once

#include <tuple>

#include "cairn/base/grid.hpp"

namespace cairn {

/// The ground that a rover of some width covers in driving straight between two points of a grid.
class Sweep {
 public:
  Sweep(Vec2 from, Vec2 to, double width_m, Vec2 cell_m);

  /// A unit vector, on the ground. Zero if the two points are one.
  [[nodiscard]] Vec2 heading() const { return heading_; }
  [[nodiscard]] double run_m() const { return run_m_; }

  /// Whether `accept` holds for every cell that the sweep overlaps, however slightly. It stops at the first that fails.
  template <class Accept>
  [[nodiscard]] bool all_cells(Accept accept) const {
    for (int row = first_row_; row <= last_row_; ++row) {
      const auto [first_col, last_col] = columns_in(row);
      for (int col = first_col; col <= last_col; ++col) {
        if (!accept(origin_ + Cell{col, row})) return false;
      }
    }
    return true;
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    std::ignore = all_cells([&](Cell cell) {
      visit(cell);
      return true;
    });
  }

 private:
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
