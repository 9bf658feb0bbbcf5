#pragma once

#include <string_view>

#include "cairn/base/error.hpp"
#include "cairn/geo/waypoints/read.hpp"

// One reader a format, and what they share.
namespace cairn::waypoint_formats {

WaypointList read_text(std::string_view text, FrameKind frame);
WaypointList read_json(std::string_view text, FrameKind frame);
WaypointList read_xml(std::string_view text);
WaypointList read_kmz(std::string_view bytes);
WaypointList read_wpl(std::string_view text);

/// Throws `too_large` past `max_waypoints`.
void add(std::vector<Waypoint>& waypoints, Waypoint waypoint);

/// The coordinate readers throw clauses. This runs `work` and makes a sentence of them: "Line 3: ...".
template <class Work>
void at(std::string_view unit, std::size_t number, Work work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code != ErrorCode::bad_waypoints) throw;
    throw Error(error.code, "{} {}: {}.", unit, number, error.what());
  }
}

/// One step of a MAVLink mission, as both QGroundControl formats hold it.
struct MissionItem {
  int command = 0;
  int frame = 0;
  double lat_deg = 0;
  double lon_deg = 0;
};

/// The home position, which is where the vehicle starts, then every item that sends it somewhere.
WaypointList mission_waypoints(const MissionItem& home, const std::vector<MissionItem>& items);

}  // namespace cairn::waypoint_formats
