#pragma once

#include "cairn/terrain/lidar/bins.hpp"

namespace cairn {

/// A rough look at a survey that is still being decoded.
struct Preview {
  double cell_m = 1;
  /// The southern row first. NaN where no point has come yet.
  Grid<float> height_m;
};

/// Of the ground, or of the lowest points while none is classed as ground. `bounds` are in the CRS.
Preview preview_of(const PointBins& bins, const Binning& binning, Box bounds);

}  // namespace cairn
