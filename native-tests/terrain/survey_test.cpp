#include <algorithm>
#include <cstring>

#include "cairn/badlands/badlands.hpp"
#include "cairn/terrain/internal/geokeys.hpp"
#include "cairn/terrain/loader.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

double level(Vec2 /*point*/) { return 100; }

/// Ground, with brush, canopy and a building's points mixed in.
std::vector<LasPoint> mixed_scan() {
  const Badlands badlands(1);
  std::vector<LasPoint> points = scan({200, 150}, 11, [&](Vec2 point) { return badlands.height_m(point); }, 0.03);
  Random random(2);
  for (LasPoint& point : points) {
    if (random.uniform() > 0.4) continue;
    point.z += random.uniform(-0.5, 6);
    point.classification = static_cast<std::uint8_t>(random.uniform() < 0.01 ? las_class::building : 1);
  }
  return points;
}

template <class T>
std::string with_field(std::string bytes, std::size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
  return bytes;
}

TEST_CASE("The raster does not depend on threads, point order or how the survey is tiled") {
  std::vector<LasPoint> points = mixed_scan();
  // On whole millimetres, so that every file stores the same numbers.
  for (LasPoint& point : points) point.xy = {round_to(point.xy.x, 8), round_to(point.xy.y, 8)};
  const LasLayout layout{.xy_resolution = 0.125};
  const Files whole{{"whole.laz", las_bytes(points, layout)}};
  REQUIRE(SiteLoader(MemoryTree(whole), {}).parts().size() == 4);
  const Site site = load(whole);
  REQUIRE_FALSE(site.clutter.empty());
  CHECK(same_raster(load(whole, {}, 3), site));

  std::ranges::reverse(points);
  const auto east = std::ranges::partition(points, [](const LasPoint& point) { return point.xy.x < 77.7; });
  const Files tiles{{"west.laz", las_bytes({points.begin(), east.begin()}, layout)},
                    {"east.laz", las_bytes({east.begin(), east.end()}, layout)}};
  CHECK(same_raster(load(tiles, {}, 2), site));
}

TEST_CASE("A preview shows the parts that have been merged, and no others") {
  std::vector<LasPoint> points = scan({600, 50}, 7, [](Vec2 point) { return point.x / 10; });
  std::ranges::sort(points, {}, [](const LasPoint& point) { return point.xy.x; });
  const MemoryTree files({{"strip.laz", las_bytes(points)}});
  SiteLoader loader(files, {});
  loader.merge(0, decode(*files.open("strip.laz"), loader.parts()[0].task).finish());
  const auto [cell_m, height_m] = loader.preview();
  CHECK(cell_m == 2);
  CHECK(height_m.size() == GridSize{300, 25});
  CHECK_THAT((height_m[{50, 10}]), WithinAbs(10.1, 0.05));
  CHECK(std::isnan(height_m[{250, 10}]));
}

TEST_CASE("Bins come through bytes unchanged") {
  const MemoryTree files({{"scan.laz", las_bytes(mixed_scan())}});
  SiteLoader loader(files, {});
  for (std::size_t part = loader.parts().size(); part-- > 0;) {
    loader.merge(part,
                 PointBins::from_bytes(decode(*files.open("scan.laz"), loader.parts()[part].task).finish().to_bytes()));
  }
  CHECK(same_raster(loader.finish().finish(), load_site(files)));
}

TEST_CASE("Ground is known near points, and a gap in them is not filled") {
  std::vector<LasPoint> points = scan({40, 40}, 4, level);
  std::erase_if(points, [](const LasPoint& point) {
    return norm(point.xy - Vec2{12, 20}) < 4 || norm(point.xy - Vec2{30, 20}) < 1;
  });
  const Site site = load_points(points);
  CHECK(std::isnan(height_of(site, Vec2{12, 20})));
  CHECK(std::isnan(height_of(site, Vec2{13.5, 20.5})));
  CHECK_THAT(height_of(site, Vec2{30, 20}), WithinAbs(100, 0.002));
}

