#include "cairn/obstacles/superellipse.hpp"

#include "cairn/obstacles/portable_math.hpp"

namespace cairn::obstacles {

Rasteriser::Rasteriser(const Superellipse& shape, Vec2 cell_size)
    : shape_(shape),
      cell_size_(cell_size),
      axis_(portable::direction(shape.angle_rad)),
      core_share_(portable::pow(0.499, 1 / shape.exponent)) {}

bool Rasteriser::covers(Cell cell) const {
  const Vec2 offset = as_vector(cell - shape_.centre) * cell_size_;
  const Vec2 share = Vec2{std::abs(dot(axis_, offset)), std::abs(cross(axis_, offset))} / shape_.semi_axes;
  const double larger = std::max(share.x, share.y);
  if (larger > 1) return false;
  return larger < core_share_ || portable::pow(share.x, shape_.exponent) + portable::pow(share.y, shape_.exponent) <= 1;
}

int Rasteriser::last_covered(Cell inside, int beyond_col) const {
  while (std::abs(beyond_col - inside.col) > 1) {
    const int middle = (inside.col + beyond_col) / 2;
    (covers({middle, inside.row}) ? inside.col : beyond_col) = middle;
  }
  return inside.col;
}

std::vector<Run> Rasteriser::runs(GridSize size) const {
  const Vec2 lean{std::abs(axis_.x), std::abs(axis_.y)};
  const Vec2 half_box = Vec2{dot(lean, shape_.semi_axes), dot({lean.y, lean.x}, shape_.semi_axes)} / cell_size_;
  const Cell reach = cell_at(half_box) + Cell{1, 1};
  const Cell first{std::max(shape_.centre.col - reach.col, 0), std::max(shape_.centre.row - reach.row, 0)};
  const Cell end{std::min(shape_.centre.col + reach.col + 1, size.cols),
                 std::min(shape_.centre.row + reach.row + 1, size.rows)};

  // A convex shape has one run in a row, whose ends bisection finds from any cell of it. The middle of the run above is
  // nearly always such a cell.
  const bool is_convex = shape_.exponent >= 1;
  std::vector<Run> found;
  for (int row = first.row; row < end.row; ++row) {
    const int likely_col = found.empty() ? first.col : (found.back().first + found.back().end) / 2;
    const bool is_hit = is_convex && !found.empty() && covers({likely_col, row});
    for (Cell cell{is_hit ? likely_col : first.col, row}; cell.col < end.col; ++cell.col) {
      if (!covers(cell)) continue;
      if (is_convex) {
        found.push_back({row, last_covered(cell, first.col - 1), last_covered(cell, end.col) + 1});
        break;
      }
      found.push_back({row, cell.col, cell.col + 1});
    }
  }
  return found;
}

}  // namespace cairn::obstacles
