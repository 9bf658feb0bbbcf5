#pragma once

#include "cairn/base/job.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// The cells of `site` in the grid coordinates of `frame`. Throws if their projections differ too much over its extent.
Lattice cells_within(const Frame& frame, const Site& site);

/// The site on another grid. Where the cells do not coincide, heights are interpolated, and each new cell takes the
/// worst of what lies under it, so that no ledge is smoothed away.
Job<Site> regridded(Site site, Frame frame, GridSize size);

}  // namespace cairn
