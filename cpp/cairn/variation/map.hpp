#pragma once

#include <cstdint>
#include <optional>

#include "cairn/base/grid.hpp"
#include "cairn/floorplan/layout.hpp"

namespace cairn::variation {

/// Where the cells of a map lie. Row 0 is the top of the image.
struct MapFrame {
  GridSize size;
  double cell_m = 0;
  /// At the bottom left corner.
  Frame2 origin;

  [[nodiscard]] Vec2 size_m() const { return size.box().size() * cell_m; }
  /// Nothing off the map.
  [[nodiscard]] std::optional<Cell> cell_under(Vec2 point_m) const;
  /// From grid coordinates, in which the cell (col, row) spans one unit from there.
  [[nodiscard]] Vec2 to_world(Vec2 point) const;
  [[nodiscard]] Vec2 to_grid(Vec2 point_m) const;
};

struct OccupancyMap {
  MapFrame frame;
  /// Each is `ros_map::free`, `occupied` or `unknown`.
  Grid<std::uint8_t> states;
};

/// As a ROS map server reads it.
OccupancyMap read_map(const FileTree& files, const FileName& yaml);
OccupancyMap map_of(const floorplan::Layout& layout);

}  // namespace cairn::variation
