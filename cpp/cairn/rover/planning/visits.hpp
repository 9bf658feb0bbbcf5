#pragma once

#include <vector>

#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/route_model.hpp"

namespace cairn {

/// A waypoint as one plan meets it.
struct Visit {
  Waypoint waypoint;
  /// Into the mission's waypoints.
  std::size_t index = 0;
  Anchor anchor;
};

/// In the order given, without those skipped, and with the start again for a return.
Job<std::vector<Visit>> visits_for(const RouteModel& model, std::vector<Waypoint> waypoints,
                                   const PlanOptions& options);

/// One for each waypoint that had to be moved.
std::vector<std::string> snap_warnings(const RouteModel& model, const std::vector<Visit>& visits);

}  // namespace cairn
