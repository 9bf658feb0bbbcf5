#include "cairn/rover/planning/mission_planner.hpp"

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/setting_checks.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/rover/planning/assemble.hpp"
#include "cairn/rover/planning/best_order.hpp"
#include "cairn/rover/planning/budget.hpp"
#include "cairn/rover/planning/explain.hpp"
#include "cairn/rover/planning/progress.hpp"
#include "cairn/rover/vehicle/compass.hpp"

namespace cairn {
namespace {

constexpr double longest_budget_s = 1e7;

/// Gives a route its `budget`, and says what was dropped.
void add_budget(Route& route, const std::vector<Visit>& offered, double time_s, const TimeBudget& choice) {
  Budget& budget = route.budget.emplace(Budget{time_s});
  std::vector<std::string> dropped;
  std::vector<std::string> cut_off;
  std::vector<std::string> unvalued;
  std::size_t targets = 0;
  for (const Visit& visit : offered) {
    if (!visit.is_target) continue;
    ++targets;
    const std::string name = waypoint_name(visit.waypoint, visit.index);
    const double value = visit.waypoint.value.value_or(1);
    if (!visit.waypoint.value) unvalued.push_back(name);
    if (std::ranges::count(route.order, visit.index) > 0) {
      budget.value += value;
    } else {
      budget.dropped.push_back({visit.index, visit.waypoint.label, value});
      (choice.is_cut_off(static_cast<std::size_t>(&visit - offered.data())) ? cut_off : dropped).push_back(name);
    }
  }
  const std::string limit = minutes_and_seconds(time_s);
  if (!cut_off.empty()) {
    route.warnings.push_back(
        fmt::format("The route leaves out {}, to which it found no way. Plan without the budget to learn why.",
                    list_some(cut_off)));
  }
  if (!unvalued.empty() && (unvalued.size() < targets || !dropped.empty()))
    route.warnings.push_back(fmt::format("Targets with no value count as 1: {}.", list_some(unvalued)));
  if (!dropped.empty())
    route.warnings.push_back(fmt::format("To keep within {}, the route leaves out {}.", limit, list_some(dropped)));
  if (route.measures.time_s > time_s) {
    route.warnings.push_back(
        fmt::format("The route takes {}, which is over the {} that is left, just to reach its finish.",
                    minutes_and_seconds(route.measures.time_s), limit));
  }
}

class MissionPlanner {
 public:
  MissionPlanner(const MoveGraph& graph, RouteModel& model, KnownLegs& known, const PlanOptions& options,
                 std::optional<Blockage>& blockage)
      : graph_(graph), model_(model), known_(known), options_(options), blockage_(blockage) {}

  Job<Route> plan(std::vector<Waypoint> waypoints) {
    std::vector<Visit> visits = list_visits(std::move(waypoints), options_, graph_.surface().rover());
    if (model_.keeps_limits()) way_out_ = co_await find_way_out(graph_, visits.front().waypoint, options_.heading_deg);
    co_await place_visits(model_, visits, options_, way_out_);
    if (!options_.picks_order()) co_return co_await drive(visits);

    const auto targets = static_cast<std::size_t>(std::ranges::count(visits, true, &Visit::is_target));
    if (targets > max_targets_ordered) {
      throw Error(ErrorCode::too_large, "The best order is for up to {} targets, and there are {}.",
                  max_targets_ordered, targets);
    }
    co_await plan_searches(model_, visits);
    Route route = co_await (options_.time_budget_s ? plan_in_time(visits) : plan_in_best_order(visits));
    if (targets > most_targets_ordered_exactly && route.order_method == OrderMethod::heuristic) {
      route.warnings.push_back(fmt::format("With more than {} targets the {} from a heuristic, and may not be the {}.",
                                           most_targets_ordered_exactly, route.budget ? "choice comes" : "order comes",
                                           route.budget ? "best" : "cheapest"));
    }
    co_return route;
  }

 private:
  /// An order takes many searches, which would each have a bar of their own.
  template <class Result>
  Job<Result> shown(Job<Result> job, Interval share) const {
    if (!options_.picks_order()) return job;
    return as_stage(std::move(job), options_.time_budget_s ? "Choosing the targets" : "Finding the best order", share);
  }

  Job<Route> plan_in_best_order(std::vector<Visit> visits) {
    const bool is_exact =
        co_await shown(find_best_order(model_, known_.chain, known_.path_costs, visits, options_), {0, 0.75});
    Route route = co_await drive(visits);
    route.order_method = is_exact ? OrderMethod::exact : OrderMethod::heuristic;
    co_return route;
  }

