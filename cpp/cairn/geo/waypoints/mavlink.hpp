#pragma once

#include <array>
#include <vector>

#include "cairn/geo/waypoints/read.hpp"

// MAVLink missions, as both of QGroundControl's formats hold them.
namespace cairn::mavlink {

/// Those of MAV_CMD that Cairn reads or writes.
namespace command {
inline constexpr int waypoint = 16;
inline constexpr int loiter_forever = 17;
inline constexpr int loiter_turns = 18;
inline constexpr int loiter_time = 19;
inline constexpr int return_to_launch = 20;
inline constexpr int land = 21;
inline constexpr int takeoff = 22;
inline constexpr int loiter_to_altitude = 31;
inline constexpr int spline_waypoint = 82;
inline constexpr int guided_enable = 92;
inline constexpr int delay = 93;
inline constexpr int jump = 177;
inline constexpr int change_speed = 178;
inline constexpr int set_home = 179;
inline constexpr int set_reverse = 194;
inline constexpr int set_yaw_speed = 213;
inline constexpr int jump_tag = 600;
inline constexpr int jump_to_tag = 601;
inline constexpr int fence_inclusion_vertex = 5001;
inline constexpr int fence_exclusion_vertex = 5002;
inline constexpr int fence_inclusion_circle = 5003;
inline constexpr int fence_exclusion_circle = 5004;
inline constexpr int script_time = 42702;
}  // namespace command

/// The first parameter of `change_speed`.
inline constexpr double ground_speed = 1;

struct Item {
  int command = 0;
  int frame = 0;
  double lat_deg = 0;
  double lon_deg = 0;
  /// What a jump knows it by.
  double number = 0;
  /// NaN where one is not set. A rover has no use for the fourth.
  std::array<double, 3> params{};

  /// Ground stations write 0, 0 or NaN for "wherever the vehicle is".
  [[nodiscard]] bool names_a_place() const { return !std::isnan(lat_deg + lon_deg) && (lat_deg != 0 || lon_deg != 0); }
  /// For a vehicle of any kind.
  [[nodiscard]] bool has_destination() const;
  [[nodiscard]] bool is_fence() const {
    return command >= command::fence_inclusion_vertex && command <= command::fence_exclusion_circle;
  }
  /// Throws `bad_waypoints`, naming the item as the `ordinal`th, unless it has a latitude and a longitude.
  [[nodiscard]] LatLon place(std::size_t ordinal) const;
};

struct Mission {
  Item home;
  std::vector<Item> items;
};

/// Home, which is where the vehicle starts, then every item that sends it somewhere.
WaypointList destinations(const Mission& mission);

/// The line that ArduPilot's Rover drives, with its stops, speeds and reversing.
WaypointList driven_route(const Mission& mission);

}  // namespace cairn::mavlink
