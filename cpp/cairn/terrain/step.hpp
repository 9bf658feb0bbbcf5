#pragma once

#include <algorithm>

#include "cairn/terrain/site.hpp"

namespace cairn {

/// Whole cells, and at least one, along each axis. `round_up` is 0 to round down, and 1 to round up.
inline Cell cells_in(double length_m, Vec2 cell_m, double round_up) {
  // A cell of 1.0004 m, as in UTM, is to count as 1 m.
  const double slack = std::clamp(round_up, 0.01, 0.99);
  const Cell whole = cell_at(Vec2{length_m, length_m} / cell_m + Vec2{slack, slack});
  return {std::max(whole.col, 1), std::max(whole.row, 1)};
}

/// Measures ledges in a grid of heights, beyond what the slope explains.
class StepGauge {
 public:
  /// A fine grid smears a ledge over several cells, so steps are measured over at least 0.4 m.
  explicit StepGauge(Vec2 cell_m) : span_(cells_in(0.4, cell_m, 1)) {}

  /// How many cells away the heights that a step depends on can be.
  [[nodiscard]] int reach() const { return 2 * std::max(span_.col, span_.row); }

  [[nodiscard]] double step_m(const Grid<float>& height_m, Cell cell) const {
    double worst_m = 0;
    for (const Cell span : {Cell{span_.col, 0}, Cell{0, span_.row}}) {
      // The two spans that have this cell nearest their middle.
      const Cell first = cell - Cell{(span.col + 1) / 2, (span.row + 1) / 2};
      const Cell second = first + Cell{std::min(span.col, 1), std::min(span.row, 1)};
      worst_m = greater(worst_m, across(height_m, first, span));
      worst_m = greater(worst_m, across(height_m, second, span));
    }
    return worst_m;
  }

 private:
  /// How far the rise from `cell` to `cell + span` differs from those before and after it. On any plane that is zero.
  static double across(const Grid<float>& height_m, Cell cell, Cell span) {
    const auto z = [&](int spans) -> double { return height_m.value_or(cell + span * spans, unknown_height); };
    const double rise = z(1) - z(0);
    if (std::isnan(rise)) return 0;
    const double before = z(0) - z(-1);
    const double after = z(2) - z(1);
    if (std::isnan(before)) return std::abs(std::isnan(after) ? rise : rise - after);
    return std::abs(rise - (std::isnan(after) ? before : (before + after) / 2));
  }

  Cell span_;
};

}  // namespace cairn
