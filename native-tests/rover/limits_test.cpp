#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// Rising to the east.
HeightFunction ramp(double slope_deg) {
  return [=](Vec2 point) { return 100 + std::tan(to_radians(slope_deg)) * point.x; };
}

/// Level ground with a row of things of one class and height across it at x = 20.
Site with_barrier(std::uint8_t classification, double height_m, double slope_deg = 0) {
  std::vector<LasPoint> points = scan({40, 20}, 4, ramp(slope_deg), 0.02);
  for (LasPoint point : scan({1, 20}, 20, ramp(0))) {
    point.xy.x += 20;
    points.push_back({point.xy, ramp(slope_deg)(point.xy) + height_m, classification});
  }
  return load_points(points);
}

const std::vector<Position> west_to_east{Vec2{5, 10}, Vec2{35, 10}};
const std::vector<Position> east_to_west{Vec2{35, 10}, Vec2{5, 10}};

TEST_CASE("A sharp 0.3 m ledge blocks, whichever way it runs and however fine the cells") {
  const double cell_m = GENERATE(0.1, 0.25, 0.5, 1.0, 2.0);
  const double lean = GENERATE(0.0, 0.3, 1.0);
  const double slope_deg = GENERATE(0, 15);
  CAPTURE(cell_m, lean, slope_deg);
  const auto with_ledge = [&](double ledge_m) {
    const auto height_m = [&](Vec2 point) {
      return ramp(slope_deg)(point) + (point.x - 20 > lean * (point.y - 10) ? ledge_m : 0);
    };
    return dem({static_cast<int>(40 / cell_m), static_cast<int>(20 / cell_m)}, height_m, {cell_m, cell_m});
  };
  CHECK_FAILS(plan(with_ledge(0.3), west_to_east), "no_route");
  CHECK_FAILS(plan(with_ledge(0.3), east_to_west), "no_route");
  CHECK(plan(with_ledge(0.15), west_to_east).measures.length_m < 33);
}

TEST_CASE("A ledge in dense LiDAR blocks even where it falls inside a cell") {
  const Site site = load_points(scan({40, 20}, 20, [](Vec2 point) { return point.x > 20.5 ? 100.35 : 100; }, 0.01));
  CHECK_FAILS(plan(site, west_to_east), "no_route");
}

TEST_CASE("A 20 degree plane at 2 points a square metre reads as 20 degrees") {
  const Site site = load_points(scan({40, 40}, 2, ramp(20), 0.02));
  const Planner planner = planner_for(site);
  const Surface& surface = planner.graph().surface();
  Interval slopes_deg;
  site.size().for_each_near({20, 20}, {17, 17}, [&](Cell cell) {
    slopes_deg.include(slope_deg(surface.gradient(cell).steepness()));
    REQUIRE(planner.graph().headings_in(cell) == every_move);
  });
  CHECK_THAT(slopes_deg.low, WithinAbs(20, 1.5));
  CHECK_THAT(slopes_deg.high, WithinAbs(20, 1.5));
}

TEST_CASE("Climb, descent and side tilt are separate limits") {
  const Site site = dem({40, 20}, ramp(30));
  const Measures up = plan(site, west_to_east).measures;
  CHECK_THAT(up.max_climb_deg, WithinAbs(30, 0.01));
  CHECK_THAT(up.climb_m, WithinAbs(30 * std::tan(to_radians(30)), 0.01));

  const Rover poor_climber{.max_climb_deg = 15};
  CHECK_FAILS(plan(site, west_to_east, poor_climber), "no_route");
  CHECK_THAT(plan(site, east_to_west, poor_climber).measures.max_descent_deg, WithinAbs(30, 0.01));
  CHECK_FAILS(plan(site, east_to_west, {.max_descent_deg = 15}), "no_route");

  // Along the slope it would tilt 30 degrees. So it would in the turns of a zigzag, unless it may do that.
  CHECK_FAILS(plan(site, {Vec2{20.5, 2.5}, Vec2{20.5, 17.5}}), "no_route.*max_turn_tilt_deg \\(25°\\)");
  const Route across = plan(site, {Vec2{20.5, 2.5}, Vec2{20.5, 17.5}}, {.max_turn_tilt_deg = 31});
  CHECK(across.measures.max_side_tilt_deg <= 25);
  CHECK_THAT(across.measures.max_turn_tilt_deg, WithinAbs(30, 0.01));
  CHECK(across.measures.length_m > 20);
  CHECK(plan(site, {Vec2{20.5, 2.5}, Vec2{20.5, 17.5}}, {.max_side_tilt_deg = 31}).points.size() == 2);
}

TEST_CASE("A measure that rounds to its limit is said to be a little over it") {
  const Rover rover{.max_climb_deg = 1, .max_descent_deg = 1};
  CHECK_FAILS(plan(dem({40, 20}, ramp(30)), west_to_east, rover), "the slope is 30°, past");
  CHECK_FAILS(plan(dem({40, 20}, ramp(25.3)), west_to_east, rover), "the slope is a little over 25°, past");
}

