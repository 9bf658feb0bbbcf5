#include "cairn/maze/safe/barrier.hpp"

#include "cairn/base/random.hpp"
#include "maze/reference.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::Barrier;
using maze::Flight;
using maze::Maze;
using maze::Obstacle;
using maze::Outcome;
using maze::Scene;
using maze::Xyz;
using Indices = std::vector<std::size_t>;

Barrier barrier_in(const Scene& scene) { return maze::find_barrier(Maze(scene), 60).finish(); }
Flight safe_flight(const Scene& scene) { return maze::fly(Maze(scene), maze::Planner::safe).finish(); }

/// Three spheres across the default box, which stop a vehicle of 0.2 m.
Scene three_across(int moving) {
  return {.obstacle_count = moving,
          .added = {{{0, -1, 1}, {}, 1}, {{0, 0, 1}, {}, 1}, {{0, 1, 1}, {}, 1}},
          .vehicle = {.radius_m = 0.2}};
}

/// A square lattice of spheres that reaches every wall, and whose holes are `spacing_m / sqrt(2)` from their centres.
Scene walled(double spacing_m, double radius_m) {
  Scene scene{.bounds = {{-4, -2 - radius_m, -radius_m}, {4, 2 + radius_m, 2 + radius_m}}, .obstacle_count = 0};
  for (int row = 0; row * spacing_m < 2.001; ++row) {
    for (int col = 0; col * spacing_m < 4.001; ++col) {
      scene.added.push_back({{0, col * spacing_m - 2, row * spacing_m}, {}, radius_m});
    }
  }
  return scene;
}

/// Equal spheres, all as far from the centre.
std::vector<Obstacle> shell_around(const Xyz& centre_m) {
  constexpr int count = 200;
  std::vector<Obstacle> shell;
  for (int index = 0; index < count; ++index) {
    const double up = 1 - (2 * index + 1.0) / count;
    const double out = std::sqrt(1 - up * up);
    const double angle = index * std::numbers::pi * (3 - std::sqrt(5));
    shell.push_back(
        {{centre_m[0] + 0.6 * out * std::cos(angle), centre_m[1] + 0.6 * out * std::sin(angle), centre_m[2] + 0.6 * up},
         {},
         0.1});
  }
  return shell;
}

/// Whether a walk over a grid joins opposite corners of the unit cube, keeping `gap_m` from every sphere.
bool grid_joins_corners(const std::vector<Obstacle>& spheres, int steps, double gap_m) {
  const int side = steps + 1;
  std::vector<bool> is_seen(static_cast<std::size_t>(side) * side * side);
  for (std::vector<std::array<int, 3>> waiting{{0, 0, 0}}; !waiting.empty();) {
    const auto [x, y, z] = waiting.back();
    waiting.pop_back();
    if (std::min({x, y, z}) < 0 || std::max({x, y, z}) > steps) continue;
    auto seen = is_seen[(static_cast<std::size_t>(z) * side + y) * side + x];
    if (seen) continue;
    seen = true;
    const Xyz point_m{1.0 * x / steps, 1.0 * y / steps, 1.0 * z / steps};
    const auto covers = [&](const Obstacle& sphere) {
      return distance(sphere.position_m, point_m) < sphere.radius_m + gap_m;
    };
    if (std::ranges::any_of(spheres, covers)) continue;
    if (x + y + z == 3 * steps) return true;
    waiting.insert(waiting.end(),
                   {{x - 1, y, z}, {x, y - 1, z}, {x, y, z - 1}, {x + 1, y, z}, {x, y + 1, z}, {x, y, z + 1}});
  }
  return false;
}

TEST_CASE("A barrier is found where a grid proves one, and never where a grid finds a way", "[maze]") {
  constexpr int steps = 24;
  constexpr double body_m = 0.25;
  int ways = 0;
  int barriers = 0;
  for (int trial = 0; trial < trials(200); ++trial) {
    CAPTURE(trial);
    Random random(static_cast<std::uint64_t>(trial));
    // Every other trial is on a lattice, where spheres coincide and many cells meet at a point.
    const auto draw = [&](int parts) {
      return trial % 2 == 0 ? random.uniform() : 1.0 * random.below(parts + 1) / parts;
    };
    Scene scene{.bounds = {{-body_m, -body_m, -body_m}, {1 + body_m, 1 + body_m, 1 + body_m}},
                .obstacle_count = 0,
                .vehicle = {body_m, 1, 0, {0, 0, 0}, {1, 1, 1}}};
    std::vector<Obstacle> grown;
    for (const int count = 15 + random.below(40); std::ssize(grown) < count;) {
      const Obstacle sphere{{draw(4), draw(4), draw(4)}, {}, 0.01 + 0.15 * draw(1)};
      if (std::min(distance(sphere.position_m, {}), distance(sphere.position_m, {1, 1, 1})) < 0.45) continue;
      scene.added.push_back(sphere);
      grown.push_back({sphere.position_m, {}, sphere.radius_m + body_m});
    }
    const Barrier barrier = barrier_in(scene);
    std::vector<Obstacle> named;
    named.reserve(barrier.spheres.size());
    for (const std::size_t sphere : barrier.spheres) named.push_back(grown[sphere]);
    if (named.empty()) {
      // Any way passes within half a diagonal of the points of some walk.
      REQUIRE(grid_joins_corners(grown, steps, -0.87 / steps));
      ++ways;
    } else {
      // A step between two points that clear a sphere by a millimetre cannot dip into it.
      REQUIRE_FALSE(grid_joins_corners(named, steps, 0.001));
      ++barriers;
    }
  }
  CHECK(std::min(ways, barriers) > trials(200) / 5);
}

