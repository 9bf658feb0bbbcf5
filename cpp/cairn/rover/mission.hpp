#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cairn/geo/zone.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/search/visiting_order.hpp"

namespace cairn {

enum class Order : std::uint8_t { given, best };
enum class Model : std::uint8_t { surface, points };

inline constexpr std::size_t max_targets_ordered = 300;
inline constexpr double max_arrival_radius_m = 1000;

struct PlanOptions {
  /// For this plan, besides any given to `Planner::set_zones`.
  std::vector<Zone> zones;
  Order order = Order::given;
  Finish finish = Finish::anywhere;
  /// If unset, `surface` is used, or `points` for terrain that came as a graph.
  std::optional<Model> model;
  /// Where the rover is now. The route leaves from here in place of the start, but still returns to the start.
  std::optional<Position> from;
  /// The way that the rover faces as it sets off, clockwise from true north. Without it, along the route.
  std::optional<double> heading_deg;
};

struct Mission {
  /// The start, then the targets.
  std::vector<Waypoint> waypoints;
  Rover rover;
  PlanOptions options;
};

}  // namespace cairn
