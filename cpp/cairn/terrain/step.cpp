#include "cairn/terrain/step.hpp"

namespace cairn {
namespace {

/// How far the rise from `cell` to `cell + span` differs from those before and after it. On any plane that is zero.
double step_across(const Grid<float>& height_m, Cell cell, Cell span) {
  const auto z = [&](int spans) -> double { return height_m.value_or(cell + span * spans, unknown_height); };
  const double rise = z(1) - z(0);
  if (std::isnan(rise)) return 0;
  const double before = z(0) - z(-1);
  const double after = z(2) - z(1);
  if (std::isnan(before)) return std::abs(std::isnan(after) ? rise : rise - after);
  return std::abs(rise - (std::isnan(after) ? before : (before + after) / 2));
}

/// The same, for four heights that are `stride` apart in memory. NaN if any is unknown.
double step_across(const float* height_m, std::ptrdiff_t stride) {
  const auto z = [&](std::ptrdiff_t spans) -> double { return height_m[spans * stride]; };
  return std::abs(z(1) - z(0) - (z(0) - z(-1) + (z(2) - z(1))) / 2);
}

}  // namespace

// Along each axis, it measures the two spans that have the cell nearest their middle.
double StepGauge::step_m(const Grid<float>& height_m, Cell cell) const {
  const Cell back{(span_.col + 1) / 2, (span_.row + 1) / 2};
  if (height_m.contains(cell - span_ * 2) && height_m.contains(cell + span_ * 2)) {
    const std::ptrdiff_t cols = height_m.size().cols;
    const float* const west = &height_m[cell] - back.col;
    const float* const south = &height_m[cell] - back.row * cols;
    const Vec2 first{step_across(west, span_.col), step_across(south, span_.row * cols)};
    const Vec2 second{step_across(west + 1, span_.col), step_across(south + cols, span_.row * cols)};
    if (!std::isnan(dot(first, second))) return greater(greater(first.x, first.y), greater(second.x, second.y));
  }
  double worst_m = 0;
  for (const int shift : {0, 1}) {
    worst_m = greater(worst_m, step_across(height_m, cell - Cell{back.col - shift, 0}, {span_.col, 0}));
    worst_m = greater(worst_m, step_across(height_m, cell - Cell{0, back.row - shift}, {0, span_.row}));
  }
  return worst_m;
}

}  // namespace cairn
