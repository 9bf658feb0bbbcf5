#pragma once

#include <vector>

#include "cairn/rover/traversability/surface.hpp"

// Driving in a straight line between any two points of the grid, which is what a rover does with a route.
namespace cairn {

/// Whether every cell that the rover sweeps is legal at its heading, and it touches no zone.
bool can_drive(const Surface& surface, Vec2 from, Vec2 to);

/// By the same formula as a move, following the ground, and as if level where that is unknown.
double drive_cost(const Surface& surface, Vec2 from, Vec2 to);

/// Bounds on `drive_cost`, which are close, for a sixth of the work. Taking `stride` of its pieces as one is less work
/// again, and bounds it only from below, and only over known ground.
Interval drive_cost_bounds(const Surface& surface, Vec2 from, Vec2 to, int stride = 1);

/// About one cell's length of a drive.
struct Stretch {
  Vec2 end;
  double length_m = 0;
  /// NaN on unknown ground.
  double end_height_m = 0;
  /// Over every cell swept, as rise over run.
  Interval pitch;
  double side_tilt = 0;
};

std::vector<Stretch> measure_drive(const Surface& surface, Vec2 from, Vec2 to);

/// The worst side tilt, as rise over run, in turning on the spot at `corner` by the shorter way.
double turning_tilt(const Surface& surface, Vec2 from, Vec2 corner, Vec2 to);

}  // namespace cairn
