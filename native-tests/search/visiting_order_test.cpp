#include "cairn/search/visiting_order.hpp"

#include <algorithm>
#include <numeric>

#include "cairn/base/random.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using Order = std::vector<std::size_t>;

/// Places on a hillside, where going up costs more than coming down.
Grid<double> hillside(int count, Random& random) {
  std::vector<Vec2> places(static_cast<std::size_t>(count));
  for (Vec2& place : places) place = {random.uniform(0, 100), random.uniform(0, 100)};
  Grid<double> costs({count, count});
  for_each_cell("", costs.size(), [&](Cell leg) {
    const Vec2 offset = places[static_cast<std::size_t>(leg.col)] - places[static_cast<std::size_t>(leg.row)];
    costs[leg] = norm(offset) * random.uniform(1, 1.3) + std::max(offset.y, 0.0);
  }).finish();
  return costs;
}

double total(const Grid<double>& costs, const Order& order) {
  double sum = 0;
  for (std::size_t leg = 1; leg < order.size(); ++leg)
    sum += costs[{static_cast<int>(order[leg]), static_cast<int>(order[leg - 1])}];
  return sum;
}

Order given_order(int count, Finish finish) {
  Order order(static_cast<std::size_t>(count));
  std::iota(order.begin(), order.end(), 0);
  if (finish == Finish::start) order.push_back(0);
  return order;
}

void check_is_a_tour(const Order& order, int count, Finish finish) {
  const Order given = given_order(count, finish);
  CHECK(std::ranges::is_permutation(order, given));
  CHECK(order.front() == 0);
  if (finish != Finish::anywhere) CHECK(order.back() == given.back());
}

TEST_CASE("The best order is the cheapest of all orders") {
  const Finish finish = GENERATE(Finish::anywhere, Finish::last, Finish::start);
  Random random(4);
  for (int trial = 0; trial < trials(60); ++trial) {
    const int count = 2 + trial % 7;
    Grid<double> costs = hillside(count, random);
    if (trial % 3 == 0) costs[{random.below(count), random.below(count)}] = HUGE_VAL;
    Order order = given_order(count, finish);
    double least = total(costs, order);
    while (std::next_permutation(order.begin() + 1, order.end() - (finish == Finish::anywhere ? 0 : 1))) {
      least = std::min(least, total(costs, order));
    }
    const Order found = visiting_order(costs, finish);
    check_is_a_tour(found, count, finish);
    CHECK_THAT(total(costs, found), WithinRel(least, 1e-12));
  }
}

TEST_CASE("Beyond twelve targets the order is near the best") {
  Random random(5);
  double excess = 0;
  constexpr int count = 14;
  for (int trial = 0; trial < 20; ++trial) {
    const Grid<double> costs = hillside(count, random);
    const Order found = visiting_order(costs, Finish::last);
    check_is_a_tour(found, count, Finish::last);
    // The same problem with twelve targets: a return whose cost is that of going to the last one.
    Grid<double> smaller({count - 1, count - 1});
    for_each_cell("", smaller.size(), [&](Cell leg) {
      smaller[leg] = costs[{leg.col == 0 ? count - 1 : leg.col, leg.row}];
    }).finish();
    const double ratio = total(costs, found) / total(smaller, visiting_order(smaller, Finish::start));
    CHECK(ratio > 1 - 1e-12);
    excess += (ratio - 1) / 20;
  }
  CHECK(excess < 0.002);
}

TEST_CASE("Three hundred places on a lattice are toured within 1% of the known best") {
  constexpr GridSize lattice{20, 15};
  constexpr int count = 300;
  // A stride that shares no factor with the count shuffles them.
  const auto place = [&](int index) {
    return as_vector(lattice.cell_of(static_cast<std::size_t>(index * 127 % count)));
  };
  Grid<double> costs({count, count});
  for_each_cell("", costs.size(), [&](Cell leg) { costs[leg] = norm(place(leg.col) - place(leg.row)); }).finish();
  const Order found = visiting_order(costs, Finish::start);
  check_is_a_tour(found, count, Finish::start);
  CHECK(total(costs, found) < 1.01 * count);
}

TEST_CASE("The heuristic leaves the foot of a one-way slope for last") {
  Random random(6);
  constexpr int count = 40;
  Grid<double> costs = hillside(count, random);
  for_each_cell("", costs.size(), [&](Cell leg) {
    if (leg.row % 4 > leg.col % 4) costs[leg] = HUGE_VAL;
  }).finish();
  const Order found = visiting_order(costs, Finish::anywhere);
  check_is_a_tour(found, count, Finish::anywhere);
  CHECK(std::isfinite(total(costs, found)));
}

}  // namespace
}  // namespace cairn::test
