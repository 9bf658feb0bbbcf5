#include <numbers>

#include "cairn/obstacles/draw.hpp"
#include "cairn/obstacles/moving_ai.hpp"
#include "obstacles/support.hpp"

namespace cairn::test {
namespace {

World level_world(const Mask& mask, Rules rules, std::optional<double> penalty_m = {}) {
  World world(Grid<double>(mask.size(), 100), rules);
  world.add_obstacles(mask, penalty_m);
  return world;
}

Mask speckled(GridSize size, double share, Random& random) {
  Mask mask(size);
  std::ranges::generate(mask.values(), [&] { return random.uniform() < share ? 1 : 0; });
  return mask;
}

TEST_CASE("Only PASSAGE's rule slips between obstacles that touch at a corner", "[obstacles]") {
  const Mask mask = mask_of({".#", "#."});
  const Endpoints ends{{0, 0}, {1, 1}};
  for (const Objective& objective : objectives) {
    CHECK(route_in(level_world(mask, {}), objective.name, ends).value().cost == 30 * std::numbers::sqrt2);
  }
  CHECK_FALSE(route_in(level_world(mask, {.corners = Corners::strict}), "distance", ends));
  CHECK(route_in(level_world(mask_of({".#", ".."}), {.corners = Corners::strict}), "distance", ends).value().cost ==
        60);
}

TEST_CASE("A route from a cell to itself costs nothing, and none starts in an obstacle", "[obstacles]") {
  const World world = level_world(mask_of({".#"}), {});
  const GridRoute stay = route_in(world, "energy", {{0, 0}, {0, 0}}).value();
  CHECK(std::tuple(stay.cells.size(), stay.cost, stay.expansions) == std::tuple(1, 0, 0));
  CHECK_FALSE(route_in(world, "energy", {{1, 0}, {0, 0}}));
}

TEST_CASE("With the penalty, a route crosses a wall and pays as PASSAGE's does", "[obstacles]") {
  const Mask wall = mask_of({".##."});
  const World world = level_world(wall, {}, 1e8);
  const auto cost = [&](const char* objective) { return route_in(world, objective, {{0, 0}, {3, 0}}).value().cost; };
  CHECK_THAT(cost("elevation"), WithinRel(2 * 63.4 * 30 + 30, 1e-12));
  CHECK_THAT(cost("slope"), WithinRel(8886.2 * 30 + 90, 1e-12));
  CHECK(cost("energy") == 1125.3e8 + 90);
}

TEST_CASE("On random worlds, the flood and the guided search agree with a search of everything", "[obstacles]") {
  Random random(1);
  PathSearch whole;
  int disconnected = 0;
  for (int trial = 0; trial < trials(600); ++trial) {
    const GridSize size{1 + random.below(24), 2 + random.below(24)};
    const Corners corners = trial % 2 == 0 ? Corners::cut : Corners::strict;
    const Endpoints ends = draw_endpoints(size, random);
    Mask mask = speckled(size, random.uniform(0, 0.6), random);
    mask[ends.start] = mask[ends.goal] = 0;
    World world(rough_ground<double>(size), {random.uniform(1, 30), corners});
    world.add_obstacles(mask, trial % 3 == 0 ? std::optional(1e8) : std::nullopt);
    const Objective& objective = objectives.at(static_cast<std::size_t>(random.below(4)));

    const CostGraph graph(world, objective);
    whole.begin_tree(graph.node_count(), graph.node_at(ends.start));
    whole.grow_within(graph).finish();
    const std::optional<GridRoute> route = route_in(world, objective.name, ends);
    REQUIRE(route.has_value() == whole.is_settled(graph.node_at(ends.goal)));
    if (route) REQUIRE_THAT(route->cost, WithinRel(whole.cost_to(graph.node_at(ends.goal)), 1e-12));
    disconnected += route ? 0 : 1;
  }
  CHECK(disconnected > 20);
}

TEST_CASE("Landmarks change no scenario's length", "[obstacles]") {
  Random random(2);
  const World world = level_world(speckled({40, 40}, 0.33, random), moving_ai_rules);
  std::vector<Scenario> scenarios;
  while (scenarios.size() < 200 || !are_connected(world.blocked(), scenarios.back().ends, Corners::strict)) {
    scenarios.push_back({draw_endpoints({40, 40}, random)});
  }
  const std::vector<std::optional<double>> lengths = solve_scenarios(world, scenarios).finish();
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    const std::optional<GridRoute> route = route_in(world, "distance", scenarios[index].ends);
    REQUIRE_THAT(lengths[index].value_or(-1), WithinRel(route ? route->cost : -1, 1e-12));
  }
}

TEST_CASE("Moving AI files are read as people save them, or refused by line", "[obstacles]") {
  const std::string head = "type octile\nheight 2\nwidth 3\nmap\n";
  CHECK(read_moving_ai_map("\xEF\xBB\xBFType octile\r\nWIDTH 3\r\nheight 2\r\nmap\r\n.GS \r\n\r\n@TW") ==
        mask_of({"...", "###"}));
  CHECK_FAILS(read_moving_ai_map(head + "...\n..\n"), "Line 6: It has 2 cells");
  CHECK_FAILS(read_moving_ai_map(head + "...\n.x.\n"), "Line 6: .x. is not a kind of ground");
  CHECK_FAILS(read_moving_ai_map(head + "...\n"), "ends early");
  CHECK_FAILS(read_moving_ai_map(head + "...\n...\n...\n"), "Line 7: There are more rows");
  CHECK_FAILS(read_moving_ai_map("height 1000000\n"), "height is 1000000");
  CHECK_FAILS(read_moving_ai_map("P5\n"), "begins with the lines");

  const Scenario read = read_scenarios("version 1\n0\tmy maps/a.map\t3\t2\t2\t1\t1\t0\t1.41\n", {3, 2}).at(0);
  CHECK(std::tuple(read.ends.start, read.ends.goal, read.listed_length) == std::tuple(Cell{2, 1}, Cell{1, 0}, 1.41));
  CHECK_FAILS(read_scenarios("0 a.map 4 2 0 0 1 0 1", {3, 2}), "Line 1: It is for a map of 4 by 2");
  CHECK_FAILS(read_scenarios("0 a.map 3 2 0 2 1 0 1", {3, 2}), "start y is 2");
  CHECK_FAILS(read_scenarios("version 1", {3, 2}), "no scenario");
}

}  // namespace
}  // namespace cairn::test
