#pragma once

#include <span>
#include <unordered_set>

#include "cairn/terrain/point_files/point_file.hpp"
#include "cairn/terrain/raster/raster.hpp"

// Mapping agencies publish terrain models as XYZ text, with one point at the centre of each cell. Such a file is a
// raster, and is read as one.
namespace cairn {

/// Finds whether points, in any order, all lie on the crossings of evenly spaced columns and rows.
class GridSpacing {
 public:
  void add(std::span<const LasPoint> points);
  /// Nothing if they do not.
  [[nodiscard]] std::optional<Vec2> spacing() const;

 private:
  /// More columns or rows than a site can have mean that the points are scattered.
  static constexpr std::size_t most_lines = 250'000;

  std::unordered_set<double> xs_;
  std::unordered_set<double> ys_;
};

/// The files as rasters, or none if they are not: most points need neighbours, and no place may have two heights.
/// `files` and `point_files` must outlive the rasters.
Job<Rasters> open_as_grids(const FileTree& files, std::span<const PointFile> point_files, Vec2 spacing);

}  // namespace cairn
