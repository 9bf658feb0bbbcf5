#pragma once

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg_chain.hpp"

namespace cairn {

/// Chooses among a mission's targets by the time that their legs take. A leg is planned and timed only once a choice
/// uses it, and until then counts as a straight line at top speed. So a choice whose legs are all timed is the best.
class TimeBudget {
 public:
  /// The targets' visits have their searches. All four must outlive this.
  TimeBudget(const MoveGraph& graph, RouteModel& model, LegChain& legs, const std::vector<Visit>& visits,
             const PlanOptions& options);

  /// The visits that are worth most in this time, in the order to drive them. The finish is among them even if it does
  /// not fit.
  Job<std::vector<Visit>> choose(double time_s);
  /// Rules out a leg of the last choice, which could not be driven from the heading at which the rover came to it.
  /// Returns whether that is news.
  bool rule_out(std::size_t leg);
  /// Whether no other choice can be better.
  [[nodiscard]] bool is_exact() const;
  /// Whether legs to a visit were tried, and none had a route.
  [[nodiscard]] bool is_cut_off(std::size_t visit) const;

 private:
  using Places = std::vector<std::size_t>;

  [[nodiscard]] bool are_few() const;
  [[nodiscard]] const Visit& arrival(std::size_t place) const { return place == 0 ? visits_.back() : visits_[place]; }
  [[nodiscard]] double total_s(const Places& order) const;
  /// With the legs that are not yet timed made as much slower as the others proved to be.
  [[nodiscard]] Grid<double> likely_times_s() const;
  /// Returns whether any was new.
  Job<bool> time_legs(Places order);
  Job<Places> trimmed_to(Places order, double time_s);

  const MoveGraph& graph_;
  RouteModel& model_;
  LegChain& legs_;
  const std::vector<Visit>& visits_;
  const PlanOptions& options_;
  std::vector<double> values_;
  Places chosen_;
  /// `[{to, from}]`, where a return goes to place 0. Each includes the stay at its end.
  Grid<double> least_times_s_;
  Grid<double> times_s_;
  Grid<std::uint8_t> is_timed_;
};

}  // namespace cairn
