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

/// Reads pasted text, CSV, TSV, JSON, GeoJSON, GPX, KML, KMZ, nav2 YAML, a QGroundControl plan or QGC WPL 110, telling
/// them apart by content. Gives at least one waypoint, or throws `bad_waypoints` with the place of the mistake.
WaypointList read_waypoints(std::string_view bytes, FrameKind frame);

/// The same formats, but where a file has both lines and points, the lines. A MAVLink mission is read as a rover drives
/// it.
WaypointList read_route(std::string_view bytes, FrameKind frame);

struct ZoneList {
  std::vector<Zone> zones;
  std::vector<std::string> warnings;
};

/// Reads a QGroundControl plan's geofence, GeoJSON, KML, KMZ or a table of WKT: polygons, points with a radius, closed
/// lines as polygons and open ones as fences. Gives at least one zone, or throws `bad_waypoints`.
ZoneList read_zones(std::string_view bytes, FrameKind frame);

}  // namespace cairn
