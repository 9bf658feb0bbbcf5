#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/rover/compare.hpp"

namespace cairn {

/// A driven track on a site, without the fixes that cannot be right or that add nothing.
struct PlacedTrack {
  struct Point {
    /// From the grid's corner.
    Vec2 at_m;
    /// From the first point. Zero if the track has no times.
    double time_s = 0;
  };

  /// Throws `bad_waypoints` or `off_terrain` unless at least two points are on the site.
  static Job<PlacedTrack> place(const Site& site, const DriveLog& log);

  /// The first and last points, and enough between them to be `spacing_m` apart.
  [[nodiscard]] std::vector<Vec2> thinned_m(double spacing_m) const;

  std::vector<Point> points;
  bool has_times = false;
  std::vector<std::string> warnings;
};

}  // namespace cairn
