#pragma once

#include <vector>

#include "cairn/search/point_tree.hpp"

namespace cairn {

/// The `k` nearest neighbours of each node of a patch in turn, in no order. `k` is at least 1, and below the number of
/// points.
std::vector<Node> neighbours_in_patch(const PointTree& tree, std::size_t patch, std::size_t k);

}  // namespace cairn
