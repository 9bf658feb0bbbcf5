#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/geo/zone.hpp"

namespace cairn {

inline constexpr std::size_t max_waypoint_file_bytes = 32'000'000;
inline constexpr std::size_t max_waypoints = 10'000;
inline constexpr std::size_t max_route_points = 500'000;

struct WaypointList {
  std::vector<Waypoint> waypoints;
  /// What was assumed or left out.
  std::vector<std::string> warnings;
};

/// In a local frame two bare numbers are x and y; otherwise they are latitude and longitude.
enum class FrameKind : std::uint8_t { geographic, local };

/// The files that stand beside a .shp. Any can be empty.
struct ShapefileSidecars {
  std::string shx;
  std::string dbf;
  std::string prj;
};

/// What a file's own bytes cannot say.
struct ReadContext {
  ShapefileSidecars sidecars;
  /// In the terrain's own x and y. It settles whether a surveyor's file has the northing or the easting first.
  Box terrain_bounds;
};

/// Reads any format of docs/waypoints.md, telling them apart by content. Gives at least one waypoint, or throws
/// `bad_waypoints` with the place of the mistake.
WaypointList read_waypoints(std::string_view bytes, FrameKind frame, const ReadContext& context = {});

/// The same formats, but where a file has both lines and points, the lines. A MAVLink mission is read as a rover drives
/// it, and the points of a logged track have their times.
WaypointList read_route(std::string_view bytes, FrameKind frame, const ReadContext& context = {});

struct ZoneList {
  std::vector<Zone> zones;
  std::vector<std::string> warnings;
  /// How many points had no radius, and so are not zones. They may be waypoints.
  std::size_t points_left_out = 0;
};

/// Reads polygons, points with a radius, closed lines as polygons and open ones as fences, from any format of
/// docs/waypoints.md that can hold them. Gives at least one zone, or throws `bad_waypoints`.
ZoneList read_zones(std::string_view bytes, FrameKind frame, const ReadContext& context = {});

}  // namespace cairn
