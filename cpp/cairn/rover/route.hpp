#pragma once

#include <string>
#include <vector>

#include "cairn/geo/position.hpp"

namespace cairn {

/// Of a leg or a whole route.
struct Measures {
  /// Over the ground, so a little more than on a map.
  double length_m = 0;
  /// Of the exact search, before thinning.
  double cost = 0;
  double time_s = 0;
  double climb_m = 0;
  double descent_m = 0;
  double max_climb_deg = 0;
  double max_descent_deg = 0;
  double max_side_tilt_deg = 0;
  /// Side tilt while turning at a point of the route. The search does not limit it.
  double max_turn_tilt_deg = 0;
};

/// A corner of the route. The rover drives straight from each to the next.
struct RoutePoint {
  Position position;
  double height_m = 0;
  double distance_m = 0;
  double turn_tilt_deg = 0;
};

/// A waypoint as the route meets it.
struct Stop {
  std::string label;
  /// Into the route's points.
  std::size_t point = 0;
  /// How far that point is from the waypoint asked for.
  double snap_m = 0;
};

struct Leg {
  /// Waypoint indices.
  std::size_t from = 0;
  std::size_t to = 0;
  Measures measures;
};

/// Samples about a cell apart. The tilts are the worst since the sample before.
struct Profile {
  std::vector<double> distance_m;
  std::vector<double> height_m;
  std::vector<double> pitch_deg;
  std::vector<double> side_tilt_deg;
};

/// A route exists only whole: every leg was found, and every segment checked.
struct Route {
  Measures measures;
  /// Waypoint indices, in the order driven. `stops` is in the same order.
  std::vector<std::size_t> order;
  std::vector<Stop> stops;
  std::vector<Leg> legs;
  std::vector<RoutePoint> points;
  Profile profile;
  std::vector<std::string> warnings;
};

}  // namespace cairn