  Job<Route> plan_in_time(std::vector<Visit> visits) {
    require_range("time_budget_s", options_.time_budget_s.value(), {1, longest_budget_s});
    require_range("time_used_s", options_.time_used_s, {0, longest_budget_s});
    for (const Visit& visit : visits) validate_value(visit.waypoint, visit.index);
    const double left_s = std::max(*options_.time_budget_s - options_.time_used_s, 0.0);
    TimeBudget budget(graph_, model_, known_.chain, visits, options_);
    // Where a leg depends on how the rover arrived, the route can take longer than its legs did alone.
    for (double allowed_s = left_s;;) {
      const std::vector<Visit> chosen = co_await shown(budget.choose(allowed_s), {0, 0.75});
      const bool is_bare = chosen.size() == (options_.finish == Finish::anywhere ? 1 : 2);
      const bool has_a_finish = options_.finish == Finish::last || (options_.finish == Finish::start && options_.from);
      if (is_bare && !has_a_finish) {
        throw Error(ErrorCode::no_route,
                    "No target of any value can be reached{} within {}. Allow more time, or plan without a budget to "
                    "see what each takes.",
                    options_.finish == Finish::start ? ", and returned from," : "", minutes_and_seconds(left_s));
      }
      const LegChain::Outcome legs = co_await find_legs(chosen);
      if (const auto* failure = std::get_if<LegChain::Failure>(&legs);
          failure != nullptr && !is_bare && budget.rule_out(failure->leg))
        continue;
      Route route = co_await drive(chosen);
      const double over_s = route.measures.time_s - left_s;
      if (over_s > 1e-6 && !is_bare) {
        allowed_s -= std::max(over_s, 0.01 * left_s);
        continue;
      }
      route.order_method = budget.is_exact() && allowed_s == left_s ? OrderMethod::exact : OrderMethod::heuristic;
      add_budget(route, visits, left_s, budget);
      co_return route;
    }
  }

  [[nodiscard]] std::optional<Approach> start_of(const std::vector<Visit>& visits) const {
    return approach_at(graph_.surface().site().frame, visits.front().anchor.point, options_.heading_deg);
  }

  Job<LegChain::Outcome> find_legs(const std::vector<Visit>& visits) {
    return shown(known_.chain.find(model_, visits, start_of(visits), graph_.surface().cell_m()), {0.75, 0.95});
  }

  Job<Route> drive(const std::vector<Visit>& visits) {
    const LegChain::Outcome outcome = co_await find_legs(visits);
    if (const auto* failure = std::get_if<LegChain::Failure>(&outcome)) throw co_await refusal(visits, *failure);
    const auto& paths = std::get<std::vector<LegPath>>(outcome);

    Route route = co_await shown(assemble_route(graph_, visits, paths, start_of(visits)), {0.95, 1});
    const std::vector<std::string> warnings = visit_warnings(model_, visits, route);
    route.warnings.insert(route.warnings.begin(), warnings.begin(), warnings.end());
    if (way_out_) excuse_way_out(route);
    model_.annotate(route, paths);
    co_return route;
  }

  /// The way out has a warning in place of its violations. It was planned against every other zone.
  void excuse_way_out(Route& route) const {
    Escape& escape = route.escape.value();
    escape.zones = way_out_->zones;
    std::erase_if(route.violations, [&](const Violation& violation) {
      const bool is_of_zone =
          violation.hazard == Hazard::margin || std::ranges::count(escape.zones, violation.zone) > 0;
      return is_of_zone && violation.along_m.low <= escape.length_m;
    });
    route.warnings.insert(route.warnings.begin(),
                          way_out_warning(*way_out_, graph_.surface().keepout(), escape.length_m));
  }

  Job<DetailedError> refusal(const std::vector<Visit>& visits, const LegChain::Failure& failure) {
    const Visit& from = visits[failure.leg];
    const Visit& to = visits[failure.leg + 1];
    Blockage found = co_await model_.blockage_of(failure.request, failure.impasse);
    const std::string cause = co_await model_.cause_of(failure.request, failure.impasse, found);
    found.from = from.index;
    found.to = to.index;
    blockage_ = std::move(found);
    std::string summary =
        fmt::format("There is no route for leg {}, from {} to {}: {}", failure.leg + 1,
                    waypoint_name(from.waypoint, from.index), waypoint_name(to.waypoint, to.index), cause);
    if (way_out_ && failure.leg == 0) {
      const double out_m = length_m(way_out_->drive.vertices, graph_.surface().cell_m());
      summary += " " + way_out_warning(*way_out_, graph_.surface().keepout(), out_m);
    }
    co_return DetailedError(Error(ErrorCode::no_route, "{} {}", summary, describe(*blockage_)).at_leg(failure.leg),
                            {.summary = summary});
  }

  const MoveGraph& graph_;
  RouteModel& model_;
  KnownLegs& known_;
  const PlanOptions& options_;
  std::optional<Blockage>& blockage_;
  std::optional<WayOut> way_out_;
};

}  // namespace

Job<Route> plan_mission(const MoveGraph& graph, RouteModel& model, KnownLegs& known, std::vector<Waypoint> waypoints,
                        const PlanOptions& options, std::optional<Blockage>& blockage) {
  MissionPlanner planner(graph, model, known, options, blockage);
  co_return co_await planner.plan(std::move(waypoints));
}

}  // namespace cairn
