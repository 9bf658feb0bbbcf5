#pragma once

#include <string>
#include <vector>

#include "cairn/base/job.hpp"
#include "cairn/terrain/index/node_batch.hpp"
#include "cairn/terrain/lidar/las_points.hpp"

namespace cairn {

struct NodePoints {
  std::vector<LasPoint> points;
  /// As in `LasHeader`.
  bool has_extended_classes = true;
};

/// The points of a node that lie within `crop`. Throws `corrupt_file` if any of its points is outside the node, or it
/// has fewer than the hierarchy lists. `batch` must outlive the job.
Job<NodePoints> read_node(std::string bytes, NodeBatch::Node node, const NodeBatch& batch, Box crop);

}  // namespace cairn
