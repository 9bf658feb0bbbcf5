#include "cairn/rover/planning/budget.hpp"

#include "cairn/rover/planning/assemble.hpp"
#include "cairn/rover/planning/leg_costs.hpp"
#include "cairn/rover/vehicle/compass.hpp"
#include "cairn/search/selection.hpp"

namespace cairn {

TimeBudget::TimeBudget(const MoveGraph& graph, RouteModel& model, LegChain& legs, const std::vector<Visit>& visits,
                       const PlanOptions& options)
    : graph_(graph), model_(model), legs_(legs), visits_(visits), options_(options) {
  const std::size_t count = visits.size() - (options.finish == Finish::start ? 1 : 0);
  const Rover& rover = graph.surface().rover();
  const Vec2 cell_m = graph.surface().cell_m();
  least_times_s_ = Grid<double>({static_cast<int>(count), static_cast<int>(count)});
  is_timed_ = Grid<std::uint8_t>(least_times_s_.size());
  for (std::size_t to = 0; to < count; ++to) {
    const Visit& visit = arrival(to);
    values_.push_back(visits[to].waypoint.value.value_or(1));
    const double search_m = visit.excursion ? length_m(visit.excursion->vertices, cell_m) : 0;
    for (std::size_t from = 0; from < count; ++from) {
      const double straight_m = norm((visit.anchor.point - visits[from].departure().point) * cell_m);
      least_times_s_[leg_of(from, to)] = (straight_m + search_m) / graph.pace().top_speed_m_s() + visit.wait_s(rover);
    }
  }
  times_s_ = least_times_s_;
}

bool TimeBudget::are_few() const {
  return values_.size() - (options_.finish == Finish::last ? 2 : 1) <= most_targets_ordered_exactly;
}

bool TimeBudget::is_exact() const { return are_few() && are_legs_independent(visits_, options_); }

bool TimeBudget::is_cut_off(std::size_t visit) const {
  bool was_tried = false;
  for (std::size_t from = 0; from < values_.size(); ++from) {
    const Cell leg = leg_of(from, visit);
    if (is_timed_[leg] != 0 && std::isfinite(times_s_[leg])) return false;
    was_tried = was_tried || is_timed_[leg] != 0;
  }
  return was_tried;
}

double TimeBudget::total_s(const Places& order) const {
  double sum_s = 0;
  for (std::size_t next = 1; next < order.size(); ++next) sum_s += times_s_[leg_of(order[next - 1], order[next])];
  return sum_s;
}

Grid<double> TimeBudget::likely_times_s() const {
  double least_s = 0;
  double real_s = 0;
  for (std::size_t leg = 0; leg < times_s_.values().size(); ++leg) {
    if (is_timed_.values()[leg] == 0 || std::isinf(times_s_.values()[leg])) continue;
    least_s += least_times_s_.values()[leg];
    real_s += times_s_.values()[leg];
  }
  Grid<double> likely_s = times_s_;
  for (std::size_t leg = 0; leg < times_s_.values().size() && least_s > 0; ++leg) {
    if (is_timed_.values()[leg] == 0) likely_s.values()[leg] *= real_s / least_s;
  }
  return likely_s;
}

Job<bool> TimeBudget::time_legs(Places order) {
  bool is_new = false;
  for (std::size_t next = 1; next < order.size(); ++next) {
    const Cell leg = leg_of(order[next - 1], order[next]);
    if (std::exchange(is_timed_[leg], 1) != 0) continue;
    is_new = true;
    std::vector<Visit> ends{visits_[order[next - 1]], arrival(order[next])};
    const bool is_first = next == 1;
    // A target's own search belongs to the leg that led there.
    if (!is_first) ends.front() = {.anchor = ends.front().departure(), .is_target = true};
    const std::optional<Approach> start =
        is_first ? approach_at(graph_.surface().site().frame, ends.front().anchor.point, options_.heading_deg)
                 : std::nullopt;
    const LegOutcome outcome = co_await legs_.find_leg(model_, first_request(ends.front(), ends.back().anchor, start));
    times_s_[leg] = HUGE_VAL;
    if (const auto* path = std::get_if<LegPath>(&outcome)) {
      const std::vector<LegPath> paths{{.vertices = path->vertices, .search = ends.back().excursion}};
      times_s_[leg] = (co_await assemble_route(graph_, ends, paths, start)).measures.time_s;
    }
  }
  co_return is_new;
}

// Drops whichever target is worth least for the time that its two legs take.
Job<TimeBudget::Places> TimeBudget::trimmed_to(Places order, double time_s) {
  const std::size_t fixed = options_.finish == Finish::anywhere ? 1 : 2;
  while (total_s(order) > time_s && order.size() > fixed) {
    std::pair<double, std::size_t> worst{HUGE_VAL, 1};
    for (std::size_t at = 1; at + fixed <= order.size(); ++at) {
      const double onward_s = at + 1 < order.size() ? times_s_[leg_of(order[at], order[at + 1])] : 0;
      const double in_s = times_s_[leg_of(order[at - 1], order[at])];
      worst = std::min(worst, {std::isinf(in_s) ? -1 : values_[order[at]] / (in_s + onward_s + 1e-9), at});
    }
    order.erase(order.begin() + static_cast<std::ptrdiff_t>(worst.second));
    co_await time_legs(order);
  }
  co_return order;
}

Job<std::vector<Visit>> TimeBudget::choose(double time_s) {
  constexpr int most_rounds_for_many = 8;
  const auto worth_of = [&](const Places& order) {
    double value = 0;
    for (const std::size_t place : order) value += values_[place];
    return std::pair(value, -total_s(order));
  };
  Places best;
  for (int round = 0; are_few() || round < most_rounds_for_many; ++round) {
    Places order = best_selection(are_few() ? times_s_ : likely_times_s(), values_, options_.finish, time_s);
    const bool has_learnt = co_await time_legs(order);
    if (!are_few()) order = co_await trimmed_to(std::move(order), time_s);
    if (are_few() || best.empty() || worth_of(order) > worth_of(best)) best = std::move(order);
    if (!has_learnt) break;
    co_yield Progress{"Choosing the targets", (round + 1.0) / (round + 5.0)};
  }
  std::vector<Visit> chosen{visits_.front()};
  for (const std::size_t place : std::span(best).subspan(1)) chosen.push_back(arrival(place));
  chosen_ = std::move(best);
  co_return chosen;
}

bool TimeBudget::rule_out(std::size_t leg) {
  return std::isfinite(std::exchange(times_s_[leg_of(chosen_.at(leg), chosen_.at(leg + 1))], HUGE_VAL));
}

}  // namespace cairn
