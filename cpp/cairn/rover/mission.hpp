#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cairn/geo/zone.hpp"
#include "cairn/rover/radio/radio.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/search/visiting_order.hpp"

namespace cairn {

enum class Order : std::uint8_t { given, best };
enum class Model : std::uint8_t { surface, points };

inline constexpr std::size_t max_targets_ordered = 300;
inline constexpr double max_arrival_radius_m = 1000;
inline constexpr double max_search_radius_m = 1000;
/// Nor may a search's radius be more than this many times the rover's `sensor_range_m`.
inline constexpr double max_search_ranges = 100;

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
  /// They may be crossed, for their `cost_factor` and at their `speed_factor`.
  std::vector<Zone> soft_zones;
  std::optional<Radio> radio;
  /// The planner then picks the targets and their order, for the most value in this time, whatever `order` says.
  std::optional<double> time_budget_s;
  /// How much of that had gone when the rover was at `from`.
  double time_used_s = 0;

  [[nodiscard]] bool picks_order() const { return order == Order::best || time_budget_s; }
};

/// Which reach map to draw.
struct ReachOptions {
  enum class By : std::uint8_t { time, cost };

  /// If unset, the mission's `from`, or else its start.
  std::optional<Position> from;
  /// What the contours follow.
  By by = By::time;
  /// Between contours. If unset, a round number that gives up to eight.
  std::optional<double> step;
};

struct Mission {
  /// The start, then the targets.
  std::vector<Waypoint> waypoints;
  Rover rover;
  PlanOptions options;
  /// The reach map that the page and the report show.
  std::optional<ReachOptions> reach;
};

}  // namespace cairn
