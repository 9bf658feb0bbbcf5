#pragma once

#include <optional>
#include <utility>

#include "cairn/base/grid.hpp"

namespace cairn {

/// An upright run of cells, both corners included.
struct Rectangle {
  Cell low;
  Cell high;

  [[nodiscard]] int area() const { return (high.col - low.col + 1) * (high.row - low.row + 1); }

  template <class Accept>
  [[nodiscard]] bool all_cells(Accept accept) const {
    for (Cell cell = low; cell.row <= high.row; ++cell.row) {
      for (cell.col = low.col; cell.col <= high.col; ++cell.col) {
        if (!accept(cell)) return false;
      }
    }
    return true;
  }
};

/// A rectangle of at least this area around `cell` whose cells are all empty: a square if possible, or else a strip.
template <class IsEmpty>
std::optional<Rectangle> gap_around(Cell cell, double area_cells, IsEmpty is_empty) {
  if (!is_empty(cell)) return std::nullopt;
  for (const Cell axes : {Cell{1, 1}, Cell{1, 0}, Cell{0, 1}}) {
    Rectangle gap{cell, cell};
    for (int before = 0; std::exchange(before, gap.area()) < gap.area();) {
      if (gap.area() >= area_cells) return gap;
      for (const Cell step : {Cell{axes.col, 0}, Cell{0, axes.row}}) {
        if (const Rectangle wider{gap.low - step, gap.high}; wider.all_cells(is_empty)) gap = wider;
        if (const Rectangle wider{gap.low, gap.high + step}; wider.all_cells(is_empty)) gap = wider;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cairn
