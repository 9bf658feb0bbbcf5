#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// The way out for a rover that stands in no-go zones.
struct WayOut {
  std::vector<std::size_t> zones;
  /// Where it stands.
  Anchor start;
  Excursion drive;
};

/// The shortest way to clear ground that keeps every other limit, and its margin where it can. Nothing if the rover is
/// in no zone. Throws `undrivable_waypoint` if there is no such way.
Job<std::optional<WayOut>> find_way_out(const MoveGraph& graph, Waypoint rover_at, std::optional<double> heading_deg);

/// `The rover is in no-go zone 2 ("Wash")`, and what is done about it.
std::string way_out_warning(const WayOut& way, const Keepout& keepout, double length_m);

}  // namespace cairn
