#pragma once

#include "cairn/terrain/lidar/draft.hpp"

namespace cairn {

/// Finds the ground and what stands on it in a survey of airborne density, where every return is believed.
Job<> build_sparse_ground(PointBins bins, SiteDraft& draft);

}  // namespace cairn
