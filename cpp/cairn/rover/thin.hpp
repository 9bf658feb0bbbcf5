#pragma once

#include <vector>

#include "cairn/rover/surface.hpp"

namespace cairn {

/// Points of the grid that the rover can drive between in turn, with the cost of reaching each.
struct Track {
  std::vector<Vec2> points;
  std::vector<double> costs;
};

/// Keeps few of the points. Each shortcut is legal, and at most 2% dearer than the stretch that it replaces.
Job<std::vector<Vec2>> thin(const Surface& surface, const Track& track);

}  // namespace cairn
