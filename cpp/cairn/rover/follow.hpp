#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cairn/geo/nmea.hpp"
#include "cairn/rover/driven/route_matcher.hpp"

namespace cairn {

/// How far the rover has come along a route, by its latest fix.
struct Headway {
  /// Whether the fix is within the margin. It is in doubt if its own error could take it outside.
  enum class Standing : std::uint8_t { inside, doubtful, outside };
  struct NarrowAhead {
    /// Zero inside it.
    double ahead_m = 0;
    double length_m = 0;
    double margin_m = 0;
  };

  /// Along the route, of the place that the fix is matched to.
  double distance_m = 0;
  double cross_track_m = 0;
  /// The route's margin there.
  double margin_m = 0;
  Standing standing = Standing::inside;
  std::optional<NarrowAhead> narrow;
  double length_left_m = 0;
  double time_left_s = 0;
  /// Since the rover set off.
  double elapsed_s = 0;
  /// The waypoints that it has been to, and has finished searching.
  std::vector<std::size_t> reached;
  /// The waypoint that it is driving to, or searching.
  std::optional<std::size_t> next;
};

/// Follows a rover along a route, fix by fix. It needs no site.
class RouteFollower {
 public:
  /// Throws `bad_crs` for a route that is not on Earth.
  explicit RouteFollower(const Route& route);
  RouteFollower(const RouteFollower&) = delete;
  RouteFollower& operator=(const RouteFollower&) = delete;

  /// Throws `bad_waypoints` for a position that is not a latitude and longitude.
  Headway add(const Fix& fix);

 private:
  enum class Stage : std::uint8_t { ahead, met, reached };

  /// What the fixes so far have shown.
  struct Record {
    /// By stop.
    std::vector<Stage> stages;
    std::optional<double> set_off_s;
    Vec2 fix_m;
    double time_s = 0;
  };

  [[nodiscard]] Vec2 flat_m(const Position& position) const;
  void forget_stray_fixes(Vec2 fix_m, double time_s);
  void note_targets(Vec2 fix_m, Headway& headway);

  LatLon origin_;
  FlatRoute route_;
  RouteMatcher matcher_;
  std::optional<Vec2> first_fix_m_;
  Record record_;
  std::optional<Record> before_jump_;
};

}  // namespace cairn
