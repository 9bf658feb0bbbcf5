#include "cairn/rover/planning/visits.hpp"

#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/progress.hpp"

namespace cairn {
namespace {

std::optional<std::string> search_warning(const Visit& visit, const Stop& stop) {
  constexpr double usual_share = 0.95;
  const std::string name = waypoint_name(visit.waypoint, visit.index);
  if (!(visit.waypoint.search_radius_m > 0.0)) return std::nullopt;
  if (!visit.is_target)
    return fmt::format("Only targets are searched, so the search_radius_m of {} was ignored.", name);
  if (!stop.search) return "The points model plans no searches, so the route goes only to the centre of each.";
  if (stop.search->covered_share >= usual_share) return std::nullopt;
  return fmt::format(
      "The search at {} covers only {:.0f}% of its disc. No way was found to within sensor_range_m of the rest "
      "that keeps the margin.",
      name, std::floor(100 * stop.search->covered_share));
}

}  // namespace

std::vector<Visit> list_visits(std::vector<Waypoint> waypoints, const PlanOptions& options, const Rover& rover) {
  std::vector<Visit> visits;
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    validate(waypoints[index], index, rover);
    // The present position takes the start's place, and must not take a target's.
    if (!waypoints[index].is_skipped || (index == 0 && options.from))
      visits.push_back({.waypoint = waypoints[index], .index = index, .is_target = !visits.empty()});
  }
  if (!visits.empty() && options.finish == Finish::start && (visits.size() > 1 || options.from)) {
    visits.push_back(visits.front());
  }
  if (visits.size() < 2) {
    throw Error(ErrorCode::bad_waypoints, "A route needs a start and at least one target; waypoints given: {}{}.",
                waypoints.size(), visits.size() < waypoints.size() ? ", counting those skipped" : "");
  }
  if (options.from) visits.front().waypoint = {*options.from, "Present position"};
  return visits;
}

Job<> place_visits(const RouteModel& model, std::vector<Visit>& visits, const PlanOptions& options,
                   const std::optional<WayOut>& way_out) {
  const bool is_last_fixed = !options.picks_order() || options.finish != Finish::anywhere || visits.size() == 2;
  co_await for_each_index("Placing waypoints", static_cast<int>(visits.size()), [&](int number) {
    Visit& visit = visits[static_cast<std::size_t>(number)];
    const bool is_end = number == 0 || (is_last_fixed && &visit == &visits.back() && !visit.is_searched());
    if (number == 0 && way_out) {
      visit.anchor = way_out->start;
      visit.excursion = std::make_shared<Excursion>(way_out->drive);
    } else {
      visit.anchor = model.anchor_for(visit.waypoint, visit.index, !is_end);
    }
  });
}

Job<> plan_searches(RouteModel& model, std::vector<Visit>& visits) {
  for (std::size_t number = 0; number < visits.size(); ++number) {
    Visit& visit = visits[number];
    if (!visit.is_searched()) continue;
    visit.excursion = co_await as_part(model.find_search(visit.waypoint, visit.anchor, std::nullopt),
                                       share_of(number, visits.size()));
  }
}

LegRequest first_request(const Visit& from, const Anchor& to, std::optional<Approach> start) {
  const std::optional<Approach> approach = from.excursion ? from.excursion->approach : start;
  return {from.departure(), to, from.departure().can_turn ? std::nullopt : approach};
}

bool are_legs_independent(const std::vector<Visit>& visits, const PlanOptions& options) {
  return std::ranges::all_of(visits, [&](const Visit& visit) {
    if (&visit == &visits.front()) return visit.departure().can_turn || (!options.heading_deg && !visit.excursion);
    const bool is_finish = &visit == &visits.back() && options.finish != Finish::anywhere && !visit.is_searched();
    return is_finish || (visit.anchor.can_turn && visit.departure().can_turn);
  });
}

std::vector<std::string> visit_warnings(const RouteModel& model, const std::vector<Visit>& visits, const Route& route) {
  std::vector<std::string> warnings;
  const auto add = [&](const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  };
  for (std::size_t number = 0; number < visits.size(); ++number) {
    const Visit& visit = visits[number];
    const bool is_led_out = number == 0 && visit.excursion;
    if (const auto target = is_led_out ? std::nullopt : model.snap_target(visit.waypoint, visit.anchor)) {
      add(fmt::format("The route meets {} at a point {:.1f} m away, snapped to the nearest {}.",
                      waypoint_name(visit.waypoint, visit.index), visit.anchor.snap_m, *target));
    }
    if (const std::optional<std::string> warning = search_warning(visit, route.stops[number])) add(*warning);
  }
  return warnings;
}

}  // namespace cairn
