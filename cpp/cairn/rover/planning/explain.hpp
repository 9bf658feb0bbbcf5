#pragma once

#include <string>

#include "cairn/base/error.hpp"
#include "cairn/geo/position.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"

// Failures in the user's terms.
namespace cairn {

/// `waypoint 2 ("Post")`. People count from one.
std::string waypoint_name(const Waypoint& waypoint, std::size_t index);

/// Throws `bad_waypoints` for a radius or a wait out of range.
void validate(const Waypoint& waypoint, std::size_t index, const Rover& rover);
/// The same for its value, which matters only to a time budget.
void validate_value(const Waypoint& waypoint, std::size_t index);

/// How far from a waypoint the route may meet it. The centre of a search is only a guess, so any part of its disc will
/// do.
inline double snap_limit_m(const Waypoint& waypoint, const Rover& rover) {
  return waypoint.arrival_radius_m.value_or(
      std::max(rover.max_snap_m, std::min(waypoint.search_radius_m.value_or(0), 100.0)));
}

/// Where a position lies on the grid, unless it is more than `margin_m` outside.
std::optional<Vec2> locate(const Site& site, const Position& position, double margin_m);

/// Why `locate` gave nothing. `subject` begins the sentence.
Error explain_off_terrain(const Site& site, const Position& position, std::string_view subject);

/// Why the rover has nowhere to stand for a waypoint: `off_terrain`, `undrivable_waypoint` or `bad_waypoints`.
Error explain_unreachable(const MoveGraph& graph, const Waypoint& waypoint, std::size_t index);

// Why a leg has no route, as the end of a sentence.
/// Looks again with one rule lifted at a time, to name the setting that is in the way. `reachable` is 1 where the rover
/// can get to.
Job<std::string> explain_no_way(const MoveGraph& graph, Node from, Node to, const Grid<std::uint8_t>& reachable);
/// Where the ground has a way, but the rover's turns do not.
std::string explain_no_turns(const Rover& rover, bool has_heading, bool was_search_cut_short);

}  // namespace cairn
