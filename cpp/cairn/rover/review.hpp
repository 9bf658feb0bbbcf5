#pragma once

#include <optional>

#include "cairn/rover/compare.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/planner.hpp"
#include "cairn/rover/reach.hpp"

// Work on a mission and its route that needs the planner set up for it first.
namespace cairn {

/// Gives the planner the mission's rover, and its zones and costs in place of any others.
Job<> set_mission(Planner& planner, Mission mission);

/// The rover, the zones and the radio that a route was planned or checked for.
Mission limits_of(const Route& route);

/// Compares a track with a route, or if that is null, with the route of the track's own mission. It changes the
/// planner's mission. All must outlive the job.
Job<Comparison> review_track(Planner& planner, const DriveLog& log, const Route* route);

/// What a report shows besides its route.
struct ReportExtras {
  std::optional<Reach> reach;
  std::optional<Comparison> comparison;
  /// Why either is missing, though it was asked for.
  std::vector<std::string> warnings;
};

/// `log` may be null. It leaves the planner with the mission. All must outlive the job.
Job<ReportExtras> find_report_extras(Planner& planner, const Mission& mission, const Route& route, const DriveLog* log);

}  // namespace cairn
