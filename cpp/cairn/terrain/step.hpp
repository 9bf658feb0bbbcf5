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

  [[nodiscard]] double step_m(const Grid<float>& height_m, Cell cell) const;

 private:
  Cell span_;
};

}  // namespace cairn
