#pragma once

#include <string>
#include <vector>

#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/point_files/point_table.hpp"

namespace cairn {

/// An XYZ, PCD or PLY file whose header has been read.
struct PointFile {
  std::string path;
  PointTable table;
  /// No header gives the bounds or, for XYZ, the count, so they are known only after a pass over the points.
  FileExtent extent;
  double point_count = 0;

  /// `read_points`, with the file named in any error.
  Job<> read(const FileTree& files, PointSink sink) const;
};

}  // namespace cairn
