#pragma once

#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/lidar/bins.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Turns a whole survey's bins into the ground and what stands on it.
Job<Site> build_site(PointBins bins, Binning binning, Placement placement);

}  // namespace cairn