TEST_CASE("A narrow crest is not averaged away") {
  // One column of cells is tilted 29 degrees sideways; the plane over three columns sees 20.
  const Site site = dem({9, 9}, [](Vec2 point) { return (point.y - 4.5) * (cell_at(point).col == 4 ? 0.55 : 0.27); });
  const Planner planner = planner_for(site, {.max_step_m = 9});
  CHECK(slope_deg(planner.graph().surface().gradient({4, 4}).y) < 21);
  CHECK(planner.graph().surface().hazard({4, 4}, {1, 0}) == Hazard::side_tilt);
}

TEST_CASE("The rover neither jumps a barrier nor slips through a corner") {
  const std::vector<Position> across{Vec2{1, 1}, Vec2{7, 5}};
  CHECK_FAILS(plan(drawn({"....#...", "....#...", "....#...", "....#...", "....#...", "....#..."}), across),
              "no_route");
  CHECK_FAILS(plan(drawn({".#......", "..#.....", "...#....", "....#...", ".....#..", "......#."}), across),
              "no_route");
}

TEST_CASE("A gap must be as wide as the rover") {
  const Site site = drawn({"....#....", "....#....", "....#....", ".........", "....#....", "....#....", "....#...."});
  const std::vector<Position> through{Vec2{1.5, 3.5}, Vec2{7.5, 3.5}};
  CHECK(plan(site, through, {.width_m = 1}).points.size() == 2);
  CHECK_FAILS(plan(site, through, {.width_m = 1.1}), "no_route");
}

TEST_CASE("Brush, water and buildings block; grass and canopy do not") {
  const double slope_deg = GENERATE(0, 24);
  CAPTURE(slope_deg);
  const Site brush = with_barrier(las_class::low_vegetation, 0.7, slope_deg);
  CHECK_FAILS(plan(brush, west_to_east), "no_route.*vegetation.*cannot tell brush from rocks.*obstacle_min_height_m");
  CHECK_FAILS(plan(with_barrier(las_class::water, 0, slope_deg), west_to_east), "no_route.*every way crosses");
  CHECK_FAILS(plan(with_barrier(las_class::building, 6, slope_deg), west_to_east), "no_route");
  for (const double height_m : {0.1, 1.5, 12.0}) {
    CHECK(plan(with_barrier(las_class::unclassified, height_m, slope_deg), west_to_east).points.size() == 2);
  }
  for (const Rover& rover :
       {Rover{.obstacle_min_points = 0}, Rover{.obstacle_min_points = 60}, Rover{.obstacle_min_height_m = 1}}) {
    CHECK(plan(brush, west_to_east, rover).points.size() == 2);
  }
}

TEST_CASE("A wall or a ditch blocks in a survey that classes only its ground") {
  const double points_per_m2 = GENERATE(2, 8);
  const double offset_m = GENERATE(2.0, -1.5);
  CAPTURE(points_per_m2, offset_m);
  std::vector<LasPoint> points = scan({40, 20}, points_per_m2, ramp(5), 0.02);
  for (LasPoint& point : points) {
    if (std::abs(point.xy.x - 20.3) < 1.2) point = {point.xy, point.z + offset_m, las_class::unclassified};
  }
  CHECK_FAILS(plan(load_points(points), west_to_east), "no_route");
}

TEST_CASE("A ledge blocks in a dense survey with no classes at all") {
  const auto unclassed = [](double ledge_m) {
    std::vector<LasPoint> points =
        scan({40, 20}, 40, [=](Vec2 point) { return ramp(10)(point) + (point.x > 20.5 ? ledge_m : 0); }, 0.02);
    for (LasPoint& point : points) point.classification = las_class::unclassified;
    return load_points(points);
  };
  CHECK_FAILS(plan(unclassed(0.55), west_to_east), "no_route");
  CHECK(plan(unclassed(0), west_to_east).points.size() == 2);
}

TEST_CASE("On fine cells, a ledge that falls inside one still blocks, and is named as the cause") {
  const double cell_m = GENERATE(0.2, 0.25, 0.3);
  const int side = static_cast<int>(40 / cell_m);
  const Site site =
      dem({side, side / 2}, [&](Vec2 point) { return 0.2 * std::clamp(std::floor(point.x / cell_m) - 70, 0.0, 2.0); },
          {cell_m, cell_m});
  CHECK_FAILS(plan(site, west_to_east), "no_route.*past max_step_m \\(0.22 m\\)");
}

TEST_CASE("A long rover feels a bank that is only as wide as itself") {
  const Site site =
      dem({100, 100}, [](Vec2 point) { return 0.65 * std::clamp(point.y - 5.05, -0.6, 0.6); }, {0.1, 0.1});
  const Planner planner = planner_for(site, {.width_m = 1.2, .length_m = 2.4, .max_step_m = 9});
  CHECK(slope_deg(planner.graph().surface().gradient({50, 50}).y) < 25);
  CHECK(planner.graph().surface().hazard({50, 50}, {1, 0}) == Hazard::side_tilt);
}

TEST_CASE("On coarse cells, a break in slope is not a ledge, and the route still reaches its waypoints") {
  const Site site =
      dem({30, 30}, [](Vec2 point) { return std::round(20 * std::sin(point.x / 150) + point.y / 20); }, {22, 30});
  const Route route = plan(site, {Vec2{40, 50}, Vec2{600, 800}});
  CHECK(norm(std::get<Vec2>(route.points.back().position) - Vec2{600, 800}) < 0.01);
  CHECK(route.measures.length_m < 1100);
}

}  // namespace
}  // namespace cairn::test
