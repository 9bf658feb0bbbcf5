#include "cairn/maze/episode.hpp"

#include "cairn/base/random.hpp"
#include "cairn/maze/score.hpp"
#include "maze/reference.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::Episode;
using maze::Flight;
using maze::Maze;
using maze::Outcome;
using maze::Planner;

Maze level_course(std::vector<maze::Obstacle> spheres = {}) {
  return Maze(
      {.obstacle_count = 0, .added = std::move(spheres), .vehicle = {.start_m = {-2, 0, 1}, .goal_m = {2, 0, 1}}});
}

TEST_CASE("An episode holds each command, and finds the hits between them", "[maze]") {
  Episode episode(level_course({{{0.5, 0, 1}, {}, 0.1}}), 1);
  CHECK(episode.depth()[{64, 48}] == 2.4F);
  episode.step({0.5, 0, 0});
  CHECK(episode.time_s() == 1);
  CHECK(distance(episode.position_m(), {-1.5, 0, 1}) < 1e-12);
  CHECK(distance(episode.velocity_m_s(), {0.5, 0, 0}) < 1e-12);
  CHECK(episode.flight().finish().outcome() == Outcome::gave_up);
  const double speed_m_s = GENERATE(1.0, 1e308);
  while (!episode.is_over()) episode.step({speed_m_s, 0, 0});
  const Flight flight = episode.flight().finish();
  CHECK(flight.outcome() == Outcome::collision);
  CHECK_THAT(flight.contacts.hits.at(0).vehicle.time_s, WithinAbs(2.8, 1e-9));
  CHECK_THAT(flight.trajectory.back().time_s, WithinAbs(4.4, 0.006));
  CHECK_THAT(length_of(flight.trajectory), WithinAbs(3.9, 0.006));
}

TEST_CASE("No command takes the vehicle past its speed or out of the box", "[maze]") {
  const Maze world({.seed = 3, .vehicle = {.speed_m_s = 7}});
  Episode episode(world, 5);
  Random random(1);
  const auto wild = [&] { return std::ldexp(random.uniform(-1, 1), random.below(2000) - 980); };
  while (!episode.is_over()) episode.step({wild(), wild(), wild()});
  const Flight flight = episode.flight().finish();
  CHECK(flight.outcome() == Outcome::timeout);
  CHECK(flight.trajectory.back().time_s == 60);
  CHECK(is_flyable(world.scene(), flight.trajectory));
  CHECK_THAT(flight.contacts.least_clearance_m, WithinAbs(least_clearance(world, flight.trajectory), 2e-4));
}

TEST_CASE("A command that is not finite ends the flight where it was", "[maze]") {
  Episode episode(level_course());
  episode.step({1, 0, 0});
  episode.step({0, GENERATE(std::nan(""), HUGE_VAL), 0});
  episode.step({1, 0, 0});
  const Flight flight = episode.flight().finish();
  CHECK(flight.outcome() == Outcome::planner_error);
  CHECK(flight.failure == "At 0.05 s, the planner gave a command that is not finite.");
  CHECK(flight.trajectory.size() == 11);
  CHECK_FAILS(Episode(level_course(), 30), "rate_hz is 30; it must divide 200");
}

TEST_CASE("A maze goes on from where another had got to", "[maze]") {
  Maze first({.seed = 5, .obstacle_count = GENERATE(0, 3, 16)});
  first.update(2);
  Maze second(first.scene(), first.obstacles(), first.words_drawn());
  CHECK(second.obstacles() == first.obstacles());
  first.generate(4);
  second.generate(4);
  CHECK(second.obstacles() == first.obstacles());
}

TEST_CASE("Trials are the flights of each seed in turn", "[maze]") {
  const std::vector trials = maze::run_trials({.seed = 7}, 2, {Planner::safe, Planner::field}).finish();
  REQUIRE(trials.size() == 4);
  const Flight flight = maze::fly(Maze({.seed = 8}), Planner::field).finish();
  CHECK(trials[3].seed == 8);
  CHECK(trials[3].arrival_s == flight.trajectory.back().time_s);
  CHECK(trials[3].least_clearance_m == flight.contacts.least_clearance_m);
  CHECK_FAILS(maze::run_trials({.seed = ~std::uint64_t{0}}, 2, {Planner::safe}).finish(), "would pass the last seed");
}

TEST_CASE("A quick failure never improves a summary", "[maze]") {
  const auto trial = [](Outcome outcome, double figure, std::size_t collisions = 0) {
    return maze::Trial{0, Planner::custom, outcome, figure, figure, collisions, collisions > 0 ? -0.1 : 0.2};
  };
  std::vector trials{trial(Outcome::success, 6), trial(Outcome::collision, 1, 3), trial(Outcome::success, 8)};
  const maze::Summary summary = summarise(trials).at(0);
  CHECK(summary.success_share == 2.0 / 3);
  CHECK(summary.median_arrival_s == 8);
  CHECK(summary.median_length_m == 8);
  CHECK(summary.flights_with_collisions == 1);
  CHECK(summary.collisions == 3);
  CHECK(summary.least_clearance_m == -0.1);
  trials.push_back(trial(Outcome::planner_error, 0));
  CHECK(std::isinf(summarise(trials).at(0).median_length_m));
}

}  // namespace
}  // namespace cairn::test
