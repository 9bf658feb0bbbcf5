#include "cairn/rover/planning/best_order.hpp"

#include "cairn/rover/planning/progress.hpp"

namespace cairn {
namespace {

using Places = LegCosts::Places;

Job<Places> order_few(LegCosts& costs, LegChain& legs, Finish finish, bool plans_legs) {
  co_await as_part(costs.search_all(), {0, 0.9});
  Places order = visiting_order(costs.matrix(), finish);
  // No path costs more than its leg, so an order that is still the cheapest once its legs are planned is the best.
  while (plans_legs && co_await as_part(costs.plan_along(legs, order), {0.9, 1}))
    order = visiting_order(costs.matrix(), finish);
  co_return order;
}

/// Orders by estimates, searches the legs that the order uses, and orders again with what that has shown.
Job<Places> order_many(LegCosts& costs, Finish finish) {
  // Estimates err on the high side. Taken as they are, they would hide some cheap legs for ever.
  constexpr double optimism = 0.8;
  const auto places = static_cast<std::size_t>(costs.matrix().size().rows);
  const std::size_t last_round = std::clamp<std::size_t>(700 / places, 2, 16);
  const int first_kicks = 1000 + 5 * static_cast<int>(places);
  const auto share_of_round = [&](std::size_t round) {
    const Interval later = round == 0 ? Interval{} : share_of(std::min(round, last_round) - 1, last_round);
    return round == 0 ? Interval{0.5, 0.7} : Interval{0.7 + 0.3 * later.low, 0.7 + 0.3 * later.high};
  };
  co_await as_part(costs.estimate(), {0, share_of_round(0).low});

  const Places listed = listed_order(costs.matrix(), finish);
  Places best = listed;
  for (std::size_t round = 0;; ++round) {
    const Interval share = share_of_round(round);
    const double middle = share.low + share.size() / 2;
    const bool is_exploring = round > 0 && round < last_round;
    const Grid<double> guide = costs.with_estimates_times(is_exploring ? optimism : 1);
    Places order = co_await as_part(improve_order(guide, finish, best, round == 0 ? first_kicks : first_kicks / 4),
                                    {share.low, middle});
    const LegCosts::Total expected = costs.total(order);
    co_await as_part(costs.search_along(order), {middle, share.high});
    const LegCosts::Total found = costs.total(order);
    if (round == 0 || found < costs.total(best)) best = std::move(order);
    // An impossible leg is always worth another round. Once one is known to be unavoidable, nothing else is.
    if (found.impossible_legs > expected.impossible_legs) continue;
    if (found.impossible_legs > 0 || round >= last_round || (is_exploring && found == expected)) break;
  }

  // A list that is in a good order already must not lose to an error in the estimates.
  constexpr double doubt = 1.25;
  if (costs.total(listed).cost < doubt * costs.total(best).cost) {
    co_await as_part(costs.search_along(listed), {1, 1});
    if (costs.total(listed) < costs.total(best)) best = listed;
  }
  co_return best;
}

}  // namespace

Job<bool> find_best_order(RouteModel& model, LegChain& legs, PathCosts& known, std::vector<Visit>& visits,
                          const PlanOptions& options) {
  const std::size_t targets = visits.size() - (options.finish == Finish::start ? 2 : 1);
  if (targets <= 1) co_return model.is_exact();
  const bool are_few = targets <= most_targets_ordered_exactly;
  const bool is_exact = model.is_exact() && are_few && are_legs_independent(visits, options);

  LegCosts costs(model, known, visits, options.finish);
  co_await as_part(costs.rule_out_pockets(), {0, 0});
  const Places order =
      co_await (are_few ? order_few(costs, legs, options.finish, is_exact) : order_many(costs, options.finish));

  std::vector<Visit> ordered{visits.front()};
  for (const std::size_t place : std::span(order).subspan(1)) ordered.push_back(costs.arrival(place));
  visits = std::move(ordered);
  co_return is_exact;
}

}  // namespace cairn
