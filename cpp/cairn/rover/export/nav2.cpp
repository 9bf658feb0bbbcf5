// The file of nav2's GPS waypoint follower.
#include <algorithm>

#include "cairn/base/units.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/rover/export/writers.hpp"

namespace cairn {
namespace {

constexpr std::string_view format = "A nav2 waypoint file";
/// nav2's GPS demo skips a goal that is off its 50 m costmap. This is just under 20 m, to leave room for rounding and
/// for programs that take the Earth for a sphere.
constexpr double longest_leg_m = 19.85;

/// The way that the rover faces on its run between two points: anticlockwise from east, as ROS has it.
double yaw_rad(const RoutePoint& from, const RoutePoint& to) {
  const Vec2 run_m = east_north_m(writers::place_of(from, format), writers::place_of(to, format));
  const Vec2 facing = run_m * (to.is_reversed ? -1 : 1);
  return norm(facing) > 0 ? round_to(std::atan2(facing.y, facing.x), 1e4) : 0;
}

std::vector<std::string> nav2_warnings(const Route& route) {
  std::vector<std::string> warnings = writers::violation_warnings(route);
  const auto reversed = std::ranges::find(route.points.begin() + 1, route.points.end(), true, &RoutePoint::is_reversed);
  if (reversed != route.points.end()) {
    warnings.push_back(fmt::format(
        "The route reverses, first at {:.0f} m along, and a nav2 waypoint file cannot say so. Unless its planner may "
        "reverse, nav2 will turn the rover round on ground that was not checked for that.",
        std::prev(reversed)->distance_m));
  }
  if (!route.zones.empty()) {
    warnings.emplace_back(
        "A nav2 waypoint file carries no zones, and nav2 finds its own way between waypoints. Give it the ROS map "
        "too.");
  }
  return warnings;
}

}  // namespace

/// At each point the rover faces as it will leave, and at the last as it arrived.
std::vector<std::string> writers::nav2_waypoints(const Route& route, Sink& sink) {
  std::string text = "waypoints:\n";
  const auto add = [&](LatLon place, double yaw) {
    text += fmt::format("- latitude: {:.9f}\n  longitude: {:.9f}\n  yaw: {:.4f}\n", place.lat_deg, place.lon_deg, yaw);
  };
  const RoutePoint* last = &route.points.at(0);
  for (const auto& [point, stop] : goals_of(route)) {
    const LatLon from = place_of(*last, format);
    const Vec2 run_m = east_north_m(from, place_of(*point, format));
    const int legs = static_cast<int>(std::ceil(norm(run_m) / longest_leg_m));
    for (int leg = 1; leg < legs; ++leg) add(moved(from, run_m * (1.0 * leg / legs)), yaw_rad(*last, *point));
    last = point;

    const RoutePoint* ahead = point == &route.points.back() ? point : point + 1;
    const RoutePoint* behind = ahead == &route.points.front() ? ahead : ahead - 1;
    add(place_of(*point, format), yaw_rad(*behind, *ahead));
    if (stop) text += fmt::format("  name: {}\n", yaml_string(label_of(route, *stop)));
  }
  sink.write(text);
  return nav2_warnings(route);
}

}  // namespace cairn
