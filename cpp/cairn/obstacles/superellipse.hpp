#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "cairn/base/grid.hpp"

namespace cairn::obstacles {

/// The points with (|x| / a)^n + (|y| / b)^n <= 1, turned and then moved to the middle of a cell.
struct Superellipse {
  Cell centre;
  /// a and b.
  Vec2 semi_axes{1, 1};
  /// From the columns' direction towards the rows', so clockwise where rows run down.
  double angle_rad = 0;
  /// n: 1 is a diamond, 2 an ellipse, and a large one nearly a rectangle.
  double exponent = 2;
};

/// The cells of a row from `first` up to, but not including, `end`.
struct Run {
  int row = 0;
  int first = 0;
  int end = 0;
};

template <class T>
std::span<T> cells_of(Grid<T>& grid, Run run) {
  return {&grid[{run.first, run.row}], static_cast<std::size_t>(run.end - run.first)};
}

/// Finds the cells whose middles are in a shape.
class Rasteriser {
 public:
  /// `cell_size` is in the unit of the shape's axes.
  explicit Rasteriser(const Superellipse& shape, Vec2 cell_size = {1, 1});

  [[nodiscard]] bool covers(Cell cell) const;

  /// Every covered cell of the grid, once.
  [[nodiscard]] std::vector<Run> runs(GridSize size) const;

 private:
  static constexpr std::size_t chord_count = 12;

  /// Of a convex shape: the last covered column on the way from a covered cell to a column that need not be tested.
  [[nodiscard]] int last_covered(Cell inside, int beyond_col, int guess) const;
  /// Of a convex shape: its one run in a row, within `bounds`, given the runs above.
  [[nodiscard]] std::optional<Run> convex_run(Run bounds, std::span<const Run> above) const;
  /// The part of `bounds` that may lie in the rectangle around the shape.
  [[nodiscard]] Run narrowed(Run bounds) const;

  Superellipse shape_;
  Vec2 cell_size_;
  Vec2 axis_;
  /// With both axes scaled to 1, an eighth of the outline, from an axis to the diagonal, at even steps from the axis. A
  /// convex one lies between its chords and `bulges_` beyond them, so only a point in that sliver needs powers taken.
  std::array<double, chord_count + 1> outline_{};
  std::array<double, chord_count> bulges_{};
  double chords_per_share_ = 0;
};

}  // namespace cairn::obstacles
