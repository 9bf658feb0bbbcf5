#include "cairn/rover/planning/best_order.hpp"

#include "cairn/base/random.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/planning/grid/surface_model.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// Rolling ground, with two long walls that make near places far.
Site walled_downs() {
  return dem({120, 120}, [](Vec2 point) {
    const bool is_wall = (std::abs(point.x - 40) < 1 && point.y < 95) || (std::abs(point.x - 80) < 1 && point.y > 25);
    return is_wall ? NAN : 2 * std::sin(point.x / 11) * std::cos(point.y / 9) + 0.05 * point.y;
  });
}

std::vector<Waypoint> scattered(int count, Random& random, const Box& within = {{4, 116}, {4, 116}}) {
  std::vector<Waypoint> waypoints;
  while (std::ssize(waypoints) < count) {
    const Vec2 place{random.uniform(within.x.low, within.x.high), random.uniform(within.y.low, within.y.high)};
    if (std::abs(std::remainder(place.x, 40)) > 4) waypoints.push_back({place});
  }
  return waypoints;
}

/// The parts of a planner that order targets.
struct Orderer {
  Orderer(const Planner& planner, std::vector<Waypoint> waypoints, Finish finish)
      : model(planner.graph(), memory), options{.order = Order::best, .finish = finish} {
    visits = list_visits(std::move(waypoints), options, {});
    place_visits(model, visits, options, {}).finish();
  }

  SurfaceModel::Memory memory;
  SurfaceModel model;
  PlanOptions options;
  std::vector<Visit> visits;
  PathCosts known;
};

TEST_CASE("Many targets are ordered as well from estimates as from every true cost, for few searches") {
  const Finish finish = GENERATE(Finish::anywhere, Finish::last, Finish::start);
  const Site site = walled_downs();
  const Planner planner = planner_for(site);
  Random random(static_cast<std::uint64_t>(finish));
  double excess = 0;
  for (int trial = 0; trial < trials(2); ++trial) {
    std::vector<Waypoint> waypoints = scattered(trial % 2 == 0 ? 40 : 6, random);
    for (const double west : {5.0, 48.0, 100.0}) {
      if (trial % 2 == 1)
        std::ranges::copy(scattered(10, random, {{west, west + 14}, {west, west + 14}}), std::back_inserter(waypoints));
    }
    Orderer orderer(planner, waypoints, finish);
    PathCosts all_known;
    LegCosts all(orderer.model, all_known, orderer.visits, finish);
    all.search_all().finish();

    LegChain legs;
    std::vector<Visit> ordered = orderer.visits;
    find_best_order(orderer.model, legs, orderer.known, ordered, orderer.options).finish();
    LegCosts::Places order(ordered.size());
    std::ranges::transform(ordered, order.begin(), &Visit::index);
    REQUIRE(std::ranges::is_permutation(order, listed_order(all.matrix(), finish)));
    CHECK(orderer.known.size() < all_known.size() / 4);
    excess += (all.total(order).cost / all.total(visiting_order(all.matrix(), finish)).cost - 1) / trials(2);
  }
  CHECK(excess < 0.02);
}

TEST_CASE("Estimates for targets that lie close together search little of a large site") {
  const Site site = dem({600, 600}, [](Vec2) { return 0; });
  const Planner planner = planner_for(site);
  const auto share_searched = [&](const Box& within) {
    Random random(1);
    Orderer orderer(planner, scattered(20, random, within), Finish::anywhere);
    std::vector<Node> nodes;
    nodes.reserve(orderer.visits.size());
    for (const Visit& visit : orderer.visits) nodes.push_back(visit.anchor.node);
    Job<Grid<double>> estimating = orderer.model.estimate_costs(nodes);
    double searched = 0;
    while (!estimating.step({})) {
      if (estimating.progress().fraction < 1) searched = estimating.progress().fraction;
    }
    const double straight = planner.graph().least_cost(nodes[0], nodes[1]);
    CHECK(Interval{straight, 1.5 * straight}.contains(estimating.finish()[{1, 0}]));
    return searched;
  };
  CHECK(share_searched({{250, 310}, {250, 310}}) < 0.05);
  CHECK(share_searched({{10, 590}, {10, 590}}) > 0.5);
}

TEST_CASE("Moving one of a few targets searches only the legs to it and from it") {
  const Site site = walled_downs();
  const Planner planner = planner_for(site);
  Random random(2);
  Orderer orderer(planner, scattered(8, random), Finish::start);
  LegCosts(orderer.model, orderer.known, orderer.visits, Finish::start).search_all().finish();
  // A cost that was searched again would not have this mark.
  constexpr double mark = 1e6;
  for (auto& [ends, cost] : orderer.known) cost += mark;
  orderer.visits[3].anchor = orderer.model.anchor_for({Vec2{60, 60}}, 3, true);
  LegCosts costs(orderer.model, orderer.known, orderer.visits, Finish::start);
  costs.search_all().finish();
  CHECK(std::ranges::count_if(costs.matrix().values(), [](double cost) { return cost > 0 && cost < mark; }) == 14);
}

TEST_CASE("The best order does not depend on earlier plans, and has one bar that only rises") {
  const int count = GENERATE(6, 25);
  const PlanOptions options{.order = Order::best, .model = GENERATE(Model::surface, Model::points)};
  const Site site = walled_downs();
  Planner planner = planner_for(site);
  Random random(3);
  std::vector<Waypoint> waypoints = scattered(count, random);
  planner.plan(waypoints, options).finish();
  waypoints[2] = scattered(1, random)[0];
  waypoints[4] = waypoints[1];

  Planner fresh = planner_for(site);
  Job<Route> planning = fresh.plan(waypoints, options);
  std::vector<double> fractions;
  while (!planning.step({})) {
    if (fractions.empty() && planning.progress().stage != "Finding the best order") continue;
    REQUIRE(planning.progress().stage == "Finding the best order");
    fractions.push_back(planning.progress().fraction);
  }
  CHECK(std::ranges::is_sorted(fractions));
  CHECK((fractions.front() < 0.05 && fractions.back() > 0.99));
  CHECK(route_json(planner.plan(waypoints, options).finish()) == route_json(planning.finish()));
}

TEST_CASE("Many targets on terraces that can only be driven down are visited from the top") {
  // Banks of 30 degrees between three terraces, and a pit in the lowest that can be entered but not left.
  const Site site = dem({150, 100}, [](Vec2 point) {
    const double banks_m = std::clamp(point.x - 45, 0.0, 8.0) + std::clamp(point.x - 95, 0.0, 8.0);
    return -std::tan(to_radians(30)) * (banks_m + std::clamp(12 - norm(point - Vec2{125, 20}), 0.0, 6.0));
  });
  Planner planner = planner_for(site, {.max_climb_deg = 20});
  Random random(4);
  std::vector<Waypoint> waypoints{{Vec2{38, 50}}, {Vec2{125, 20}}};
  for (int target = 0; target < 24; ++target)
    waypoints.push_back({Vec2{(2 - target % 3) * 52 + random.uniform(8, 36), random.uniform(40, 95)}});
  const Route route = planner.plan(waypoints, {.order = Order::best}).finish();
  CHECK(route.order.back() == 1);
  CHECK(std::ranges::is_sorted(route.order, {}, [&](std::size_t index) {
    return static_cast<int>(std::get<Vec2>(waypoints[index].position).x / 50);
  }));
  CHECK_FAILS(planner.plan(waypoints, {.order = Order::best, .finish = Finish::start}).finish(), "no_route");
}

}  // namespace
}  // namespace cairn::test
