#pragma once

#include "cairn/terrain/lidar/draft.hpp"

namespace cairn {

/// Finds the ground and what stands on it in a dense survey. The lowest and highest of many noisy returns lie far
/// apart even on a floor, so here no single return is believed: heights and steps are medians.
Job<> build_dense_ground(PointBins bins, SiteDraft& draft);

}  // namespace cairn
