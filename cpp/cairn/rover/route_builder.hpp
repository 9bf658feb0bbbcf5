#pragma once

#include <span>
#include <vector>

#include "cairn/rover/route.hpp"
#include "cairn/rover/snap.hpp"

namespace cairn {

/// Checks and measures a route as its legs are added, trusting nothing that the search or the thinning concluded.
class RouteBuilder {
 public:
  RouteBuilder(const Surface& surface, const Waypoint& start, const Anchor& anchor);

  /// `corners` run from the last stop to this one.
  void add_leg(std::span<const Vec2> corners, double cost, const Waypoint& end, const Anchor& anchor);
  Route finish() &&;

 private:
  void add_stop(const Waypoint& waypoint, const Anchor& anchor);
  void drive_to(Vec2 corner, Measures& leg);
  void add_point(Vec2 corner);

  const Surface& surface_;
  std::vector<Vec2> corners_;
  Route route_;
};

}  // namespace cairn
