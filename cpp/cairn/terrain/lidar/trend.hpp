#pragma once

#include "cairn/base/grid.hpp"

namespace cairn {

struct Plane {
  /// At the origin. NaN if the plane is unknown.
  double height_m = NAN;
  Vec2 gradient;

  [[nodiscard]] double at(Vec2 point_m) const { return height_m + dot(gradient, point_m); }
};

/// The lie of the ground over a square of about 1.75 m. It is fitted by medians, so a rock or a rut does not move it,
/// and beside a ledge it follows the nearer side.
class Trend {
 public:
  static Job<Trend> fit(const Grid<float>& height_m, double cell_m);

  /// With the cell's centre as its origin.
  [[nodiscard]] Plane at(Cell cell) const;

 private:
  Trend(GridSize size, double cell_m);

  double cell_m_;
  /// A square of this many cells a side shares one plane, whose origin is the centre of its first cell.
  int stride_;
  Grid<Plane> planes_;
};

}  // namespace cairn
