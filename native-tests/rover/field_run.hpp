#pragma once

#include "cairn/rover/vehicle/segment.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

// What the tests of a field run share. Their sites are in a local frame, in metres.
namespace cairn::test {

inline Site flat_site(int cols, int rows) {
  return dem({cols, rows}, [](Vec2) { return 0; });
}

inline Zone rectangle(Vec2 low, Vec2 high, std::string name = "") {
  return {std::move(name), {{low, Vec2{high.x, low.y}, high, Vec2{low.x, high.y}}}};
}

inline Zone soft(Zone zone, std::optional<double> cost_factor, std::optional<double> speed_factor = {}) {
  zone.cost_factor = cost_factor;
  zone.speed_factor = speed_factor;
  return zone;
}

inline Route route_on(const Site& site, std::vector<Waypoint> waypoints, const PlanOptions& options = {},
                      const Rover& rover = {}) {
  return planner_for(site, rover).plan(std::move(waypoints), options).finish();
}

inline Vec2 xy_of(const Route& route, std::size_t point) { return std::get<Vec2>(route.points.at(point).position); }

/// By walking along the route a centimetre at a time.
inline double length_in(const Route& route, const Box& box) {
  double length_m = 0;
  for (std::size_t point = 1; point < route.points.size(); ++point) {
    const Vec2 from = xy_of(route, point - 1);
    const Vec2 to = xy_of(route, point);
    const int steps = static_cast<int>(100 * norm(to - from)) + 1;
    for (int step = 0; step < steps; ++step)
      length_m += box.contains(lerp(from, to, (step + 0.5) / steps)) ? norm(to - from) / steps : 0;
  }
  return length_m;
}

}  // namespace cairn::test
