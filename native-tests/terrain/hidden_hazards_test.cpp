// Hazards that sparse returns, coarse cells or a misread class could hide, and open ground that they could block.
#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/terrain/raster/inner_steps.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

double gentle_rise(Vec2 point) { return 100.3 + 0.05 * point.x; }

const std::vector<Position> over_the_middle{Vec2{3, 15}, Vec2{27, 15}};

/// 30 m square. `Random` gives each trial other points.
std::vector<LasPoint> sparse_pulses(double points_per_m2, Random& random) {
  std::vector<LasPoint> points(static_cast<std::size_t>(900 * points_per_m2));
  for (LasPoint& point : points) {
    point.xy = {random.uniform(0, 29.99), random.uniform(0, 29.99)};
    point.z = gentle_rise(point.xy) + random.uniform(-0.02, 0.02);
  }
  return points;
}

bool has_route_over(const Site& site) {
  try {
    plan(site, over_the_middle, {.position_error_m = 0});
    return true;
  } catch (const Error& error) {
    REQUIRE(error.code == ErrorCode::no_route);
    return false;
  }
}

Site load_ascii_grid(int side, double cell_m, const HeightFunction& height_m, const LoadOptions& options = {}) {
  std::string text = fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize {1}\n", side, cell_m);
  for (int row = side - 1; row >= 0; --row) {
    for (int col = 0; col < side; ++col) text += fmt::format("{:.4f} ", height_m(centre_of({col, row}) * cell_m));
  }
  return load({{"grid.asc", text}}, options);
}

TEST_CASE("No route slips between the returns of a band of water, wall or hedge") {
  struct Band {
    std::uint8_t las_class;
    double height_m;
    double width_m;
    double cell_m = 1;
    double points_per_m2 = 2;
  };
  const Band band = GENERATE(Band{las_class::water, 0, 1.5}, Band{las_class::building, 2, 1.5},
                             Band{las_class::unclassified, 2, 1.5}, Band{las_class::unclassified, 2, 1.5, 1, 8},
                             Band{las_class::unclassified, 0.8, 1.5}, Band{las_class::low_vegetation, 0.8, 2.5, 0.2});
  Random random(4);
  for (int trial = 0; trial < (band.cell_m < 1 ? 3 : 10); ++trial) {
    CAPTURE(int{band.las_class}, band.height_m, band.points_per_m2, trial);
    const double middle_m = random.uniform(14, 16);
    const double lean = trial % 2 == 0 ? 0 : random.uniform(-0.4, 0.4);
    std::vector<LasPoint> points = sparse_pulses(band.points_per_m2, random);
    for (LasPoint& point : points) {
      if (std::abs(point.xy.x - middle_m - lean * (point.xy.y - 15)) > norm({1, lean}) * band.width_m / 2) continue;
      point = {point.xy, point.z + band.height_m, band.las_class};
    }
    CHECK_FALSE(has_route_over(load_points(points, {.cell_m = band.cell_m})));
  }
}

TEST_CASE("A gate that ground returns show stays open") {
  Random random(5);
  for (int trial = 0; trial < 5; ++trial) {
    std::vector<LasPoint> points = sparse_pulses(2, random);
    for (LasPoint& point : points) {
      if (std::abs(point.xy.x - 15) < 0.75 && std::abs(point.xy.y - 15) > 2)
        point = {point.xy, 103, las_class::building};
    }
    CHECK(has_route_over(load_points(points)));
  }
}

TEST_CASE("Coarser cells keep an airborne survey's kerbs and brush") {
  Random random(6);
  std::vector<LasPoint> points = sparse_pulses(8, random);
  const LoadOptions coarse{.cell_m = 3};
  const auto blocks_middle = [&] {
    const Site site = load_points(points, coarse);
    return Surface::assess(site, {}).finish().hazard({4, 5}) != Hazard::none;
  };
  CHECK_FALSE(blocks_middle());
  const std::uint8_t las_class = GENERATE(las_class::ground, las_class::low_vegetation);
  for (LasPoint& point : points) {
    if (std::abs(point.xy.x - 13.5) < 0.3) point = {point.xy, point.z + 0.45, las_class};
  }
  CHECK(blocks_middle());
}

TEST_CASE("Coarser cells keep a raster's wall, and only where it is") {
  const double cell_m = GENERATE(1, 3);
  const auto with_wall_to = [&](double end_y_m) {
    const auto height_m = [&](Vec2 point) {
      return gentle_rise(point) + (std::abs(point.x - 13.5) < 0.1 && point.y < end_y_m ? 0.45 : 0);
    };
    return load_ascii_grid(300, 0.1, height_m, {.cell_m = cell_m});
  };
  CHECK_FAILS(plan(with_wall_to(30), over_the_middle), "no_route.*max_step_m");
  const Site partly = with_wall_to(9);
  CHECK(plan(partly, {Vec2{5, 22}, Vec2{25, 22}}).measures.length_m < 21);
  CHECK(plan(partly, {Vec2{5, 4}, Vec2{25, 4}}).measures.length_m > 22);
}

