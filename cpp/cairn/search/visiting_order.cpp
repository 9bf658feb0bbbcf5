#include "cairn/search/visiting_order.hpp"

#include <algorithm>
#include <numeric>

#include "cairn/search/internal/tour.hpp"

namespace cairn {
namespace {

using Places = std::vector<std::size_t>;

/// The places that are free to move are 1 to this.
std::size_t movable_count(const Grid<double>& costs, Finish finish) {
  return static_cast<std::size_t>(costs.size().rows) - (finish == Finish::last ? 2 : 1);
}

/// The cost of a leg, where the place after the movable ones stands for the finish, whichever that is.
double leg_cost(const Grid<double>& costs, Finish finish, std::size_t from, std::size_t to) {
  const bool is_finishing = to > movable_count(costs, finish);
  if (is_finishing && finish == Finish::anywhere) return 0;
  return costs[{is_finishing && finish == Finish::start ? 0 : static_cast<int>(to), static_cast<int>(from)}];
}

Places with_finish(Places order, Finish finish) {
  if (finish != Finish::anywhere) order.push_back(finish == Finish::last ? order.size() : 0);
  return order;
}

Places exact_order(const Grid<double>& costs, Finish finish) {
  const std::size_t count = movable_count(costs, finish);
  // Stands for infinity. It is more than the cost of all the possible legs together.
  double no_way = 1;
  for (const double cost : costs.values()) no_way += std::isfinite(cost) ? cost : 0;

  // By the set of targets visited, then the one visited last.
  const std::size_t sets = std::size_t{1} << count;
  std::vector<std::pair<double, std::size_t>> best(sets * count, {HUGE_VAL, 0});
  const auto cheapest_to = [&](std::size_t to, std::size_t set) {
    const auto cost_from = [&](std::size_t from) { return std::min(leg_cost(costs, finish, from, to), no_way); };
    std::pair<double, std::size_t> found{set == 0 ? cost_from(0) : HUGE_VAL, 0};
    for (std::size_t bit = 0; bit < count; ++bit)
      found = std::min(found, {best[set * count + bit].first + cost_from(bit + 1), bit + 1});
    return found;
  };
  for (std::size_t set = 1; set < sets; ++set) {
    for (std::size_t bit = 0; bit < count; ++bit) {
      if ((set >> bit & 1U) != 0) best[set * count + bit] = cheapest_to(bit + 1, set ^ (std::size_t{1} << bit));
    }
  }
  Places order{cheapest_to(count + 1, sets - 1).second};
  for (std::size_t set = sets - 1; set != 0;) {
    const std::size_t bit = order.back() - 1;
    order.push_back(best[set * count + bit].second);
    set ^= std::size_t{1} << bit;
  }
  std::ranges::reverse(order);
  return with_finish(std::move(order), finish);
}

/// Between the start, the movable places and the finish. No leg leads to the first of those, or from the last.
Grid<Tour::Cost> whole_costs(const Grid<double>& costs, Finish finish) {
  Interval finite{0, 1};
  for (const double cost : costs.values()) finite.include(std::isfinite(cost) ? cost : 0);
  const std::size_t last = movable_count(costs, finish) + 1;
  Grid<Tour::Cost> whole({static_cast<int>(last) + 1, static_cast<int>(last) + 1}, Tour::no_way);
  for (std::size_t from = 0; from <= last; ++from) {
    const std::span<Tour::Cost> row = whole.row(static_cast<int>(from));
    for (std::size_t to = 1; from < last && to <= last; ++to) {
      const double cost = leg_cost(costs, finish, from, to);
      if (std::isfinite(cost)) row[to] = static_cast<Tour::Cost>(cost / finite.high * Tour::most_cost);
    }
    row[from] = 0;
  }
  return whole;
}

/// Targets at the foot of a one-way slope are left for last: fewer places can be reached from them.
std::vector<int> nearest_first(const Grid<Tour::Cost>& costs, std::vector<int> order) {
  std::vector<std::ptrdiff_t> cut_off(order.size());
  for (const int place : order)
    cut_off[static_cast<std::size_t>(place)] = std::ranges::count(costs.row(place), Tour::no_way);
  for (auto next = order.begin() + 1; next < order.end() - 1; ++next) {
    std::iter_swap(next, std::ranges::min_element(next, order.end() - 1, {}, [&](int place) {
                     return std::pair(cut_off[static_cast<std::size_t>(place)], costs[{place, *(next - 1)}]);
                   }));
  }
  return order;
}

}  // namespace

std::vector<std::size_t> listed_order(const Grid<double>& costs, Finish finish) {
  Places order(movable_count(costs, finish) + 1);
  std::iota(order.begin(), order.end(), 0);
  return with_finish(std::move(order), finish);
}

Job<std::vector<std::size_t>> improve_order(const Grid<double>& costs, Finish finish, std::vector<std::size_t> order,
                                            int kicks) {
  const Grid<Tour::Cost> whole = whole_costs(costs, finish);
  const auto finish_place = static_cast<int>(movable_count(costs, finish)) + 1;
  std::vector<int> given(order.begin(), order.begin() + finish_place);
  given.push_back(finish_place);

  Tour tour(whole);
  std::vector<std::pair<Tour::Cost, std::vector<int>>> starts;
  for (const std::vector<int>& start : {given, nearest_first(whole, given)}) {
    tour.set_order(start);
    tour.descend();
    starts.emplace_back(tour.total(), tour.order());
  }
  tour.set_order(std::ranges::min(starts).second);
  Random random(1);
  co_await for_each_index("Comparing orders", kicks, [&](int) { tour.kick(random); });
  std::copy_n(tour.order().begin(), finish_place, order.begin());
  co_return order;
}

std::vector<std::size_t> visiting_order(const Grid<double>& costs, Finish finish) {
  constexpr int kicks_per_target = 10;
  const int targets = costs.size().rows - 1;
  if (std::cmp_less_equal(targets, most_targets_ordered_exactly)) return exact_order(costs, finish);
  return improve_order(costs, finish, listed_order(costs, finish), kicks_per_target * targets).finish();
}

}  // namespace cairn