TEST_CASE("A gap of a hundredth of a millimetre is told from none, in a small box or a long one", "[maze]") {
  const double closing_m = 0.25 / std::numbers::sqrt2 - 0.1;
  const double length_m = GENERATE(4.0, 1e4);
  const auto barrier_of = [&](double radius_m) {
    Scene scene = walled(0.25, radius_m);
    scene.bounds.lower_m[0] = -length_m;
    scene.bounds.upper_m[0] = length_m;
    return barrier_in(scene);
  };
  CHECK(barrier_of(closing_m + 1e-5).kind == Barrier::Kind::sealed);
  CHECK(barrier_of(closing_m - 1e-5).kind == Barrier::Kind::narrow);
  CHECK(barrier_of(closing_m - 0.01 + 1e-5).kind == Barrier::Kind::narrow);
  CHECK(barrier_of(closing_m - 0.01 - 1e-5).spheres.empty());
}

TEST_CASE("The safe planner names a barrier for less than ten times the work of flying through a hole in it",
          "[maze]") {
  const int moving = GENERATE(0, 200);
  const auto check = [&](Scene scene, auto is_in_hole) {
    scene.obstacle_count = moving;
    const Flight refused = safe_flight(scene);
    CHECK(refused.outcome() == Outcome::blocked);
    CHECK_THAT(refused.failure, ContainsSubstring("sealed off from vehicle.goal by fixed spheres"));
    CHECK(std::cmp_greater_equal(refused.blocking_spheres.at(0), moving));
    std::erase_if(scene.added, [&](const Obstacle& sphere) { return is_in_hole(sphere.position_m); });
    const Flight flown = safe_flight(scene);
    CHECK(flown.outcome() == Outcome::success);
    CHECK(refused.effort < 10 * flown.effort);
  };
  check(three_across(0), [](const Xyz& at_m) { return at_m[1] > 0.5; });
  check(walled(0.2, 0.1), [](const Xyz& at_m) { return distance(at_m, {0, -0.4, 1}) < 0.5; });
  const maze::Vehicle level{.goal_m = {2.5, 1, 1}};
  for (const Xyz& end_m : {level.start_m, level.goal_m}) {
    check({.added = shell_around(end_m), .vehicle = level}, [&](const Xyz& at_m) { return at_m[1] < end_m[1] - 0.3; });
  }
}

TEST_CASE("Only the spheres that a barrier needs are named", "[maze]") {
  Scene scene = three_across(60);
  scene.velocity_bounds_m_s = {};
  scene.radius_bounds_m = {0.01, 0.02};
  scene.vehicle.goal_m = {3.7, 1.7, 0.3};
  const Flight flight = safe_flight(scene);
  CHECK(flight.blocking_spheres == Indices{60, 61, 62});
  CHECK_THAT(flight.failure,
             ContainsSubstring("spheres 60, 61 and 62. The spheres placed by hand are numbered from 60."));
}

TEST_CASE("Spheres that move are never said to seal the way", "[maze]") {
  Scene scene = three_across(0);
  scene.added[1].velocity_m_s = {1e-4, 0, 0};
  CHECK_THAT(safe_flight(scene).failure, ContainsSubstring("no gap past spheres 0, 1 and 2 opens in the 60 s"));
  scene.added[1].velocity_m_s = {0.5, 0, 0};
  CHECK(safe_flight(scene).outcome() == Outcome::success);
}

TEST_CASE("A search that gives up says so, and its progress rises all the way", "[maze]") {
  // A piston, which never leaves a gap and never stays put.
  const Maze tube({.bounds = {{-2.2, -0.25, 0.75}, {4, 0.25, 1.25}},
                   .obstacle_count = 0,
                   .added = {{{0, 0, 1}, {0.02, 0, 0}, 0.25}},
                   .vehicle = {.start_m = {-2, 0, 1}, .goal_m = {2, 0, 1}}});
  Job<Flight> job = maze::fly(tube, maze::Planner::safe);
  std::vector<double> shares;
  while (!job.step(std::chrono::milliseconds(0))) {
    if (job.progress().stage == "Searching for a flight") shares.push_back(job.progress().fraction);
  }
  const Flight flight = job.finish();
  CHECK(flight.outcome() == Outcome::gave_up);
  CHECK_THAT(flight.failure, ContainsSubstring("no flight that arrives within 60 s, and gave up"));
  CHECK(flight.trajectory.empty());
  REQUIRE(std::ranges::is_sorted(shares));
  CHECK(Interval{0.2, 0.6}.contains(shares[shares.size() / 2]));
  CHECK(Interval{0.5, 1}.contains(shares.back()));
}

}  // namespace
}  // namespace cairn::test
