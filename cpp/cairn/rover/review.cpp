#include "cairn/rover/review.hpp"

namespace cairn {

Job<> set_mission(Planner& planner, Mission mission) {
  co_await planner.set_rover(mission.rover);
  co_await planner.set_zones(mission.options.zones);
  co_await planner.prepare(std::move(mission.options));
}

Mission limits_of(const Route& route) {
  return {.rover = route.rover,
          .options = {.zones = route.zones, .soft_zones = route.soft_zones, .radio = route.radio}};
}

Job<Comparison> review_track(Planner& planner, const DriveLog& log, const Route* route) {
  if (route == nullptr && !log.mission) {
    throw Error(ErrorCode::bad_usage, "A track needs a route to be compared with, or a mission of its own.");
  }
  co_await set_mission(planner, route != nullptr ? limits_of(*route) : log.mission.value());
  if (route != nullptr) co_return co_await compare_track(planner.graph(), *route, log);
  Route planned = co_await planner.plan(log.mission->waypoints, log.mission->options);
  co_return co_await compare_track(planner.graph(), std::move(planned), log);
}

Job<ReportExtras> find_report_extras(Planner& planner, const Mission& mission, const Route& route,
                                     const DriveLog* log) {
  ReportExtras extras;
  try {
    if (log != nullptr) extras.comparison = co_await review_track(planner, *log, log->mission ? nullptr : &route);
  } catch (const Error& error) {
    extras.warnings.push_back(fmt::format("The report leaves out the driven track. {}", error.what()));
  }
  co_await set_mission(planner, mission);
  try {
    if (mission.reach) extras.reach = co_await find_reach(planner.graph(), mission);
  } catch (const Error& error) {
    extras.warnings.push_back(fmt::format("The report leaves out the reach map. {}", error.what()));
  }
  co_return extras;
}

}  // namespace cairn
