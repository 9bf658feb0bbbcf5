// Routes for MAVLink ground stations.
#include "cairn/geo/waypoints/mavlink.hpp"

#include <algorithm>

#include "cairn/base/json.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/rover/export/fence/geofence.hpp"
#include "cairn/rover/export/writers.hpp"

namespace cairn {
namespace {

namespace command = mavlink::command;
using mavlink::Item;

constexpr int frame_global = 0;
constexpr int frame_mission = 2;
constexpr int frame_relative_altitude = 3;
constexpr int autopilot_ardupilot = 3;
constexpr int type_ground_rover = 10;
/// ArduPilot keeps whole seconds, so a shorter hold does not stop the rover.
constexpr double hold_s = 1;
constexpr double same_throttle = -1;

Item waypoint_item(const Route& route, const writers::Goal& goal, bool must_stop, std::string_view format) {
  const auto [lat_deg, lon_deg] = writers::place_of(*goal.point, format);
  const double radius_m = goal.stop ? round_to(route.stops[*goal.stop].acceptance_radius_m, 100) : corner_radius_m;
  const double wait_s = goal.stop ? std::ceil(route.stops[*goal.stop].wait_s) : 0;
  return {.command = command::waypoint,
          .frame = frame_relative_altitude,
          .lat_deg = round_to(lat_deg, 1e9),
          .lon_deg = round_to(lon_deg, 1e9),
          .params = {std::max(wait_s, must_stop ? hold_s : 0), must_stop ? stop_radius_m : radius_m}};
}

/// All but home.
std::vector<Item> items_of(const Route& route, std::string_view format) {
  std::vector<Item> items{{.command = command::change_speed,
                           .frame = frame_mission,
                           .params = {mavlink::ground_speed, round_to(route.rover.speed_m_s, 1000), same_throttle}}};
  bool is_reversing = false;
  const auto set_reversing = [&](bool wanted) {
    if (std::exchange(is_reversing, wanted) == wanted) return;
    items.push_back({.command = command::set_reverse, .frame = frame_mission, .params = {wanted ? 1.0 : 0.0}});
  };
  for (const writers::Goal& goal : writers::goals_of(route)) {
    const RoutePoint* const point = goal.point;
    set_reversing(point->is_reversed && point != &route.points.front());
    const bool changes_gear = point != &route.points.back() && (point + 1)->is_reversed != is_reversing;
    items.push_back(waypoint_item(route, goal, point->must_stop || changes_gear, format));
  }
  set_reversing(false);
  return items;
}

Json lat_lon(LatLon place) { return Json::array({round_to(place.lat_deg, 1e9), round_to(place.lon_deg, 1e9)}); }

Json item_json(const Item& item, std::size_t number) {
  // No null among the parameters: some versions of Mission Planner take only numbers there.
  Json json{{"type", "SimpleItem"},
            {"command", item.command},
            {"frame", item.frame},
            {"autoContinue", true},
            {"doJumpId", number},
            {"params", {item.params[0], item.params[1], item.params[2], 0, item.lat_deg, item.lon_deg, 0}}};
  if (item.command == command::waypoint) {
    json.update(Json{{"Altitude", 0}, {"AltitudeMode", 1}, {"AMSLAltAboveTerrain", nullptr}});
  }
  return json;
}

Json geofence_json(const Geofence& fence) {
  Json json{{"version", 2}, {"circles", Json::array()}, {"polygons", Json::array()}};
  for (const auto& [is_inclusion, corners, radius_m] : fence.parts) {
    Json entry{{"version", 1}, {"inclusion", is_inclusion}};
    if (radius_m > 0) {
      entry["circle"] = {{"center", lat_lon(corners.front())}, {"radius", radius_m}};
    } else {
      for (const LatLon corner : corners) entry["polygon"].push_back(lat_lon(corner));
    }
    json[radius_m > 0 ? "circles" : "polygons"].push_back(entry);
  }
  return json;
}

std::vector<std::string> mission_warnings(const Route& route, const std::vector<Item>& items) {
  std::vector<std::string> warnings = writers::violation_warnings(route);
  const std::size_t count = 1 + items.size();
  // By kilobytes of storage.
  for (const auto& [storage_kb, capacity] : {std::pair{32, 1312U}, {16, 655U}, {8, 308U}}) {
    if (count <= capacity) continue;
    warnings.push_back(
        fmt::format("The mission has {} items and will not fit an ArduPilot with {} KB of storage, which holds {}. "
                    "Plan it in parts.",
                    with_thousands(count), storage_kb, with_thousands(capacity)));
    break;
  }
  return warnings;
}

}  // namespace

std::vector<std::string> writers::qgc_plan(const Route& route, Sink& sink) {
  constexpr std::string_view format = "A QGroundControl plan";
  const std::vector<Item> items = items_of(route, format);
  const Geofence fence = geofence_of(route);
  Json items_json = Json::array();
  for (const Item& item : items) items_json.push_back(item_json(item, items_json.size() + 1));
  Json home = lat_lon(place_of(route.points.front(), format));
  home.push_back(round_to(route.points.front().height_m, 100));
  // These only feed a ground station's estimate of the time, and Mission Planner refuses any but whole numbers.
  const auto whole_speed_m_s = std::max(1L, std::lround(route.rover.speed_m_s));
  const Json plan{{"fileType", "Plan"},
                  {"version", 1},
                  {"groundStation", "Cairn"},
                  {"mission",
                   {{"version", 2},
                    {"firmwareType", autopilot_ardupilot},
                    {"vehicleType", type_ground_rover},
                    {"globalPlanAltitudeMode", 1},
                    {"cruiseSpeed", whole_speed_m_s},
                    {"hoverSpeed", whole_speed_m_s},
                    {"plannedHomePosition", home},
                    {"items", items_json}}},
                  {"geoFence", geofence_json(fence)},
                  {"rallyPoints", {{"version", 2}, {"points", Json::array()}}}};
  sink.write(plan.dump(2) + "\n");

  std::vector<std::string> warnings = mission_warnings(route, items);
  warnings.insert(warnings.end(), fence.warnings.begin(), fence.warnings.end());
  warnings.insert(warnings.end(), fence.conflicts.begin(), fence.conflicts.end());
  warnings.emplace_back(
      fence.parts.empty() ? "Uploading a .plan from QGroundControl replaces the rover's fence, and this one has none."
                          : "Uploading a .plan from QGroundControl replaces the rover's fence. The new one counts only "
                            "with FENCE_ENABLE set, and Mission Planner reads the mission without it.");
  return warnings;
}

/// The autopilot overwrites row 0 with its own home, so the start is a waypoint as well.
std::vector<std::string> writers::qgc_wpl(const Route& route, Sink& sink) {
  constexpr std::string_view format = "A QGC WPL file";
  std::string text = "QGC WPL 110\n";
  std::size_t row = 0;
  const auto add_row = [&](const Item& item, double height_m) {
    text +=
        fmt::format("{}\t{:d}\t{}\t{}\t{:g}\t{:g}\t{:g}\t0\t{:.9f}\t{:.9f}\t{:.2f}\t1\n", row, row == 0, item.frame,
                    item.command, item.params[0], item.params[1], item.params[2], item.lat_deg, item.lon_deg, height_m);
    ++row;
  };
  const LatLon home = place_of(route.points.at(0), format);
  add_row({command::waypoint, frame_global, home.lat_deg, home.lon_deg}, route.points.front().height_m);
  const std::vector<Item> items = items_of(route, format);
  for (const Item& item : items) add_row(item, 0);
  sink.write(text);

  std::vector<std::string> warnings = mission_warnings(route, items);
  if (!route.zones.empty()) {
    warnings.emplace_back("A .waypoints file carries no fence, so the zones are left out. A .plan file has them.");
  }
  return warnings;
}

}  // namespace cairn