TEST_CASE("Sparse points and points on a regular grid both give their plane") {
  const auto plane = [](Vec2 point) { return 100 + 0.4 * point.x - 0.2 * point.y; };
  std::vector<LasPoint> points = scan({60, 60}, 0.15, plane);
  if (GENERATE(false, true)) {
    for (std::size_t index = 0; index < points.size(); ++index) {
      points[index].xy = centre_of(GridSize{24, 24}.cell_of(index)) * 3;
      points[index].z = plane(points[index].xy);
    }
  }
  const Site site = load_points(points);
  CHECK(site.known_share() > 0.85);
  double worst_m = 0;
  for_each_cell("", site.size(), [&](Cell cell) {
    if (site.is_known(cell)) {
      worst_m = std::max(worst_m, std::abs(site.height_m[cell] - plane(site.frame.lattice().to_crs(centre_of(cell)))));
    }
  }).finish();
  CHECK(worst_m < 0.005);
}

TEST_CASE("A handful of ground points among unclassed ones is called out, and the remedy works") {
  std::vector<LasPoint> points = scan({60, 60}, 4, level);
  for (LasPoint& point : points) point.classification = point.xy.y < 3 ? las_class::road : las_class::unclassified;
  CHECK_THAT(joined(load_points(points).facts.warnings), ContainsSubstring("--ignore-classes 2,8,11"));
  CHECK(load_points(points, {.ignore_classes = {2, 8, 11}}).known_share() > 0.9);
}

TEST_CASE("Classes can be ignored") {
  std::vector<LasPoint> points = scan({20, 20}, 4, level);
  points.push_back({.xy = {10, 10}, .z = 100.6, .classification = 49});
  CHECK(load_points(points).clutter.size() == 1);
  CHECK(load_points(points, {.ignore_classes = {49}}).clutter.empty());
}

TEST_CASE("Without a ground class, the filter finds the ground under a building, brush and outliers") {
  const auto hill = [](Vec2 point) { return 100 + 0.12 * point.x + std::sin(point.y / 9); };
  std::vector<LasPoint> points = scan({90, 60}, 3, hill, 0.02);
  for (std::size_t index = 0; LasPoint& point : points) {
    point.classification = las_class::unclassified;
    if (Box{{20, 32}, {20, 35}}.contains(point.xy)) point.z = 109;
    if (point.xy.x > 60 && index % 2 == 0) point = {point.xy, point.z + 7, las_class::unclassified, false, true};
    if (++index % 1500 == 0) point.z += index % 3000 == 0 ? 400 : -60;
  }
  const Site site = load_points(points);
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("SMRF"));
  CHECK(site.facts.height_m.low > 98.5);
  CHECK_THAT(height_of(site, Vec2{75, 30}), WithinAbs(hill({75, 30}), 0.05));
  CHECK_FAILS(plan(site, {Vec2{5, 28}, Vec2{26, 28}}), "a building, wall, boulder or ditch");
  CHECK(plan(site, {Vec2{5, 50}, Vec2{85, 50}}).measures.length_m < 85);
}

