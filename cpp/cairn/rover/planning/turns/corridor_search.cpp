#include "cairn/rover/planning/turns/corridor_search.hpp"

namespace cairn {

CorridorSearch::CorridorSearch(const CostToGo& guide, const LegRequest& request)
    : guide_(guide),
      ground_(guide.graph.surface()),
      request_(request),
      states_({request.from.point, request.approach}) {}

double CorridorSearch::slope_cost_of(const Motion& run) const {
  return graph().drive_cost(run.start.point, run.end.point);
}

double CorridorSearch::margin_cost_of(const Motion& run) const {
  const MarginCost& cost = graph().margin_cost();
  if (cost.is_free()) return ground_.allows(run) ? 0 : HUGE_VAL;
  const std::size_t grade = cost.grade_of(ground_.margin(run, cost.least_margin_m(0)).width_m);
  if (grade >= MarginCost::grade_count - 1 && !ground_.allows(run)) return HUGE_VAL;
  return run.length_m(graph().surface().cell_m()) * MarginCost::per_m[std::min(grade, MarginCost::grade_count - 1)] *
         graph().ground_cost().factor_along(run.start.point, run.end.point);
}

double CorridorSearch::cost_of(const Motion& run) const { return margin_cost_of(run) + slope_cost_of(run); }

double CorridorSearch::cost_to_go(Cell cell) {
  const double cost = guide_.from(cell);
  if (std::isinf(cost) && graph().headings_in(cell) != 0 && guide_.may_widen_to(cell)) is_corridor_too_narrow_ = true;
  return cost;
}

bool CorridorSearch::is_within_bound(double cost) {
  if (std::isfinite(cost) && cost > guide_.bound) is_corridor_too_narrow_ = true;
  return cost <= guide_.bound;
}

void CorridorSearch::arrive(const Motion& run, double cost) {
  if (std::isinf(cost) || request_.barred.contains(run.end.heading)) return;
  states_.offer(~Key{0}, {.point = run.end.point, .approach = run.approach(), .is_goal = true}, cost, 0);
}

std::size_t CorridorSearch::count_stall(const Label& label) {
  const double to_go = guide_.from(cell_at(label.state.point));
  stalled_ = to_go < least_to_go_ ? 0 : stalled_ + 1;
  least_to_go_ = std::min(least_to_go_, to_go);
  return stalled_;
}

Progress CorridorSearch::progress() const {
  const double whole = guide_.tree.cost_to(guide_.start);
  return {"Fitting the turns", least_to_go_ < whole ? 1 - least_to_go_ / whole : 0};
}

LegPath CorridorSearch::path(double cost) const {
  LegPath found{.cost = cost};
  for (const State& state : states_.path())
    found.vertices.push_back({state.point, state.approach && state.approach->is_reversed});
  return found;
}

Impasse CorridorSearch::impasse(Impasse::Cause cause) const {
  Impasse found{cause};
  for (const Label& label : states_.labels()) found.cells.push_back(cell_at(label.state.point));
  return found;
}

}  // namespace cairn
