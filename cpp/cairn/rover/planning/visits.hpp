#pragma once

#include <memory>
#include <vector>

#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/escape.hpp"
#include "cairn/rover/planning/route_model.hpp"

namespace cairn {

/// A waypoint as one plan meets it.
struct Visit {
  Waypoint waypoint;
  /// Into the mission's waypoints.
  std::size_t index = 0;
  Anchor anchor;
  /// It is neither the start nor the return to that.
  bool is_target = false;
  /// For the start, any way out of a zone. For a target, its search as planned for any arrival, once an order needs it.
  std::shared_ptr<const Excursion> excursion;

  [[nodiscard]] bool is_searched() const { return is_target && waypoint.search_radius_m > 0.0; }
  [[nodiscard]] double wait_s(const Rover& rover) const {
    return is_target ? waypoint.wait_s.value_or(rover.wait_s) : 0;
  }
  /// Where the next leg begins.
  [[nodiscard]] const Anchor& departure() const { return excursion ? excursion->end : anchor; }
};

/// In the order given, without those skipped, and with the start again for a return. They have no anchors yet.
std::vector<Visit> list_visits(std::vector<Waypoint> waypoints, const PlanOptions& options, const Rover& rover);

/// Gives each its anchor. The first takes its own from `way_out`, if there is one.
Job<> place_visits(const RouteModel& model, std::vector<Visit>& visits, const PlanOptions& options,
                   const std::optional<WayOut>& way_out);

/// Gives each searched target its `excursion`.
Job<> plan_searches(RouteModel& model, std::vector<Visit>& visits);

/// The leg from a visit at which the rover stands as `start` says, or else at any heading.
LegRequest first_request(const Visit& from, const Anchor& to, std::optional<Approach> start);

/// Whether each leg is the same whichever comes before it.
bool are_legs_independent(const std::vector<Visit>& visits, const PlanOptions& options);

/// One for each waypoint that had to be moved, and for each search that leaves much ground out.
std::vector<std::string> visit_warnings(const RouteModel& model, const std::vector<Visit>& visits, const Route& route);

}  // namespace cairn
