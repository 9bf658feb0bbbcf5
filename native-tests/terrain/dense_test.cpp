// Drone surveys: generated clouds with noise, grass and strays, against their truth.
#include <algorithm>
#include <cstdlib>

#include "cairn/rover/json.hpp"
#include "cairn/terrain/lidar/density.hpp"
#include "cairn/terrain/loader.hpp"
#include "cairn/terrain/site_file.hpp"
#include "support/checks.hpp"
#include "support/drone_survey.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

Site load_dense(const std::vector<LasPoint>& points, const LoadOptions& options = {}) {
  return load({{"flight.las", las_bytes(points, {.is_compressed = false})}}, options);
}

GroundScore score_of(const Flight& flight, const LoadOptions& options = {}) {
  const DroneSurvey survey(flight);
  const Site site = load_dense(survey.points(), options);
  return survey.score(Surface::assess(site, {}).finish());
}

/// 12 by 8 m.
std::vector<LasPoint> dense_yard(const HeightFunction& relief_m, double noise_m = 0.04) {
  return scan({12, 8}, 120, [&](Vec2 point) { return 100 + 0.05 * point.x + relief_m(point); }, noise_m);
}

double no_relief(Vec2 /*point*/) { return 0; }

const std::vector<Position> across_yard{Vec2{2, 4}, Vec2{10, 4}};

TEST_CASE("A dense, noisy cloud leaves open ground open, and its rocks, wall and trench are found") {
  const bool is_full = std::getenv("CAIRN_FULL") != nullptr;
  int rocks = 0;
  int missed_rocks = 0;
  for (const auto& [points_per_m2, noise_m] : {std::pair{100, 0.02}, {100, 0.05}, {500, 0.05}}) {
    for (const Classes classes : {Classes::none, Classes::all_ground, Classes::sorted}) {
      CAPTURE(points_per_m2, noise_m, classes);
      const GroundScore score = score_of({.points_per_m2 = 1.0 * points_per_m2,
                                          .noise_m = noise_m,
                                          .classes = classes,
                                          .plots_per_side = is_full ? 12 : 5,
                                          .seed = static_cast<std::uint64_t>(rocks)});
      CHECK(score.blocked_share < 0.01);
      // Grass that is not classed lifts the median by about 15 mm.
      CHECK_THAT(score.bias_m, WithinAbs(0, classes == Classes::sorted ? 0.003 : 0.02));
      CHECK(score.wall_misses + score.trench_misses == 0);
      rocks += score.rocks;
      missed_rocks += score.missed_rocks;
    }
  }
  CHECK(missed_rocks <= 0.02 * rocks);
}

TEST_CASE("In a dense cloud, rocks that the rover can climb do not block") {
  const GroundScore score = score_of({.noise_m = 0.03, .rock_height_m = 0.1, .plots_per_side = 5});
  CHECK(score.missed_rocks == score.rocks);
}

TEST_CASE("Coarser cells keep a dense cloud's rocks, wall and trench") {
  const double cell_m = GENERATE(1.0, 3.0);
  const GroundScore score = score_of({.plots_per_side = 6}, {.cell_m = cell_m});
  CHECK(score.missed_rocks + score.wall_misses + score.trench_misses == 0);
  if (cell_m == 1) CHECK(score.blocked_share < 0.01);
}

TEST_CASE("The size of the cells follows the density, and the memory that there is") {
  CHECK(choose_cells({}, 30, 1e4).cell_m == 1);
  CHECK(choose_cells({}, 50, 1e4).cell_m == 0.5);
  CHECK(choose_cells({}, 100, 1e4).cell_m == 0.25);
  CHECK(choose_cells({}, 100, 2e6).cell_m == 0.5);
  CHECK(choose_cells({}, 100, 2e7).cell_m == 1);
  CHECK(choose_cells(1, 100, 1e4).bins_per_cell == 4);
  CHECK(choose_cells(5, 8, 1e4).bins_per_cell == 5);
  CHECK(choose_cells(5, 8, 1e8).bins_per_cell == 1);
}

TEST_CASE("A dense cloud is known as one though a far stray swells its bounds") {
  std::vector<LasPoint> points = scan({30, 30}, 100, no_relief, 0.04);
  if (GENERATE(false, true)) {
    std::ranges::sort(points, {}, [](const LasPoint& point) { return point.xy.x; });
  }
  points.push_back({.xy = {90, 90}, .classification = las_class::low_noise});
  CHECK(load_dense(points).frame.cell_m().x == 0.25);
}

