#pragma once

#include <cstdint>

#include "cairn/rover/planning/grid/move_graph.hpp"

namespace cairn {

/// The numbers are part of the JavaScript interface; see web/api/types.ts.
enum class Drivability : std::uint8_t { outside, unknown, any_heading, some_headings, too_steep, step, obstacle };

Drivability drivability_of(const MoveGraph& graph, Cell cell);

/// Of every cell. One whose centre is in a no-go zone, or that a zone's edge touches, is an obstacle.
Grid<Drivability> drivability_grid(const MoveGraph& graph);

/// The site with its northern row first, from the same south-west corner.
struct Ground {
  Vec2 cell_m;
  Grid<float> height_m;
  Grid<Drivability> drivability;
};

/// Where the site has more than `most_cells`, each cell is the middle one of a square of them.
Ground sample_ground(const MoveGraph& graph, double most_cells);

/// The site's display cloud.
struct Cloud {
  /// East and north of the grid's corner, and up, for each point.
  std::vector<float> position_m;
  std::vector<std::uint8_t> las_class;
  std::vector<Drivability> drivability;
};

Cloud describe_cloud(const MoveGraph& graph);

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

/// Heights as they lie, a pixel a cell and the northern row first, with nothing known of what can be driven.
Grid<MapPixel> draw_heights(const Grid<float>& height_m, double cell_m);

/// By cell: 0 where the friction is 1, and otherwise 1 + 32 log2 of it, up to 255.
Grid<std::uint8_t> friction_levels(const Friction& friction);

/// A value for each cell, laid out in the same way. Off the grid it is zero.
Grid<std::uint8_t> draw_mask(const Frame& frame, const Grid<std::uint8_t>& mask, const Position& south_west,
                             const Position& north_east, GridSize size);

}  // namespace cairn
