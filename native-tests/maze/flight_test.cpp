#include "cairn/base/random.hpp"
#include "cairn/maze/internal/field.hpp"
#include "maze/reference.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::Flight;
using maze::Maze;
using maze::Obstacle;
using maze::Planner;
using maze::Scene;
using maze::Trajectory;
using maze::Xyz;

Flight flown(const Scene& scene, Planner planner) { return maze::fly(Maze(scene), planner).finish(); }

/// Level, down the middle of the box.
Scene with_only(std::vector<Obstacle> spheres) {
  return {.obstacle_count = 0, .added = std::move(spheres), .vehicle = {.start_m = {-2, 0, 1}, .goal_m = {2, 0, 1}}};
}

void require_safe(const Scene& scene, const Flight& flight) {
  REQUIRE(is_flyable(scene, flight.trajectory));
  REQUIRE(flight.trajectory.back().position_m == scene.vehicle.goal_m);
  const double clearance_m = least_clearance(Maze(scene), flight.trajectory);
  REQUIRE(clearance_m >= scene.vehicle.margin_m);
  REQUIRE_THAT(flight.contacts.least_clearance_m, WithinAbs(clearance_m, 2e-4));
  REQUIRE(flight.contacts.hits.empty());
}

TEST_CASE("Contacts are found between samples, once each, and after a bounce", "[maze]") {
  const Trajectory straight{{0, {-2, 0, 1}}, {2, {0, 0, 1}}, {4, {2, 0, 1}}};
  const auto rule = GENERATE(maze::Rule::reflect, maze::Rule::peng);
  Scene scene = with_only({{{0, 0, 1}, {}, 0.4}, {{1, 1, 1}, {}, 0.2}, {{-1, 0.9, 1}, {0, 2.9, 0}, 0.1}});
  scene.rule = rule;
  const maze::Contacts contacts = maze::find_contacts(Maze(scene), straight).finish();
  REQUIRE(contacts.hits.size() == 2);
  CHECK(contacts.hits[0].sphere == 2);
  CHECK_THAT(contacts.hits[0].vehicle.time_s, WithinAbs(1 - 0.2 / std::hypot(1, 2.9), 0.002));
  CHECK_THAT(contacts.hits[1].vehicle.time_s, WithinAbs(1.5, 1e-6));
  CHECK_THAT(contacts.hits[1].vehicle.position_m[0], WithinAbs(-0.5, 1e-6));
  CHECK_THAT(contacts.least_clearance_m, WithinAbs(-0.5, 1e-6));

  // It crosses the box 200 times a second, and touches the vehicle for under half a millisecond each time.
  const Maze bullet(with_only({{{0, 1.9, 1}, {0, 760, 0}, 0.1}}));
  CHECK(maze::find_contacts(bullet, {{0, {0, 0, 1}}, {1, {0, 0, 1}}}).finish().hits.size() == 200);
}

TEST_CASE("Among 200 spheres the safe planner arrives untouched, for 200 seeds", "[maze]") {
  int arrivals = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Scene scene{.seed = seed, .obstacle_count = 200};
    const Flight flight = flown(scene, Planner::safe);
    if (!flight.reached()) continue;
    require_safe(scene, flight);
    ++arrivals;
  }
  CHECK(arrivals >= 196);
}

TEST_CASE("The safe planner is safe in odd boxes, among fast spheres and with no margin", "[maze]") {
  int arrivals = 0;
  for (int trial = 0; trial < trials(20); ++trial) {
    CAPTURE(trial);
    Random random(static_cast<std::uint64_t>(trial));
    const Xyz size_m{random.uniform(2, 12), random.uniform(1, 5), random.uniform(0.5, 3)};
    const auto place = [&] {
      return Xyz{random.uniform(0.1, size_m[0] - 0.1), random.uniform(0.1, size_m[1] - 0.1), 0.1};
    };
    const Scene scene{.seed = random.bits(),
                      .bounds = {{}, size_m},
                      .obstacle_count = static_cast<int>(3 * size_m[0] * size_m[1] * size_m[2]),
                      .velocity_bounds_m_s = {random.uniform(0, 3), random.uniform(0, 3), random.uniform(0, 1)},
                      .radius_bounds_m = {0.02, 0.2},
                      .vehicle = {0.1, random.uniform(0.5, 3), 0, place(), place()}};
    const Flight flight = flown(scene, Planner::safe);
    if (!flight.reached()) continue;
    require_safe(scene, flight);
    ++arrivals;
  }
  CHECK(arrivals >= trials(20) * 9 / 10);
}