TEST_CASE("A dense cloud gives the same raster in any order and any tiles, and its bins do not grow with its points") {
  std::vector<LasPoint> points =
      DroneSurvey({.points_per_m2 = 500, .classes = Classes::sorted, .plots_per_side = 4}).points();
  for (LasPoint& point : points) point.xy = {round_to(point.xy.x, 128), round_to(point.xy.y, 128)};
  const LasLayout layout{.is_compressed = false, .xy_resolution = 1.0 / 128};
  const MemoryTree whole({{"whole.las", las_bytes(points, layout)}});
  const Site site = load_site(whole);

  std::ranges::reverse(points);
  const auto east = std::ranges::partition(points, [](const LasPoint& point) { return point.xy.x < 7.7; });
  const MemoryTree tiles({{"west.las", las_bytes({points.begin(), east.begin()}, layout)},
                          {"east.las", las_bytes({east.begin(), east.end()}, layout)}});
  SiteLoader loader(tiles, {});
  for (std::size_t part = loader.parts().size(); part-- > 0;) {
    loader.merge(part, PointBins::from_bytes(loader.decode_part(part).to_bytes()));
  }
  CHECK_THAT((loader.preview().height_m[{30, 50}]), WithinAbs(site.height_m[Cell{30, 50}], 0.5));
  CHECK(same_raster(loader.finish().finish(), site));

  Binning binning = loader.parts().front().task.binning;
  binning.cloud_share = 0;
  PointBins bins;
  bins.add(points, binning);
  const std::size_t bytes = bins.to_bytes().size();
  for (LasPoint& point : points) point.z += 0.01;
  bins.add(points, binning);
  CHECK(bins.to_bytes().size() == bytes);
}

TEST_CASE("A dense cloud's thin things and holes are not taken for noise") {
  CHECK(plan(load_dense(dense_yard(no_relief)), across_yard).points.size() == 2);
  const auto is_on_line = [](Vec2 point, double width_m) { return std::abs(point.x - 6.1) < width_m / 2; };
  std::vector<LasPoint> points = dense_yard(no_relief);
  SECTION("a tall, thin wall, seen only from above") {
    points = dense_yard([&](Vec2 point) { return is_on_line(point, 0.2) ? 2 : 0; });
    const bool is_classed = GENERATE(false, true);
    for (LasPoint& point : points) {
      if (!is_classed || is_on_line(point.xy, 0.2)) point.classification = las_class::unclassified;
    }
  }
  SECTION("a wire with a return every 0.3 m") {
    for (int index = 0; index < 27; ++index) points.push_back({{6.1, 0.3 * index}, 101, las_class::unclassified});
  }
  SECTION("a trench that gave no returns") {
    std::erase_if(points, [&](const LasPoint& point) { return is_on_line(point.xy, 0.6); });
  }
  CHECK_FAILS(plan(load_dense(points), across_yard), "no_route");
}

TEST_CASE("A rover drives under the trees of a dense LiDAR survey") {
  std::vector<LasPoint> points = dense_yard(no_relief, 0.02);
  const bool is_classed = GENERATE(false, true);
  Random random(3);
  for (LasPoint& point : points) {
    if (!is_classed) point.classification = las_class::unclassified;
    if (std::abs(point.xy.x - 6) > 2 || random.uniform() < 0.2) continue;
    point = {point.xy, point.z + random.uniform(3, 6), las_class::unclassified, false, random.uniform() < 0.7};
  }
  CHECK(plan(load_dense(points), across_yard).measures.length_m < 8.5);
}

TEST_CASE("Noise is reported, is stored, and is warned of when it passes the rover's step") {
  const Flight flight{.points_per_m2 = 100, .noise_m = 0.05, .grass_share = 0, .plots_per_side = 4};
  const Site site = load_dense(DroneSurvey(flight).points());
  const Json points = site_json(site)["points"];
  CHECK_THAT(points["noise_m"].get<double>(), WithinAbs(0.05, 0.005));
  CHECK_THAT(points["smallest_step_m"].get<double>(), WithinAbs(0.12, 0.03));
  MemorySink file;
  write_site_file(site, "", file);
  CHECK(site_json(load({{"site.cairn", file.bytes}}))["points"] == points);
  CHECK(site_json(load(files_at(fixture("version-1.cairn"))))["points"]["noise_m"].is_null());

  const std::vector<Position> between_rocks{Vec2{2, 12}, Vec2{14, 12}};
  CHECK_THAT(joined(plan(site, between_rocks).warnings), !ContainsSubstring("noise"));
  CHECK_THAT(joined(plan(site, between_rocks, {.max_step_m = 0.11}).warnings), ContainsSubstring("0.05 m of noise"));
  CHECK_FAILS(plan(site, between_rocks, {.max_step_m = 0.02}), "cannot show a step under 0.1.*cleaner survey");

  // Uniform noise within 0.05 m has a deviation of 0.029 m.
  const Site airborne = load_points(scan({40, 40}, 4, no_relief, 0.05));
  CHECK_THAT(airborne.facts.points.value().noise_m.value(), WithinAbs(0.029, 0.006));
}

}  // namespace
}  // namespace cairn::test
