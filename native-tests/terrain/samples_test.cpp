// Real files, against what laspy, rasterio and pyproj find in them; see peers/measure_samples.py.
#include <algorithm>

#include "cairn/rover/json.hpp"
#include "cairn/terrain/lidar/ground_filter.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

Json peer_values(const char* kind) { return Json::parse(read_file(fixture("../peers/samples.json")))[kind]; }

void check_near(const Json& actual, const Json& expected, double tolerance) {
  for (const auto& [key, value] : expected.items()) {
    CAPTURE(key);
    CHECK_THAT((expected.is_array() ? actual[std::stoul(key)] : actual[key]).get<double>(),
               WithinAbs(value, tolerance));
  }
}

void check_probes(const Site& site, const Json& probes) {
  std::vector<double> errors_m;
  for (const Json& probe : probes) {
    const double error_m = std::abs(height_of(site, position_from_json(probe)) - probe["height_m"].get<double>());
    errors_m.push_back(std::isnan(error_m) ? HUGE_VAL : error_m);
  }
  std::ranges::sort(errors_m);
  // A raster's probes are cell centres. A survey's are single points, which can lie on a rock or at the edge.
  if (site.facts.points) {
    CHECK(errors_m[errors_m.size() / 2] < 0.12);
  } else {
    CHECK(errors_m.back() < 0.02);
  }
}

TEST_CASE("Every sample of terrain agrees with an independent reader") {
  const Json samples = peer_values("terrain");
  for (const auto& [name, expected] : samples.items()) {
    CAPTURE(name);
    const Site site = load(files_at(sample(name)), {}, 2);
    const Json info = site_json(site);
    const std::string warnings = joined(site.facts.warnings);
    REQUIRE(info["center"].is_null() == expected["center"].is_null());
    if (expected["center"].is_null()) CHECK_THAT(warnings, ContainsSubstring("local frame"));
    // Versions of PROJ choose datum shifts that differ by a metre or two.
    check_near(info["center"], expected["center"], name.starts_with("lidar/") ? 2e-5 : 1e-7);
    check_near(info["size_m"], expected["size_m"], 0.02 + 1e-4 * expected["size_m"][0].get<double>());
    if (expected.contains("points")) check_near(info["points"], expected["points"], 0);
    if (expected.contains("known_share")) CHECK_THAT(site.known_share(), WithinAbs(expected["known_share"], 1e-6));
    if (site.frame.cell_m().x > 3) CHECK_THAT(warnings, ContainsSubstring("too coarse"));
    if (expected["height_m"].is_null()) {
      CHECK_THAT(warnings, ContainsSubstring("No points are classed as ground"));
      continue;
    }
    check_near(info["height_m"], expected["height_m"], 0.002);
    if (site.known_share() < 0.005) {
      CHECK_THAT(warnings, ContainsSubstring("almost none of the ground"));
    } else {
      check_probes(site, expected["probes"]);
    }
  }
}

TEST_CASE("Every sample of waypoints agrees with an independent reader") {
  const Json samples = peer_values("waypoints");
  for (const auto& [name, expected] : samples.items()) {
    CAPTURE(name);
    Vec2 sum;
    double count = 0;
    for (const Waypoint& waypoint : read_waypoints(read_file(sample(name)), FrameKind::geographic).waypoints) {
      const auto place = std::get<LatLon>(waypoint.position);
      sum = sum + Vec2{place.lat_deg, place.lon_deg} * ++count;
    }
    CHECK(count == expected["count"].get<double>());
    const Vec2 mean = sum / (count * (count + 1) / 2);
    check_near(Json::array({mean.x, mean.y}), expected["weighted_mean"], 1e-8);
  }
}

TEST_CASE("Sample imagery is refused as terrain") {
  const Files files = files_at(sample("tiles/imagery/olinda_landsat7.tif"));
  CHECK_FAILS(load(files), "colour picture");
}

TEST_CASE("Four tiles of one survey join without a seam") {
  Files files;
  for (int tile = 1; tile <= 4; ++tile) files.merge(files_at(sample(fmt::format("lidar/bcts_{}.laz", tile))));
  const Site site = load(files, {}, 2);
  CHECK_THAT(site.facts.bounds.size().y, WithinAbs(1063, 1));
  const auto known_in = [&](int row) {
    return std::ranges::count_if(site.height_m.row(row), [](float height) { return !std::isnan(height); });
  };
  // The tiles meet near these rows, and a tile read alone loses its outermost row.
  for (const int seam : {243, 543, 843}) {
    for (int row = seam - 3; row <= seam + 3; ++row) {
      CHECK(known_in(row) >= std::min(known_in(seam - 6), known_in(seam + 6)) - 12);
    }
  }
}

TEST_CASE("The ground filter misjudges under a tenth of the ISPRS reference points") {
  const std::string bytes = read_file(sample("lidar/isprs_samp53.laz"));
  MemorySource source(bytes);
  std::vector<LasPoint> labelled(34'378);
  LasReader(source, 0).read(labelled);
  std::vector<LasPoint> stripped = labelled;
  for (LasPoint& point : stripped) point.classification = las_class::unclassified;

  // The whole site around the sample has gross outliers.
  const bool is_whole_site = GENERATE(false, true);
  const Site site =
      is_whole_site ? load(files_at(sample("lidar/isprs_site5_unclassified.laz"))) : load_points(stripped);
  const auto misjudged = std::ranges::count_if(labelled, [&](const LasPoint& point) {
    return is_near_ground(site.height_m, 1, site.frame.lattice().to_grid(point.xy), point.z) !=
           (point.classification == las_class::ground);
  });
  const double total_error = static_cast<double>(misjudged) / static_cast<double>(labelled.size());
  CAPTURE(is_whole_site, total_error);
  CHECK(total_error < 0.1);
}

}  // namespace
}  // namespace cairn::test