TEST_CASE("The safe planner flies straight if it can, and close to the shortest way round if not", "[maze]") {
  const Flight open = flown({.obstacle_count = 0}, Planner::safe);
  REQUIRE(open.trajectory.size() == 2);
  CHECK_THAT(open.trajectory.back().time_s, WithinRel(std::hypot(5, 1, 0.5), 1e-8));

  const Scene scene = with_only({{{0, 0, 1}, {}, 0.89}});
  const Flight round = flown(scene, Planner::safe);
  require_safe(scene, round);
  // Two tangents and an arc, on a circle of 1 m.
  CHECK(round.trajectory.back().time_s < 1.02 * (2 * std::sqrt(3) + std::numbers::pi / 3));
}

TEST_CASE("A large box does not lengthen a short flight, and its room is used when it must be", "[maze]") {
  Scene scene = with_only({{{0, 0, 1}, {}, 0.89}});
  scene.bounds = {{-2000, -2000, -2000}, {2000, 2000, 2000}};
  CHECK(flown(scene, Planner::safe).trajectory.back().time_s < 1.05 * (2 * std::sqrt(3) + std::numbers::pi / 3));

  // A wall across a flat box, which reaches 2.9 m to either side.
  scene.added.clear();
  for (int index = -6; index <= 6; ++index) scene.added.push_back({{0, index * 0.4, 1}, {}, 0.5});
  scene.bounds = {{-2000, -2000, 0.5}, {2000, 2000, 1.5}};
  const Flight round = flown(scene, Planner::safe);
  require_safe(scene, round);
  CHECK(round.trajectory.back().time_s < 9);
}

TEST_CASE("The safe planner waits for a sphere to leave the goal", "[maze]") {
  const Scene scene = with_only({{{2, 0, 1}, {0, 0.02, 0}, 0.49}});
  const Flight flight = flown(scene, Planner::safe);
  require_safe(scene, flight);
  CHECK(Interval{30, 30.3}.contains(flight.trajectory.back().time_s));
}

TEST_CASE("The safe planner names the sphere that is on an end, or that plugs the box", "[maze]") {
  const Obstacle aside{{0, 1, 1}, {}, 0.1};
  CHECK_THAT(flown(with_only({aside, {{-2, 0.1, 1}, {0, 1, 0}, 0.1}}), Planner::safe).failure,
             ContainsSubstring("sphere 1 is on vehicle.start"));
  CHECK_THAT(flown(with_only({aside, {{2, 0, 1}, {}, 0.1}}), Planner::safe).failure,
             ContainsSubstring("sphere 1 stays on vehicle.goal"));

  Scene plugged = with_only({{{-1.3, 0, 1}, {}, 0.25}});
  plugged.bounds = {{-2.2, -0.25, 0.75}, {4, 0.25, 1.25}};
  const Flight flight = flown(plugged, Planner::safe);
  CHECK_THAT(flight.failure, ContainsSubstring("sealed off from vehicle.goal by fixed sphere 0."));
  CHECK(flight.trajectory.empty());
}

TEST_CASE("A vehicle that is already there has arrived", "[maze]") {
  const Scene scene{.vehicle = {.start_m = {0, 0, 1}, .goal_m = {0, 0, 1}}};
  const Flight flight = flown(scene, GENERATE(Planner::safe, Planner::field));
  CHECK(flight.reached());
  CHECK(flight.trajectory == Trajectory{{0, {0, 0, 1}}});
}

