#include "cairn/rover/planning/visits.hpp"

#include "cairn/rover/planning/explain.hpp"

namespace cairn {

Job<std::vector<Visit>> visits_for(const RouteModel& model, std::vector<Waypoint> waypoints,
                                   const PlanOptions& options) {
  std::vector<Visit> visits;
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    validate(waypoints[index], index);
    // The present position takes the start's place, and must not take a target's.
    if (!waypoints[index].is_skipped || (index == 0 && options.from)) visits.push_back({waypoints[index], index});
  }
  if (!visits.empty() && options.finish == Finish::start && (visits.size() > 1 || options.from)) {
    visits.push_back(visits.front());
  }
  if (visits.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A route needs a start and at least one target; waypoints given: {}{}.",
                waypoints.size(), visits.size() < waypoints.size() ? ", counting those skipped" : "");
  }
  if (options.from) visits.front().waypoint = {*options.from, "Present position"};
  const bool is_last_fixed = options.order == Order::given || options.finish != Finish::anywhere || visits.size() == 2;
  co_await for_each_index("Placing waypoints", static_cast<int>(visits.size()), [&](int number) {
    Visit& visit = visits[static_cast<std::size_t>(number)];
    const bool is_end = number == 0 || (is_last_fixed && &visit == &visits.back());
    visit.anchor = model.anchor_for(visit.waypoint, visit.index, !is_end);
  });
  co_return visits;
}

std::vector<std::string> snap_warnings(const RouteModel& model, const std::vector<Visit>& visits) {
  std::vector<std::string> warnings;
  for (const auto& [waypoint, index, anchor] : visits) {
    const std::optional<std::string_view> target = model.snap_target(waypoint, anchor);
    if (!target) continue;
    const std::string warning = fmt::format("The route meets {} at a point {:.1f} m away, snapped to the nearest {}.",
                                            waypoint_name(waypoint, index), anchor.snap_m, *target);
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  return warnings;
}

}  // namespace cairn
