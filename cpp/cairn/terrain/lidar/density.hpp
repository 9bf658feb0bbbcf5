#pragma once

#include <optional>

#include "cairn/base/io.hpp"
#include "cairn/terrain/lidar/las_header.hpp"

// How a survey's density decides the size of its cells, before its points are read.
namespace cairn {

/// From this many points a square metre, the ground is found by medians.
inline constexpr double least_dense_per_m2 = 40;
/// From this many, it gets the finest cells.
inline constexpr double least_very_dense_per_m2 = 60;

struct CellChoice {
  double cell_m = 1;
  /// Along each side of a cell.
  int bins_per_cell = 1;
  bool is_dense = false;
};

/// Bins are as fine as the density rewards and memory allows, even within coarser cells that the user has asked for.
CellChoice choose_cells(std::optional<double> asked_cell_m, double points_per_m2, double area_m2);

/// Over a header's bounds, which are `size_m` across.
double density_within(double point_count, Vec2 size_m);

/// Pulses a square metre, from a few thousand of a file's points. It errs low. A header's bounds err far lower when
/// the survey is a corridor, or has a stray point a long way off.
double probe_density(ByteSource& source, const LasHeader& header, Vec2 metres_per_unit);

}  // namespace cairn
