#pragma once

#include "cairn/terrain/site.hpp"

namespace cairn {

/// Warns if the heights are too coarse, too sparse or too flattened to show what stops a rover.
void warn_of_resolution(Site& site);

}  // namespace cairn
