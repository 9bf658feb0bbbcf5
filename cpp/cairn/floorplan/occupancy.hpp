#pragma once

#include <cstdint>

#include "cairn/base/grid.hpp"
#include "cairn/floorplan/layout.hpp"

namespace cairn::floorplan {

inline constexpr double map_cell_m = 0.05;
inline constexpr double laser_height_m = 0.7;

enum Shade : std::uint8_t { occupied_shade = 0, unknown_shade = 200, free_shade = 255 };

/// What a level laser sees of a plan.
struct Occupancy {
  /// Row 0 is the northern edge.
  Grid<std::uint8_t> shades;
  /// The south-west corner.
  Vec2 origin_m;
};

Occupancy occupancy_of(const Layout& layout);

/// Warns if the map has no way from some of the rooms to the others.
void check_rooms_are_joined(const Layout& layout, Remarks& warnings);

}  // namespace cairn::floorplan
