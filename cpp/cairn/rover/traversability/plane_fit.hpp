#pragma once

#include "cairn/base/grid.hpp"

namespace cairn {

/// Rise over run along the grid's two axes. NaN where no plane could be fitted.
struct Gradient {
  float x = NAN;
  float y = NAN;

  [[nodiscard]] double steepness() const { return norm({x, y}); }
};

/// The least-squares plane through the known heights within `reach` cells of each cell.
Job<Grid<Gradient>> fit_planes(const Grid<float>& height_m, Vec2 cell_m, Cell reach);

}  // namespace cairn
