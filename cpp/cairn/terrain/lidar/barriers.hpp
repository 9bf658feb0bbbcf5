#pragma once

#include "cairn/terrain/lidar/draft.hpp"

namespace cairn {

/// Whether a cell's returns stopped every pulse, above a rover's height or below the ground. They are then a wall or a
/// ditch if ground is missing there, and otherwise canopy or noise.
bool could_be_solid(const ObjectBin& bin, Cell cell, const SiteDraft& draft);

/// Sparse returns leave holes in a stream, a wall or a hedge. This joins each obstacle to those near it, unless ground
/// returns show that the gap between them is open.
Job<> close_barriers(const PointBins& bins, const Grid<Sample>& ground, SiteDraft& draft);

}  // namespace cairn
