#pragma once

#include <cstdint>

#include "cairn/rover/move_graph.hpp"

namespace cairn {

/// The numbers are part of the JavaScript interface; see web/api/types.ts.
enum class Drivability : std::uint8_t { outside, unknown, any_heading, some_headings, too_steep, step, obstacle };

Drivability drivability_of(const MoveGraph& graph, Cell cell);

/// What a map needs to colour one pixel.
struct MapPixel {
  /// Lit from the north-west. Level ground is 180.
  std::uint8_t shade = 0;
  /// From the site's lowest ground to its highest.
  std::uint8_t height = 0;
  Drivability drivability = Drivability::outside;
};

/// The site between two corners, top row first. Pixels are spaced as in Web Mercator, or evenly in a local frame, so
/// the picture lies true on a web map however the site's own grid is turned.
Grid<MapPixel> draw(const MoveGraph& graph, const Position& south_west, const Position& north_east, GridSize size);

}  // namespace cairn
