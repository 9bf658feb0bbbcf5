#pragma once

#include <cassert>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "cairn/base/geometry.hpp"
#include "cairn/base/job.hpp"

namespace cairn {

/// A cell of a grid, or an offset between two. In grid coordinates it covers [col, col + 1) by [row, row + 1).
struct Cell {
  int col = 0;
  int row = 0;

  friend auto operator<=>(Cell, Cell) = default;
  friend Cell operator+(Cell a, Cell b) { return {a.col + b.col, a.row + b.row}; }
  friend Cell operator-(Cell a, Cell b) { return {a.col - b.col, a.row - b.row}; }
  friend Cell operator*(Cell a, int factor) { return {a.col * factor, a.row * factor}; }
};

inline Vec2 as_vector(Cell cell) { return {static_cast<double>(cell.col), static_cast<double>(cell.row)}; }
inline Vec2 centre_of(Cell cell) { return {cell.col + 0.5, cell.row + 0.5}; }
inline Cell cell_at(Vec2 point) {
  return {static_cast<int>(std::floor(point.x)), static_cast<int>(std::floor(point.y))};
}

/// The shape of a grid: how its cells are numbered, row by row.
struct GridSize {
  int cols = 0;
  int rows = 0;

  friend bool operator==(GridSize, GridSize) = default;
  [[nodiscard]] std::size_t cell_count() const {
    return static_cast<std::size_t>(cols) * static_cast<std::size_t>(rows);
  }
  [[nodiscard]] Box box() const { return {{0, static_cast<double>(cols)}, {0, static_cast<double>(rows)}}; }
  [[nodiscard]] bool contains(Cell cell) const {
    return cell.col >= 0 && cell.col < cols && cell.row >= 0 && cell.row < rows;
  }
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    assert(contains(cell));
    return static_cast<std::size_t>(cell.row) * static_cast<std::size_t>(cols) + static_cast<std::size_t>(cell.col);
  }
  [[nodiscard]] Cell cell_of(std::size_t index) const {
    const auto width = static_cast<std::size_t>(cols);
    return {static_cast<int>(index % width), static_cast<int>(index / width)};
  }

  /// Visits the cells of the grid that lie at most `reach` columns and rows from `centre`.
  template <class Visit>
  void for_each_near(Cell centre, Cell reach, Visit visit) const {
    const Cell first{std::max(centre.col - reach.col, 0), std::max(centre.row - reach.row, 0)};
    const Cell last{std::min(centre.col + reach.col, cols - 1), std::min(centre.row + reach.row, rows - 1)};
    for (int row = first.row; row <= last.row; ++row) {
      for (int col = first.col; col <= last.col; ++col) visit(Cell{col, row});
    }
  }
};

template <class T>
class Grid {
 public:
  Grid() = default;
  explicit Grid(GridSize size, const T& fill = T{}) : size_(size), values_(size.cell_count(), fill) {}

  friend bool operator==(const Grid&, const Grid&) = default;
  [[nodiscard]] GridSize size() const { return size_; }
  [[nodiscard]] bool contains(Cell cell) const { return size_.contains(cell); }

  T& operator[](Cell cell) { return values_[size_.index_of(cell)]; }
  const T& operator[](Cell cell) const { return values_[size_.index_of(cell)]; }
  [[nodiscard]] T value_or(Cell cell, const T& outside) const { return contains(cell) ? (*this)[cell] : outside; }

  std::span<T> values() { return values_; }
  [[nodiscard]] std::span<const T> values() const { return values_; }
  std::span<T> row(int row) { return {&(*this)[{0, row}], static_cast<std::size_t>(size_.cols)}; }
  [[nodiscard]] std::span<const T> row(int row) const {
    return {&(*this)[{0, row}], static_cast<std::size_t>(size_.cols)};
  }

 private:
  GridSize size_;
  std::vector<T> values_;
};

/// Calls `work` on every cell, pausing after each row.
template <class Work>
Job<> for_each_cell(std::string_view stage, GridSize size, Work work) {
  return for_each_index(stage, size.rows, [cols = size.cols, work](int row) mutable {
    for (int col = 0; col < cols; ++col) work(Cell{col, row});
  });
}

/// Blends `value_of` over the four cell centres around `point`, leaving out those where it is NaN.
template <class ValueOf>
double bilinear(Vec2 point, ValueOf value_of) {
  const Cell corner = cell_at(point - Vec2{0.5, 0.5});
  const Vec2 share = point - centre_of(corner);
  double sum = 0;
  double weights = 0;
  for (const Cell offset : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
    const double value = value_of(corner + offset);
    if (std::isnan(value)) continue;
    const double weight = (offset.col == 1 ? share.x : 1 - share.x) * (offset.row == 1 ? share.y : 1 - share.y);
    sum += weight * value;
    weights += weight;
  }
  return sum / weights;
}

}  // namespace cairn