TEST_CASE("Steps that are found block by block are those of the whole raster, in any order") {
  Random random(7);
  Grid<float> height_m({300, 410});
  for (float& z_m : height_m.values()) z_m = random.uniform() < 0.01 ? NAN : static_cast<float>(random.uniform());
  constexpr Vec2 cell_m{0.1, 0.15};
  Grid<float> expected_m({43, 82});
  for_each_cell("", height_m.size(), [&](Cell cell) {
    float& highest_m = expected_m[{cell.col / 7, cell.row / 5}];
    highest_m = std::max(highest_m, static_cast<float>(StepGauge(cell_m).step_m(height_m, cell)));
  }).finish();

  InnerSteps steps(height_m.size(), cell_m, {7, 5}, GENERATE(false, true));
  // A stride with no factor in common with the count comes to every cell once.
  const std::size_t stride = GENERATE(1, 7919);
  for (std::size_t index = 0; index < height_m.values().size(); ++index) {
    const Cell cell = height_m.size().cell_of(index * stride % height_m.values().size());
    steps.add(cell, height_m[cell]);
  }
  CHECK(steps.finish(false).finish() == expected_m);
}

TEST_CASE("A raster that was resampled from a coarse one is warned of, whatever its pixels") {
  Random random(8);
  Grid<float> source_m({130, 130});
  for (float& z_m : source_m.values()) z_m = static_cast<float>(random.uniform(100, 101));
  const auto warnings_from = [&](double source_cell_m) {
    const auto height_m = [&](Vec2 point) { return height_at(source_m, point / source_cell_m); };
    return joined(load_ascii_grid(128, 1, height_m).facts.warnings);
  };
  CHECK_THAT(warnings_from(10), ContainsSubstring("resampled from data about 10") && ContainsSubstring("too coarse"));
  CHECK_THAT(warnings_from(4.7), ContainsSubstring("resampled"));
  CHECK_THAT(warnings_from(1), !ContainsSubstring("coarse"));
  const auto rolling = [](Vec2 point) { return 100 + std::sin(point.x / 4) + std::sin(point.y / 5); };
  CHECK_THAT(joined(load_ascii_grid(128, 1, rolling).facts.warnings), !ContainsSubstring("coarse"));
}

TEST_CASE("A normalised cloud is warned of") {
  std::vector<LasPoint> points = scan({20, 20}, 4, gentle_rise);
  CHECK_THAT(joined(load_points(points).facts.warnings), !ContainsSubstring("normalised"));
  for (LasPoint& point : points) point.z = 0;
  CHECK_THAT(joined(load_points(points).facts.warnings), ContainsSubstring("heights above ground"));
}

TEST_CASE("Classes whose meaning varies are named, and only the old class 11 is dropped") {
  const auto with_strip = [](std::uint8_t strip_class, int point_format, const LoadOptions& options = {}) {
    Random random(9);
    std::vector<LasPoint> points = sparse_pulses(4, random);
    for (LasPoint point : scan({4, 30}, 4, gentle_rise)) {
      point.xy.x += 13;
      points.push_back({point.xy, gentle_rise(point.xy) + 0.6, strip_class});
    }
    return load({{"strip.laz", las_bytes(points, {.point_format = point_format})}}, options);
  };
  const Site withheld = with_strip(las_class::road, 3);
  CHECK(has_route_over(withheld));
  CHECK_THAT(joined(withheld.facts.warnings), ContainsSubstring("class 11 were dropped"));
  const Site road = with_strip(las_class::road, 6);
  CHECK_FALSE(has_route_over(road));
  CHECK_THAT(joined(road.facts.warnings), !ContainsSubstring("class 11"));

  const Site overlap = with_strip(las_class::overlap, 3);
  CHECK_FALSE(has_route_over(overlap));
  CHECK_THAT(joined(overlap.facts.warnings), ContainsSubstring("--ignore-classes 12"));
  const Site dropped = with_strip(las_class::overlap, 3, {.ignore_classes = {12}});
  CHECK(has_route_over(dropped));
  CHECK_THAT(joined(dropped.facts.warnings), !ContainsSubstring("class 12"));
}

TEST_CASE("A bridge's deck is ground, whatever lies under it") {
  const double points_per_m2 = GENERATE(12, 100);
  const std::uint8_t below = GENERATE(las_class::water, las_class::ground);
  CAPTURE(points_per_m2, int{below});
  Random random(10);
  std::vector<LasPoint> points;
  for (const LasPoint& point : sparse_pulses(points_per_m2, random)) {
    const bool is_in_channel = std::abs(point.xy.x - 15) < 4;
    points.push_back(is_in_channel ? LasPoint{point.xy, point.z - 2.5, below} : point);
    if (is_in_channel && std::abs(point.xy.y - 15) < 3) points.push_back({point.xy, point.z, las_class::bridge_deck});
  }
  const Site site = load_points(points);
  CHECK(plan(site, over_the_middle).measures.length_m < 25);
  CHECK(plan(site, {Vec2{3, 3}, Vec2{27, 3}}).measures.length_m > 30);
}

}  // namespace
}  // namespace cairn::test
