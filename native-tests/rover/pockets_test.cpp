#include "cairn/rover/planning/grid/pockets.hpp"

#include "cairn/base/random.hpp"
#include "cairn/rover/planning/grid/divide.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// Hills with slopes that are one-way for a rover which climbs little, and with slabs whose ledges seal their tops.
Site broken_hills(GridSize size) {
  return dem(size, [random = Random(1)](Vec2 point) mutable {
    const bool is_slab = std::fmod(point.x, 23) < 14 && std::fmod(point.y, 19) < 11;
    const bool is_rock = random.uniform() < 0.004;
    return 2 * std::sin(point.x / 8) * std::sin(point.y / 7) + (is_slab ? 0.3 : 0) + (is_rock ? 1 : 0);
  });
}

Cell draw_drivable(const MoveGraph& graph, Random& random) {
  for (;;) {
    const Cell cell{random.below(graph.size().cols), random.below(graph.size().rows)};
    if (graph.moves_from()[cell] != 0) return cell;
  }
}

Grid<std::uint8_t> reach_of(const MoveGraph& graph, Cell cell, Direction direction) {
  Grid<std::uint8_t> marks(graph.size());
  mark_reach(graph, cell, direction, marks).finish();
  return marks;
}

TEST_CASE("A flood and a pocket hold just what a whole search reaches") {
  const Direction direction = GENERATE(Direction::outward, Direction::inward);
  const Site site = broken_hills({90, 70});
  const Planner planner = planner_for(site, {.max_climb_deg = 14});
  const MoveGraph& graph = planner.graph();
  const MoveGraph::Reversed reversed{graph};
  Random random(2);
  PathSearch search;
  std::array<int, 2> kinds{};
  for (int trial = 0; trial < trials(60); ++trial) {
    const Cell cell = draw_drivable(graph, random);
    search.begin_tree(graph.node_count(), graph.node_at(cell));
    (direction == Direction::outward ? search.grow_within(graph) : search.grow_within(reversed)).finish();
    Grid<std::uint8_t> expected(graph.size());
    Pocket settled;
    double furthest_m = 0;
    for (Node node = 0; node < graph.node_count(); ++node) {
      if (!search.is_settled(node)) continue;
      expected.values()[settled.emplace_back(node)] = 1;
      furthest_m = std::max(furthest_m, norm(as_vector(graph.size().cell_of(node) - cell)));
    }
    REQUIRE(reach_of(graph, cell, direction) == expected);
    REQUIRE(pocket_within(graph, graph.node_at(cell), direction, centre_of(cell), 25) ==
            (furthest_m > 25 ? Pocket{} : settled));
    ++kinds.at(furthest_m > 25 ? 1 : 0);
  }
  CHECK(std::ranges::min(kinds) > 2);
}

TEST_CASE("A look around one end says what a whole planner with looser limits would") {
  const Site site = broken_hills({260, 130});
  const std::vector<Zone> zones{{.rings = {{Vec2{150, -5}, Vec2{140, 135}}}, .is_fence = true}};
  Planner planner = planner_for(site, {.max_climb_deg = 14, .position_error_m = 0});
  const Rover looser{.max_climb_deg = 14, .max_step_m = 2, .position_error_m = 0};
  Planner whole = planner_for(site, looser);
  for (Planner* each : {&planner, &whole}) each->set_zones(zones).finish();
  const MoveGraph& graph = planner.graph();
  Random random(3);
  std::array<int, 2> answers{};
  for (int trial = 0; trial < trials(40); ++trial) {
    const Cell end = draw_drivable(graph, random);
    const Cell other = draw_drivable(graph, random);
    const auto [direction, back] = trial % 2 == 0 ? std::pair(Direction::outward, Direction::inward)
                                                  : std::pair(Direction::inward, Direction::outward);
    const Grid<std::uint8_t> far_side = reach_of(graph, other, back);
    if (far_side[end] != 0) continue;
    const Divide divide{graph.surface(), end, direction, far_side};
    const std::uint8_t expected = reach_of(whole.graph(), end, direction)[other];
    REQUIRE(divide.is_crossed_by(looser, graph.surface().keepout()).finish() == (expected != 0));
    ++answers.at(expected);
  }
  CHECK(std::ranges::min(answers) > 2);
}

TEST_CASE("A small sealed end is explained with no search, and no second assessment of the site") {
  constexpr int side = 500;
  constexpr Vec2 table{400, 300};
  const auto [height_m, cause] = GENERATE(std::pair(0.5, "a ledge or rough ground"), std::pair(3.0, "a slope, step"));
  const Site site =
      dem({side, side}, [top_m = height_m, table](Vec2 point) { return norm(point - table) < 10 ? top_m : 0; });
  Planner planner = planner_for(site);
  const MoveGraph& graph = planner.graph();
  const std::vector<std::pair<std::vector<Waypoint>, Order>> missions{
      {{{Vec2{20, 20}}, {table}}, Order::given},
      {{{table}, {Vec2{20, 20}}}, Order::given},
      {{{Vec2{20, 20}}, {table}, {Vec2{30, 20}}}, Order::best}};
  for (const auto& [waypoints, order] : missions) {
    Job<Route> planning = planner.plan(waypoints, {.order = order});
    // A search pauses every 2,048 nodes, and an assessment after every row.
    std::map<std::string_view, int> pauses;
    while (!planning.step({})) ++pauses[planning.progress().stage];
    CHECK(pauses["Finding the route"] + pauses["Finding the best order"] < 50);
    CHECK(Interval{1, side}.contains(pauses["Measuring slopes"]));
    CHECK_FAILS(planning.finish(), std::string("no_route.*every way crosses ") + cause);

    const Blockage& blockage = planner.blockage().value();
    const bool is_start_sealed = waypoints.front().position == Position(table);
    CHECK((is_start_sealed ? Interval{200, 320} : Interval{0.99 * side * side, side * side})
              .contains(blockage.reachable_m2));
    CHECK(blockage.edge.size() > 50);
    for (const auto& [cell, hazard] : blockage.edge) CHECK(Interval{7, 13}.contains(norm(centre_of(cell) - table)));
    const Vec2 goal = is_start_sealed ? Vec2{20, 20} : table;
    double least_m = HUGE_VAL;
    for_each_cell("", graph.size(), [&](Cell cell) {
      if (blockage.reachable[cell] != 0) least_m = std::min(least_m, norm(centre_of(cell) - goal));
    }).finish();
    CHECK(blockage.gap_m == least_m);
  }
}

}  // namespace
}  // namespace cairn::test
