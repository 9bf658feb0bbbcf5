#include "cairn/maze/maze.hpp"
#include "maze/reference.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::ChaCha8;
using maze::Maze;
using maze::Obstacle;
using maze::Rule;
using maze::Scene;
using maze::Timeline;
using maze::Xyz;

bool is_in_a_wall(const Obstacle& sphere, const maze::Bounds& box = {}) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (sphere.position_m[axis] - sphere.radius_m < box.lower_m[axis]) return true;
    if (sphere.position_m[axis] + sphere.radius_m > box.upper_m[axis]) return true;
  }
  return false;
}

Xyz speeds_of(const Obstacle& sphere) {
  const auto [x, y, z] = sphere.velocity_m_s;
  return {std::abs(x), std::abs(y), std::abs(z)};
}

std::vector<std::uint32_t> words_of(ChaCha8 random, std::size_t count) {
  std::vector<std::uint32_t> words(count);
  for (std::uint32_t& word : words) word = random.word();
  return words;
}

TEST_CASE("ChaCha8 gives the stream of Rust's rand_chacha", "[maze]") {
  CHECK(words_of(ChaCha8(0), 4) == std::vector<std::uint32_t>{2811902828, 3045455719, 3134767159, 2001118559});
  CHECK(words_of(ChaCha8(7), 4) == std::vector<std::uint32_t>{601310139, 677729076, 781920570, 721508819});
  CHECK(words_of(ChaCha8(7).fork(1), 4) != words_of(ChaCha8(7), 4));
}

TEST_CASE("Seed 0 gives Peng's first sphere, to the bit", "[maze]") {
  CHECK(Maze({.rule = Rule::peng}).obstacles().front() ==
        Obstacle{{1.2375765F, 0.8363013F, 1.4597397F}, {-0.013631344F, 0.0029458553F, 0.039828636F}, 0.07804835F});
}

TEST_CASE("Generating again replaces the spheres and goes on with the stream", "[maze]") {
  const Rule rule = GENERATE(Rule::peng, Rule::reflect);
  Maze world({.rule = rule, .obstacle_count = 3});
  world.generate(2);
  const std::vector all = Maze({.rule = rule, .obstacle_count = 5}).obstacles();
  CHECK(world.obstacles() == std::vector(all.begin() + 3, all.end()));
}

TEST_CASE("A zero velocity bound and a fixed radius still use up their draws", "[maze]") {
  const Obstacle usual = Maze({.rule = Rule::peng}).obstacles().back();
  const Scene scene{.rule = Rule::peng, .velocity_bounds_m_s = {0, 0.2, 0}, .radius_bounds_m = {0.25, 0.25}};
  CHECK(Maze(scene).obstacles().back() == Obstacle{usual.position_m, {0, usual.velocity_m_s[1], 0}, 0.25});
}

TEST_CASE("Peng's rule steps into a wall before it turns, and jitters if it starts there", "[maze]") {
  Maze world({.rule = Rule::peng, .obstacle_count = 0});
  world.add({{3.25, 0, 1}, {1, 0, 0}, 0.5});
  world.add({{0, 1.875, 1}, {0.5, -0.25, 0}, 0.5});
  world.update(0.5);
  CHECK(world.obstacles()[0] == Obstacle{{3.75, 0, 1}, {-1, 0, 0}, 0.5});
  CHECK(world.obstacles()[1] == Obstacle{{0.25, 1.75, 1}, {0.5, 0.25, 0}, 0.5});
  world.update(0.5);
  CHECK(world.obstacles()[0] == Obstacle{{3.25, 0, 1}, {-1, 0, 0}, 0.5});
  CHECK(world.obstacles()[1] == Obstacle{{0.5, 1.875, 1}, {0.5, -0.25, 0}, 0.5});
}

TEST_CASE("Most of Peng's mazes have a sphere stuck in a wall", "[maze]") {
  int stuck = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Timeline timeline(Maze({.seed = seed, .rule = Rule::peng}));
    stuck += std::ranges::any_of(timeline.at(0.1), [](const Obstacle& sphere) { return is_in_a_wall(sphere); }) ? 1 : 0;
  }
  CHECK_THAT(stuck, WithinAbs(930, 25));
}

