#include "cairn/search/selection.hpp"

#include <set>

#include "cairn/base/random.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

struct Orienteering {
  Grid<double> costs;
  std::vector<double> values;

  Orienteering(int places, Random& random) : costs({places, places}) {
    std::vector<Vec2> points;
    for (int place = 0; place < places; ++place) {
      points.push_back({random.uniform(0, 100), random.uniform(0, 100)});
      values.push_back(std::floor(random.uniform(1, 10)));
    }
    costs.size().for_each_near({}, {places, places}, [&](Cell leg) {
      const Vec2 run = points[static_cast<std::size_t>(leg.col)] - points[static_cast<std::size_t>(leg.row)];
      costs[leg] = norm(run) + 0.3 * run.y;
    });
  }

  [[nodiscard]] double cost(std::size_t from, std::size_t to) const {
    return costs[{static_cast<int>(to), static_cast<int>(from)}];
  }

  /// The most that can still be gained, by trying every order.
  [[nodiscard]] double most_value(std::vector<std::size_t>& tour, double spare, bool returns) const {
    if (spare < (returns ? cost(tour.back(), 0) : 0)) return -HUGE_VAL;
    double most = 0;
    for (std::size_t next = 1; next < values.size(); ++next) {
      if (std::ranges::count(tour, next) > 0) continue;
      const double left = spare - cost(tour.back(), next);
      tour.push_back(next);
      most = std::max(most, values[next] + most_value(tour, left, returns));
      tour.pop_back();
    }
    return most;
  }
};

TEST_CASE("A selection is the best of all up to 12 targets, and near it beyond") {
  const Finish finish = GENERATE(Finish::anywhere, Finish::start);
  const int targets = GENERATE(1, 7, 12, 16);
  Random random(9);
  double found_sum = 0;
  double best_sum = 0;
  for (int trial = 0; trial < trials(4); ++trial) {
    const Orienteering problem(targets + 1, random);
    const double budget = random.uniform(60, 150);
    const std::vector<std::size_t> order = best_selection(problem.costs, problem.values, finish, budget);
    double cost = 0;
    for (std::size_t next = 1; next < order.size(); ++next) {
      cost += problem.cost(order[next - 1], order[next]);
      found_sum += order[next] > 0 ? problem.values[order[next]] : 0;
    }
    CHECK(cost <= budget);
    CHECK(std::set(order.begin(), order.end()).size() == order.size() - (finish == Finish::start ? 1 : 0));
    std::vector<std::size_t> start{0};
    best_sum += problem.most_value(start, budget, finish == Finish::start);
  }
  CHECK(found_sum >= (targets <= 12 ? 1 : 0.9) * best_sum);
}

}  // namespace
}  // namespace cairn::test