TEST_CASE("A flight that cannot be asked for names the key", "[maze]") {
  CHECK_FAILS(flown({.rule = maze::Rule::peng}, Planner::safe), "bad_setting: .*needs the reflect rule");
  CHECK_FAILS(flown({.vehicle = {.goal_m = {0, 0, 1.95}}}, Planner::field), "vehicle.goal has z = 1.95");
  CHECK_FAILS(flown({.vehicle = {.start_m = {9, 0, 1}}}, Planner::safe), "vehicle.start has x = 9");
  CHECK_FAILS(flown(with_only({{{0, 0, 1}, {0, 0, 100}, 1 - 1e-7}}), Planner::safe), "too_large: The spheres bounce");
}

TEST_CASE("The field is Peng's sum of attraction, repulsion and vortex", "[maze]") {
  Scene scene = with_only({});
  const auto wanted = [&](const std::vector<Obstacle>& spheres, Xyz position_m, Xyz velocity_m_s) {
    return maze::field_velocity(scene, spheres, position_m, velocity_m_s);
  };
  const double pull = 0.03 * (0.5 + std::tanh(1.5));
  CHECK(distance(wanted({}, {1.75, 0, 1}, {}), {0.03 * 0.25, 0, 0}) < 1e-15);
  CHECK(distance(wanted({{{0, 0.6, 1}, {}, 0.4}}, {0, 0, 1}, {1, 0, 0}), {pull, 0, 0}) < 1e-15);
  const std::vector<Obstacle> beside{{{0, 0.4, 1}, {}, 0.1}};
  CHECK(distance(wanted(beside, {0, 0, 1}, {1, 0, 0}), {pull, -0.01 * 0.5 / 0.16, -0.005 / 0.16}) < 1e-15);
  CHECK_THAT(distance(wanted(beside, {0, 0.3, 1}, {1, 0, 0}), {}), WithinRel(0.1, 1e-12));

  SECTION("and has no NaN at rest, at the goal or at a sphere's centre") {
    CHECK(distance(wanted(beside, {0, 0, 1}, {}), {pull, -0.01 * 0.5 / 0.16, 0}) < 1e-15);
    CHECK(wanted({{{2, 0, 1}, {}, 0.1}}, {2, 0, 1}, {}) == Xyz{});
  }
}

TEST_CASE("The field planner arrives in the open, however slow the vehicle", "[maze]") {
  Scene scene = with_only({});
  scene.vehicle.speed_m_s = GENERATE(1.0, 0.1);
  const Flight flight = flown(scene, Planner::field);
  REQUIRE(flight.reached());
  CHECK(is_flyable(scene, flight.trajectory));
  CHECK_THAT(flight.trajectory.back().time_s, WithinRel(3.9 / scene.vehicle.speed_m_s, 0.003));
}

TEST_CASE("The field planner ignores radii, and gives up in a local minimum after 60 s", "[maze]") {
  const Flight flight = flown(with_only({{{0, 0, 1}, {}, 0.4}}), Planner::field);
  CHECK_THAT(flight.failure, ContainsSubstring("from the goal after 60 s"));
  CHECK(flight.trajectory.back().time_s == 60);
  CHECK(flight.contacts.hits.size() == 1);
}

TEST_CASE("The field planner's contacts are those that a plain checker finds", "[maze]") {
  const Scene scene{.seed = static_cast<std::uint64_t>(GENERATE(range(0, trials(6)))), .obstacle_count = 200};
  const Flight flight = flown(scene, Planner::field);
  CHECK(is_flyable(scene, flight.trajectory));
  const double clearance_m = least_clearance(Maze(scene), flight.trajectory);
  CHECK_THAT(flight.contacts.least_clearance_m, WithinAbs(clearance_m, 2e-4));
  CHECK(flight.contacts.hits.empty() == (clearance_m >= 0));
}

}  // namespace
}  // namespace cairn::test
