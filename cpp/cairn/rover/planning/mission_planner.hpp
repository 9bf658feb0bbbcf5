#pragma once

#include <optional>

#include "cairn/rover/planning/leg_costs.hpp"

namespace cairn {

/// What planning on one model keeps for the next plan.
struct KnownLegs {
  LegChain chain;
  PathCosts path_costs;
};

/// Chooses the targets and their order, finds the legs, and makes a route of them. If there is none, it fills in
/// `blockage` and throws. All that it is given by reference must outlive the job.
Job<Route> plan_mission(const MoveGraph& graph, RouteModel& model, KnownLegs& known, std::vector<Waypoint> waypoints,
                        const PlanOptions& options, std::optional<Blockage>& blockage);

}  // namespace cairn
