#pragma once

#include <optional>
#include <string>
#include <variant>

#include "cairn/base/geometry.hpp"

namespace cairn {

/// On WGS 84, as GNSS receivers give it.
struct LatLon {
  double lat_deg = 0;
  double lon_deg = 0;

  friend bool operator==(LatLon, LatLon) = default;
  [[nodiscard]] bool is_valid() const { return std::abs(lat_deg) <= 90 && std::abs(lon_deg) <= 180; }
};

/// A place as users name it: by latitude and longitude, or by x and y in the terrain's own coordinates.
using Position = std::variant<LatLon, Vec2>;

struct Waypoint {
  Position position;
  std::string label;
  /// How near the rover has to get.
  std::optional<double> arrival_radius_m;
  /// It keeps its place in the list, and the route leaves it out.
  bool is_skipped = false;

  // For the points of a route to check or rehearse. Planning ignores them.
  /// The rover comes to rest here, and so does not round the corner.
  bool must_stop = false;
  /// The rover backs up to this point.
  bool is_reversed = false;
  /// On the way to this point, where the route's file sets one.
  std::optional<double> speed_m_s;
  /// When a logged track was here, from any origin.
  std::optional<double> time_s;

  // For a target.
  /// It is somewhere within this distance, so the rover searches that disc from its centre outward.
  std::optional<double> search_radius_m;
  /// What reaching it is worth, when a time budget cannot hold every target. If unset, 1.
  std::optional<double> value;
  /// The time spent there, in place of the rover's own `wait_s`.
  std::optional<double> wait_s;

  friend bool operator==(const Waypoint&, const Waypoint&) = default;
};

std::string describe(const Position& position);

/// Along the ellipsoid.
double distance_m(LatLon from, LatLon to);
LatLon moved(LatLon from, Vec2 east_north_m);
/// The offset that `moved` takes from one place to the other.
Vec2 east_north_m(LatLon from, LatLon to);

LatLon from_utm(int zone, bool is_south, Vec2 east_north_m);

/// Web Mercator (EPSG:3857), the projection of map tiles.
Vec2 to_web_mercator(LatLon place);
LatLon from_web_mercator(Vec2 point);

}  // namespace cairn
