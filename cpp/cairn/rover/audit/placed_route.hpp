#pragma once

#include <vector>

#include "cairn/geo/position.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/vehicle/motion.hpp"

namespace cairn {

/// Anyone's route, on a site's grid.
struct PlacedRoute {
  /// No two in a row are at one place.
  std::vector<Vertex> vertices;
  /// What was given for each.
  std::vector<Waypoint> points;
  std::optional<Approach> start;
  /// The last point as it was given, and its index. `points` lacks it if it repeats the one before.
  Waypoint end;
  std::size_t end_index = 0;
};

/// Throws `off_terrain` for a route that belongs somewhere else. Where the rover may reverse and no point says that it
/// does, it is taken to change gear wherever the route doubles straight back.
Job<PlacedRoute> place_route(const MoveGraph& graph, std::vector<Waypoint> points, std::optional<double> heading_deg);

}  // namespace cairn