TEST_CASE("GeoTIFF keys are read as writers really set them") {
  const auto site_with = [](std::vector<std::uint16_t> keys, Vec2 corner, const std::string& wkt = "") {
    std::vector<LasPoint> points = scan({30, 30}, 2, level);
    for (LasPoint& point : points) point.xy = point.xy + corner;
    keys.insert(keys.begin(), {1, 1, 0, static_cast<std::uint16_t>(keys.size() / 4)});
    return load(
        {{"a.las",
          las_bytes(
              points,
              {.minor_version = 0, .point_format = 1, .is_compressed = false, .wkt = wkt, .geokey_directory = keys})}});
  };
  const auto code_of = [](const Site& site) {
    return site.frame.is_local() ? "local" : site.frame.georeference().crs()->code();
  };
  constexpr Vec2 utah{518'000, 4'250'000};
  // A projected key beats a geographic one; empty keys do not hide WKT; 32767 is not a code; empty WKT is none.
  CHECK(code_of(site_with({2048, 0, 1, 4269, 3072, 0, 1, 26912}, utah)) == "EPSG:26912");
  CHECK(code_of(site_with({0, 0, 0, 0}, utah, "EPSG:6341")) == "EPSG:6341");
  CHECK(code_of(site_with({3072, 0, 1, 32767}, utah)) == "local");
  CHECK(code_of(site_with({3072, 0, 1, 26912}, utah, " ")) == "EPSG:26912");

  const Site in_feet = site_with({3072, 0, 1, 26912, 3076, 0, 1, 9003, 4099, 0, 1, 9002}, utah / metres_per_us_foot);
  CHECK(distance_m(std::get<LatLon>(in_feet.frame.position_of({0, 0})), from_utm(12, false, utah)) < 2);
  CHECK_THAT(in_feet.facts.height_m.low, WithinAbs(100 * metres_per_foot, 1e-6));

  // Oregon's system in metres, on coordinates in feet.
  const Site mislabelled = site_with({3072, 0, 1, 2991}, {637'000, 851'000});
  CHECK(code_of(mislabelled) == "local");
  CHECK_THAT(joined(mislabelled.facts.warnings), ContainsSubstring("far outside the area"));
}

TEST_CASE("GeoTIFF keys with absurd numbers give no system") {
  // A transverse Mercator on NAD83, with its false easting and northing, origin and scale.
  GeoKeys keys{
      .directory = {1, 1, 0, 10, 1024, 0, 1, 1, 2048, 0, 1, 4269, 3072, 0, 1, 32767, 3075, 0, 1, 1, 3076, 0, 1, 9001}};
  for (std::uint16_t index = 0; const std::uint16_t key : {3082, 3083, 3081, 3080, 3092}) {
    keys.directory.insert(keys.directory.end(), {key, GeoKeys::doubles_tag, 1, index++});
  }
  keys.doubles = {500'000, 0, 1e-300, -111, 0.9996, 1e308};
  CHECK(keys.crs().horizontal);
  for (const double absurd : {1e308, -1e300, double{NAN}}) {
    keys.doubles.assign(5, absurd);
    CHECK_THAT(keys.crs().problem, ContainsSubstring("do not describe a projection"));
  }
}

TEST_CASE("A survey without a CRS can be given one") {
  std::vector<LasPoint> points = scan({20, 20}, 2, level);
  for (LasPoint& point : points) point.xy = point.xy + Vec2{518'000, 4'250'000};
  CHECK_THAT(joined(load_points(points).facts.warnings), ContainsSubstring("local frame"));
  CHECK_THAT(height_of(load_points(points, {.crs = "EPSG:32612"}), from_utm(12, false, {518'010, 4'250'010})),
             WithinAbs(100, 0.002));
  CHECK_FAILS(load_points(points, {.crs = "EPSG:4326"}), "bad_crs.*does not fit");
  CHECK_FAILS(load_points(points, {.crs = "utm"}), "bad_crs.*\"utm\"");
}

TEST_CASE("A site past the limits is refused from its header, and the remedies work") {
  std::vector<LasPoint> points = scan({40, 40}, 2, level);
  points.push_back({.xy = {9000, 9000}, .z = 100});
  const Files files{{"wide.laz", las_bytes(points)}};
  CHECK_FAILS(SiteLoader(MemoryTree(files), {}), "too_large.*25,000,000.*--cell-m 2.*--bounds");
  CHECK(load(files, {.cell_m = 20}).size() == GridSize{451, 451});
  CHECK(load(files, {.bounds = {{0, 0, 50, 50}}}).size() == GridSize{40, 40});
  // A header that understates the bounds does not get round the limit.
  CHECK_FAILS(load({{"a.laz", with_field(with_field(files.begin()->second, 179, 40.0), 195, 40.0)}}),
              "corrupt_file.*far outside");
  CHECK_FAILS(load({{"a.laz", with_field(las_bytes(scan({9, 9}, 1, level)), 247, std::uint64_t{1} << 40U)}}),
              "too_large.*points");
}

TEST_CASE("Stale bounds in a header change nothing") {
  const std::string bytes = las_bytes(scan({40, 40}, 2, level));
  std::string zeroed = bytes;
  zeroed.replace(179, 48, 48, '\0');
  CHECK(same_raster(load({{"a.laz", zeroed}}), load({{"a.laz", bytes}})));
}

}  // namespace
}  // namespace cairn::test
