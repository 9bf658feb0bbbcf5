#include "cairn/obstacles/superellipse.hpp"

#include "cairn/base/portable_math.hpp"

namespace cairn::obstacles {

Rasteriser::Rasteriser(const Superellipse& shape, Vec2 cell_size)
    : shape_(shape), cell_size_(cell_size), axis_(portable::direction(shape.angle_rad)) {
  const double n = shape.exponent;
  if (n < 1) return;
  chords_per_share_ = chord_count / portable::pow(0.5, 1 / n);
  std::array<double, chord_count + 1> falls{};
  outline_[0] = 1;
  for (std::size_t knot = 1; knot <= chord_count; ++knot) {
    const double share = static_cast<double>(knot) / chords_per_share_;
    const double power = portable::pow(share, n);
    outline_[knot] = portable::pow(1 - power, 1 / n);
    falls[knot] = power / share * outline_[knot] / (1 - power) / chords_per_share_;
    // Its tangents enclose it, and they cross at most this far beyond the chord.
    bulges_[knot - 1] = (falls[knot] - falls[knot - 1]) / 4;
  }
}

bool Rasteriser::covers(Cell cell) const {
  constexpr double rounding = 1e-9;
  const Vec2 offset = as_vector(cell - shape_.centre) * cell_size_;
  const Vec2 share = Vec2{std::abs(dot(axis_, offset)), std::abs(cross(axis_, offset))} / shape_.semi_axes;
  const double larger = greater(share.x, share.y);
  if (larger > 1) return false;
  if (shape_.exponent >= 1) {
    const double along = lesser(share.x, share.y) * chords_per_share_;
    if (along > chord_count + rounding) return false;
    const auto chord = std::min(static_cast<std::size_t>(static_cast<int>(along)), chord_count - 1);
    const double beyond =
        larger - outline_[chord] - (outline_[chord + 1] - outline_[chord]) * (along - static_cast<double>(chord));
    if (beyond < -rounding || beyond > bulges_[chord] + rounding) return beyond < 0;
  }
  return portable::pow(share.x, shape_.exponent) + portable::pow(share.y, shape_.exponent) <= 1;
}

int Rasteriser::last_covered(Cell inside, int beyond_col, int guess) const {
  const int outward = beyond_col > inside.col ? 1 : -1;
  // Steps from the guess double until they overshoot, and then it is bisection.
  for (int step = 1; std::abs(beyond_col - inside.col) > 1; step = std::min(2 * step, 1 << 20)) {
    const bool is_between = (guess - inside.col) * outward > 0 && (beyond_col - guess) * outward > 0;
    if (!is_between) guess = (inside.col + beyond_col) / 2;
    const bool is_covered = covers({guess, inside.row});
    (is_covered ? inside.col : beyond_col) = guess;
    guess += is_covered ? step * outward : -step * outward;
  }
  return inside.col;
}

Run Rasteriser::narrowed(Run bounds) const {
  const double y = (bounds.row - shape_.centre.row) * cell_size_.y;
  Interval x = Box::everywhere().x;
  for (const auto& [normal, half] : {std::pair{axis_, shape_.semi_axes.x}, {{-axis_.y, axis_.x}, shape_.semi_axes.y}}) {
    if (std::abs(normal.x) < 1e-6) continue;
    const double middle = -normal.y * y / normal.x;
    x = x.within({middle - half / std::abs(normal.x), middle + half / std::abs(normal.x)});
  }
  const auto col_at = [&](double offset, int margin) {
    return static_cast<int>(
        std::clamp<double>(shape_.centre.col + offset / cell_size_.x + margin, bounds.first, bounds.end));
  };
  return {bounds.row, col_at(x.low, -1), col_at(x.high, 2)};
}

std::optional<Run> Rasteriser::convex_run(Run bounds, std::span<const Run> above) const {
  const int row = bounds.row;
  // The shape is the same turned half round, so a row below the centre mirrors one above, unless that was cut short.
  const Cell twice = shape_.centre * 2;
  const auto opposite = static_cast<std::size_t>(above.empty() ? 0 : twice.row - row - above.front().row);
  if (opposite < above.size() && above[opposite].row == twice.row - row && above[opposite].first > bounds.first &&
      above[opposite].end < bounds.end) {
    const Run run{row, std::max(twice.col + 1 - above[opposite].end, bounds.first),
                  std::min(twice.col + 1 - above[opposite].first, bounds.end)};
    return run.first < run.end ? std::optional(run) : std::nullopt;
  }

  // Otherwise, extrapolating from the two rows above nearly always gives the run.
  const Run last = above.empty() ? Run{} : above.back();
  const Run before = above.size() < 2 ? last : above[above.size() - 2];
  Cell inside{(last.first + last.end) / 2, row};
  if (above.empty() || !covers(inside)) {
    const Run possible = narrowed(bounds);
    for (inside.col = possible.first; inside.col < possible.end && !covers(inside);) ++inside.col;
    if (inside.col >= possible.end) return std::nullopt;
  }
  return Run{row, last_covered(inside, bounds.first - 1, 2 * last.first - before.first),
             last_covered(inside, bounds.end, 2 * last.end - before.end - 1) + 1};
}

std::vector<Run> Rasteriser::runs(GridSize size) const {
  const Vec2 lean{std::abs(axis_.x), std::abs(axis_.y)};
  const Vec2 half_box = Vec2{dot(lean, shape_.semi_axes), dot({lean.y, lean.x}, shape_.semi_axes)} / cell_size_;
  const Cell reach = cell_at(half_box) + Cell{1, 1};
  const Cell first{std::max(shape_.centre.col - reach.col, 0), std::max(shape_.centre.row - reach.row, 0)};
  const Cell end{std::min(shape_.centre.col + reach.col + 1, size.cols),
                 std::min(shape_.centre.row + reach.row + 1, size.rows)};

  std::vector<Run> found;
  found.reserve(static_cast<std::size_t>(std::max(0, end.row - first.row)));
  for (Run bounds{first.row, first.col, end.col}; bounds.row < end.row && first.col < end.col; ++bounds.row) {
    if (shape_.exponent >= 1) {
      if (const std::optional<Run> run = convex_run(bounds, found)) found.push_back(*run);
      continue;
    }
    for (int col = first.col; col < end.col; ++col) {
      if (covers({col, bounds.row})) found.push_back({bounds.row, col, col + 1});
    }
  }
  return found;
}

}  // namespace cairn::obstacles
