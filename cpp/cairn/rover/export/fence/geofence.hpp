#pragma once

#include <string>
#include <vector>

#include "cairn/rover/route.hpp"

namespace cairn {

/// A route's zones as a MAVLink fence that ArduPilot has room for, and that the route does not breach.
struct Geofence {
  struct Part {
    bool is_inclusion = false;
    /// Clockwise. A circle has only its centre.
    std::vector<LatLon> corners;
    double radius_m = 0;
  };

  static constexpr double default_margin_m = 2;

  std::vector<Part> parts;
  /// The largest FENCE_MARGIN, up to its default, at which the autopilot lets the rover drive the route.
  double margin_m = default_margin_m;
  /// Where the fence differs from the zones.
  std::vector<std::string> warnings;
  /// Where ArduPilot's default parameters would have it stop the rover.
  std::vector<std::string> conflicts;
};

/// Throws `bad_crs` in a local frame.
Geofence geofence_of(const Route& route);

}  // namespace cairn
