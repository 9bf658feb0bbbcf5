// Routes for MAVLink ground stations and for nav2.
#include <algorithm>

#include "cairn/base/json.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/rover/export/writers.hpp"

namespace cairn {
namespace {

namespace mav {
constexpr int nav_waypoint = 16;
constexpr int frame_global = 0;
constexpr int frame_relative_altitude = 3;
constexpr int autopilot_ardupilot = 3;
constexpr int type_ground_rover = 10;
}  // namespace mav

double acceptance_radius_m(const Route& route, const writers::Goal& goal) {
  return goal.stop ? round_to(route.stops[*goal.stop].acceptance_radius_m, 100) : corner_radius_m;
}

Json lat_lon(const Position& position) {
  const auto place = std::get<LatLon>(position);
  return Json::array({round_to(place.lat_deg, 1e9), round_to(place.lon_deg, 1e9)});
}

/// MAVLink has no fence that is a mere line, and none with a hole.
Json geofence_of(const std::vector<Zone>& zones) {
  Json fence{{"version", 2}, {"circles", Json::array()}, {"polygons", Json::array()}};
  for (const Zone& zone : zones) {
    if (zone.is_fence || zone.rings.size() != 1 || !std::holds_alternative<LatLon>(zone.rings[0].at(0))) continue;
    Json corners = Json::array();
    for (const Position& corner : zone.rings[0]) corners.push_back(lat_lon(corner));
    Json entry{{"version", 1}, {"inclusion", false}};
    if (zone.is_circle()) entry["circle"] = {{"center", corners[0]}, {"radius", zone.radius_m}};
    if (!zone.is_circle()) entry["polygon"] = corners;
    fence[zone.is_circle() ? "circles" : "polygons"].push_back(entry);
  }
  return fence;
}

/// From east, anticlockwise, as ROS has it.
double yaw_rad(LatLon from, LatLon to) {
  const double east_deg = std::remainder(to.lon_deg - from.lon_deg, 360);
  return std::atan2(std::copysign(distance_m(from, {to.lat_deg, from.lon_deg}), to.lat_deg - from.lat_deg),
                    std::copysign(distance_m(from, {from.lat_deg, to.lon_deg}), east_deg));
}

}  // namespace

void writers::qgc_plan(const Route& route, Sink& sink) {
  Json items = Json::array();
  for (const Goal& goal : goals_of(route)) {
    const Json place = lat_lon(place_of(*goal.point, "A QGroundControl plan"));
    items.push_back({{"type", "SimpleItem"},
                     {"command", mav::nav_waypoint},
                     {"frame", mav::frame_relative_altitude},
                     {"autoContinue", true},
                     {"doJumpId", items.size() + 1},
                     {"params", {0, acceptance_radius_m(route, goal), 0, nullptr, place[0], place[1], 0}},
                     {"Altitude", 0},
                     {"AltitudeMode", 1},
                     {"AMSLAltAboveTerrain", nullptr}});
  }
  Json home = lat_lon(route.points.front().position);
  home.push_back(round_to(route.points.front().height_m, 100));
  const double speed_m_s =
      route.measures.time_s > 0 ? round_to(route.measures.length_m / route.measures.time_s, 1000) : 1;
  const Json plan{{"fileType", "Plan"},
                  {"version", 1},
                  {"groundStation", "Cairn"},
                  {"mission",
                   {{"version", 2},
                    {"firmwareType", mav::autopilot_ardupilot},
                    {"vehicleType", mav::type_ground_rover},
                    {"globalPlanAltitudeMode", 1},
                    {"cruiseSpeed", speed_m_s},
                    {"hoverSpeed", speed_m_s},
                    {"plannedHomePosition", home},
                    {"items", items}}},
                  {"geoFence", geofence_of(route.zones)},
                  {"rallyPoints", {{"version", 2}, {"points", Json::array()}}}};
  sink.write(plan.dump(2) + "\n");
}

/// The autopilot overwrites row 0 with its own home, so the start is row 1 as well.
void writers::qgc_wpl(const Route& route, Sink& sink) {
  std::string text = "QGC WPL 110\n";
  std::size_t row = 0;
  const auto add_row = [&](const RoutePoint& point, double radius_m) {
    const LatLon place = place_of(point, "A QGC WPL file");
    const bool is_home = row == 0;
    text += fmt::format("{}\t{:d}\t{}\t{}\t0\t{:g}\t0\t0\t{:.9f}\t{:.9f}\t{:.2f}\t1\n", row++, is_home,
                        is_home ? mav::frame_global : mav::frame_relative_altitude, mav::nav_waypoint, radius_m,
                        place.lat_deg, place.lon_deg, is_home ? point.height_m : 0);
  };
  add_row(route.points.at(0), 0);
  for (const Goal& goal : goals_of(route)) add_row(*goal.point, acceptance_radius_m(route, goal));
  sink.write(text);
}

/// The file of nav2's GPS waypoint follower. At each point the rover faces the next, and at the last as it arrived.
void writers::nav2_waypoints(const Route& route, Sink& sink) {
  constexpr std::string_view format = "A nav2 waypoint file";
  std::string text = "waypoints:\n";
  for (const auto& [point, stop] : goals_of(route)) {
    const LatLon place = place_of(*point, format);
    const RoutePoint* ahead = point == &route.points.back() ? point : point + 1;
    const RoutePoint* behind = ahead == &route.points.front() ? ahead : ahead - 1;
    text += fmt::format("- latitude: {:.9f}\n  longitude: {:.9f}\n  yaw: {:.4f}\n", place.lat_deg, place.lon_deg,
                        yaw_rad(place_of(*behind, format), place_of(*ahead, format)));
    if (stop) text += fmt::format("  name: {}\n", yaml_string(label_of(route, *stop)));
  }
  sink.write(text);
}

}  // namespace cairn