TEST_CASE("A timeline gives what single steps give, in any order of asking", "[maze]") {
  Maze world({.seed = 3, .rule = Rule::peng});
  Timeline timeline(world);
  for (int step = 0; step < 12'345; ++step) world.update(0.001);
  timeline.at(GENERATE(0.0, 3.0, 40.0));
  timeline.seek(12.345).finish();
  CHECK(timeline.at(12.345) == world.obstacles());
}

TEST_CASE("Under reflect, 1,000 mazes stay in the box for an hour at their first speeds", "[maze]") {
  int faults = 0;
  double worst_error_m = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Maze world({.seed = seed});
    Timeline timeline(world);
    const std::vector first = world.obstacles();
    for (int step = 0; step <= 360; ++step) {
      if (step > 0) world.update(10);
      for (std::size_t index = 0; index < first.size(); ++index) {
        const Obstacle& sphere = world.obstacles()[index];
        faults += is_in_a_wall(sphere) || speeds_of(sphere) != speeds_of(first[index]) ? 1 : 0;
      }
    }
    const std::vector at_once = timeline.at(3600);
    for (std::size_t index = 0; index < first.size(); ++index) {
      Obstacle expected = first[index];
      bounce(expected, {}, 3600);
      faults += at_once[index].velocity_m_s != expected.velocity_m_s ? 1 : 0;
      worst_error_m = std::max({worst_error_m, distance(at_once[index].position_m, expected.position_m),
                                distance(world.obstacles()[index].position_m, expected.position_m)});
    }
  }
  CHECK(faults == 0);
  CHECK(worst_error_m < 1e-9);
}

TEST_CASE("Spheres start clear of the vehicle, and moving it moves only those in its way", "[maze]") {
  Scene scene{.obstacle_count = 5000};
  const std::vector before = Maze(scene).obstacles();
  scene.vehicle.start_m = {0, 0, 1};
  const std::vector after = Maze(scene).obstacles();
  int moved = 0;
  for (std::size_t index = 0; index < after.size(); ++index) {
    REQUIRE(distance(after[index].position_m, {0, 0, 1}) > after[index].radius_m + 0.15);
    moved += after[index] == before[index] ? 0 : 1;
  }
  CHECK(Interval{1, 25}.contains(moved));
}

TEST_CASE("A sphere as tall as the box slides between floor and ceiling", "[maze]") {
  Maze world({.obstacle_count = 0, .added = {{{0, 0, 1}, {1, 0, 0.3}, 1}}});
  world.update(4);
  CHECK(world.obstacles()[0] == Obstacle{{2, 0, 1}, {-1, 0, 0}, 1});
}

TEST_CASE("A bad step, time or sphere is named, and changes nothing", "[maze]") {
  Maze world({});
  const std::vector before = world.obstacles();
  CHECK_FAILS(world.update(-0.01), "bad_setting: dt is -0.01");
  CHECK_FAILS(world.update(std::nan("")), "bad_setting: dt is nan");
  CHECK_FAILS(world.generate(-1), "maze.num_obstacles is -1");
  CHECK_FAILS(world.add({{0, 0, 1}, {}, 1.5}), "obstacle.radius: .* too wide .* 2 m along z");
  CHECK_FAILS(world.add({{3.95, 0, 1}, {}, 0.1}), "obstacle.position has x = 3.95.* -3.9 to 3.9");
  CHECK_FAILS(world.add({{0, 0, 1}, {INFINITY, 0, 0}, 0.1}), "obstacle.velocity is inf");
  CHECK(world.obstacles() == before);
  CHECK_FAILS(Timeline(world).at(-1), "time is -1");
  CHECK_FAILS(Timeline(Maze({.rule = Rule::peng})).at(1e8), "too_large: .*reflect rule gives any time");
  CHECK_FAILS(Maze({.vehicle = {.radius_m = 10}}), "no room .* vehicle.start");
}

}  // namespace
}  // namespace cairn::test
