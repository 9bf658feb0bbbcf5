#include "cairn/rover/planning/best_order.hpp"

#include "cairn/base/error.hpp"

namespace cairn {
namespace {

/// The costs of the legs between places: the start, then the targets.
class LegCosts {
 public:
  // A return is the last visit already. It takes the start's column, since nothing else goes there.
  LegCosts(const std::vector<Visit>& visits, Finish finish)
      : visits_(visits), finish_(finish), count_(static_cast<int>(visits.size()) - (finish == Finish::start ? 1 : 0)) {}

  [[nodiscard]] std::size_t target_count() const { return static_cast<std::size_t>(count_ - 1); }
  [[nodiscard]] const Visit& arrival(std::size_t place) const { return place == 0 ? visits_.back() : visits_[place]; }
  [[nodiscard]] std::vector<std::size_t> cheapest_order() const { return visiting_order(costs_, finish_); }

  /// Estimates every leg's cost with one search tree from each place, ignoring turns.
  Job<> estimate(RouteModel& model) {
    costs_ = Grid<double>({count_, count_});
    is_true_ = Grid<std::uint8_t>(costs_.size());
    for (int from = 0; from < count_ - (finish_ == Finish::last ? 1 : 0); ++from) {
      const Anchor start = visits_[static_cast<std::size_t>(from)].anchor;
      PathSearch& search = model.begin_tree(start.node);
      for (int to = finish_ == Finish::start ? 0 : 1; to < count_; ++to) {
        const Anchor end = arrival(static_cast<std::size_t>(to)).anchor;
        // The search's own progress would start again for every pair.
        Job<> growing = model.grow_to(search, end.node);
        while (!growing.step({})) co_yield Progress{"Comparing orders", (from + 1.0 * to / count_) / count_};
        growing.finish();
        if (start.point == end.point) continue;
        costs_[{to, from}] =
            search.is_settled(end.node) ? start.cost_out + search.cost_to(end.node) + end.cost_in : HUGE_VAL;
      }
    }
  }

  /// Plans each leg of an order. Returns whether turning limits made any leg cost more than its estimate.
  Job<bool> correct(RouteModel& model, LegChain& legs, std::vector<std::size_t> order) {
    bool has_changed = false;
    for (std::size_t leg = 1; leg < order.size(); ++leg) {
      const Cell entry{static_cast<int>(order[leg]), static_cast<int>(order[leg - 1])};
      if (std::isinf(costs_[entry]) || std::exchange(is_true_[entry], 1) != 0) continue;
      const LegOutcome outcome =
          co_await legs.find_leg(model, {visits_[order[leg - 1]].anchor, arrival(order[leg]).anchor});
      const auto* path = std::get_if<LegPath>(&outcome);
      const double cost = path != nullptr ? path->cost : HUGE_VAL;
      if (cost <= costs_[entry] * (1 + 1e-9)) continue;
      costs_[entry] = cost;
      has_changed = true;
    }
    co_return has_changed;
  }

 private:
  const std::vector<Visit>& visits_;
  Finish finish_;
  int count_;
  Grid<double> costs_;
  Grid<std::uint8_t> is_true_;
};

}  // namespace

Job<bool> find_best_order(RouteModel& model, LegChain& legs, std::vector<Visit>& visits, const PlanOptions& options) {
  LegCosts costs(visits, options.finish);
  if (costs.target_count() <= 1) co_return model.is_exact();
  if (costs.target_count() > max_targets_ordered) {
    throw Error(ErrorCode::too_large, "The best order is for up to {} targets, and there are {}.", max_targets_ordered,
                costs.target_count());
  }
  const auto is_free = [&](const Visit& visit) {
    if (&visit == &visits.front()) return visit.anchor.can_turn || !options.heading_deg;
    return visit.anchor.can_turn || (&visit == &visits.back() && options.finish != Finish::anywhere);
  };
  const bool is_exact =
      model.is_exact() && costs.target_count() <= most_targets_ordered_exactly && std::ranges::all_of(visits, is_free);

  co_await costs.estimate(model);
  std::vector<std::size_t> order = costs.cheapest_order();
  // No estimate is too high, so an order that is still the cheapest with its legs' true costs is the best of all.
  while (is_exact && co_await costs.correct(model, legs, order)) order = costs.cheapest_order();

  std::vector<Visit> ordered{visits.front()};
  for (const std::size_t place : std::span(order).subspan(1)) ordered.push_back(costs.arrival(place));
  visits = std::move(ordered);
  co_return is_exact;
}

}  // namespace cairn
