// One plane, stored in many ways by GDAL, laspy and Pillow; see peers/make_fixtures.py.
#include "cairn/terrain/sidecar.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr LatLon centre{38.4064, -110.7919};

void check_is_the_plane(const Site& site, double tolerance_m) {
  for (const Vec2 offset_m : {Vec2{0, 0}, Vec2{-5, 4}, Vec2{4, -5}}) {
    CHECK_THAT(height_of(site, moved(centre, offset_m)),
               WithinAbs(1300 + 0.3 * offset_m.x + 0.2 * offset_m.y, tolerance_m));
  }
  // Straight up it, which shows that cells have their true size.
  const Measures climb = plan(site, {moved(centre, {-4.5, -3}), moved(centre, {3, 2})}).measures;
  const double gradient = norm({0.3, 0.2});
  CHECK_THAT(climb.max_climb_deg, WithinAbs(slope_deg(gradient), 60 * tolerance_m));
  CHECK_THAT(climb.length_m, WithinRel(norm({7.5, 5}) * norm({1, gradient}), 0.03));
}

TEST_CASE("Every way of storing the plane gives the same ground") {
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(fixture("same-ground"))) {
    const std::string name = entry.path().filename().string();
    if (is_sidecar(name)) continue;
    CAPTURE(name);
    const Site site = load(files_at(entry.path()));
    check_is_the_plane(site, name == "uint16-scaled.tif" ? 0.02 : 0.005);
    CHECK(site.facts.height_m.low > 1290);
    CHECK(site.facts.height_m.high < 1310);
    if (site.facts.points) {
      CHECK(site.facts.points->dropped == 3);
    } else {
      CHECK(std::isnan(height_of(site, moved(centre, {6, 5}))));
    }
    ++checked;
  }
  CHECK(checked == 61);
}

TEST_CASE("Tiles in every encoding and format give the plane, with no seam") {
  const std::string folder = GENERATE("terrarium", "terrain-rgb", "terrarium-webp");
  CAPTURE(folder);
  const Site site = load(files_at(fixture("tiles/" + folder)));
  CHECK(site.size() == GridSize{64, 64});
  CHECK(site.facts.warnings.empty());
  check_is_the_plane(site, folder == "terrain-rgb" ? 0.05 : 0.005);
}

TEST_CASE("A tile that is missing, empty or damaged is unknown ground") {
  Files files = files_at(fixture("tiles/terrarium"));
  const std::string whole = files.begin()->second;
  files.begin()->second = GENERATE_REF(std::string(), whole.substr(0, 200), std::string("<Error>NoSuchKey</Error>"));
  const Site site = load(files);
  CHECK(site.known_share() == 0.75);
  CHECK(site.facts.height_m.low > 1200);
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("failed, so its ground is unknown"));
  files.erase(files.begin());
  CHECK(same_raster(load(files), site));
}

TEST_CASE("The wrong tile encoding is refused by name") {
  CHECK_FAILS(load(files_at(fixture("tiles/terrain-rgb")), {.encoding = "terrarium"}),
              "bad_setting.*they fit terrain-rgb");
}

TEST_CASE("Heights in feet are assumed only with a warning, and can be overridden") {
  const Files files = files_at(fixture(GENERATE("same-ground/us-feet.laz", "same-ground/us-feet.tif")));
  CHECK_THAT(joined(load(files).facts.warnings), ContainsSubstring("US survey feet were assumed"));
  CHECK_THAT(height_of(load(files, {.z_unit = "m"}), centre), WithinAbs(1300 / metres_per_us_foot, 0.05));
  CHECK_FAILS(load(files, {.z_unit = "yd"}), "bad_setting.*m, ft or us-ft");
}

TEST_CASE("A site can be cropped, coarsened and moved") {
  const Files files = files_at(fixture(GENERATE("same-ground/format-6.laz", "same-ground/plain.tif")));
  const LatLon corner = moved(centre, {-4, -3});
  const LatLon opposite = moved(centre, {4, 3});
  const Site cropped = load(files, {.bounds = {{opposite.lat_deg, corner.lon_deg, corner.lat_deg, opposite.lon_deg}}});
  CHECK_THAT(cropped.size().cols, WithinAbs(9, 1));
  CHECK_THAT(cropped.size().rows, WithinAbs(7, 1));
  CHECK_THAT(height_of(cropped, centre), WithinAbs(1300, 0.01));

  const Site coarse = load(files, {.cell_m = 3});
  CHECK_THAT(coarse.frame.cell_m().x, WithinAbs(3, 0.01));
  CHECK_THAT(height_of(coarse, centre), WithinAbs(1300, 0.01));
  CHECK_THAT(joined(coarse.facts.warnings), ContainsSubstring("too coarse"));

  CHECK_THAT(height_of(load(files, {.offset_m = {{2, -1}}}), moved(centre, {2, -1})), WithinAbs(1300, 0.01));
  CHECK_FAILS(load(files, {.bounds = {{38.5, -110.7, 38.6, -110.6}}}), "bounds miss the terrain");
}

TEST_CASE("A file that is cut short is refused with both counts") {
  const auto cut = [](const std::string& name, std::size_t dropped_bytes) {
    const std::string bytes = read_file(fixture("same-ground/" + name));
    return load({{name, bytes.substr(0, bytes.size() - dropped_bytes)}});
  };
  CHECK_FAILS(cut("uncompressed-0.las", 200),
              "corrupt_file: uncompressed-0.las.*promises 196 points, and it holds 186");
  CHECK_FAILS(cut("format-6.laz", 500), "corrupt_file.*promises 196 points, and it holds about 1\\d\\d");
  CHECK_FAILS(cut("wkt-in-evlr.laz", 50), "corrupt_file.*promises 1 metadata records, and it holds 0");
  CHECK_FAILS(cut("plain.tif", 500), "corrupt_file.*needs 2,\\d+ bytes, and has 2,\\d+");
  CHECK_FAILS(cut("esri.asc", 500), "corrupt_file.*promises 576 heights.*holds 5\\d\\d");
}

TEST_CASE("What is not terrain is named for what it is") {
  CHECK_FAILS(load({{"a.laz", ""}}), "unsupported_file.*empty");
  CHECK_FAILS(load({{"a.laz", "<!DOCTYPE html>"}}), "web page");
  CHECK_FAILS(load({{"a.laz", "version https://git-lfs.github.com/spec/v1"}}), "Git LFS");
  CHECK_FAILS(load(files_at(fixture("post.kmz"))), "doc.kml is not a terrain file");
  CHECK_FAILS(load(files_at(fixture("lzma.tif"))), "unsupported_file.*LZMA.*gdal_translate");
  Files mixed = files_at(fixture("same-ground/plain.tif"));
  mixed.merge(files_at(fixture("same-ground/degrees.laz")));
  CHECK_FAILS(load(mixed), "different kinds");
}

TEST_CASE("A projection that libgeotiff cannot spell out gives a local frame, not a wrong place") {
  CHECK(load(files_at(fixture("oblique-mercator.tif"))).frame.is_local());
}

TEST_CASE("Files in different systems are not mixed") {
  Files files = files_at(fixture("same-ground/format-0.laz"));
  files.merge(files_at(fixture("same-ground/us-feet.laz")));
  CHECK_FAILS(load(files), "bad_crs.*EPSG:3567.*EPSG:26912");
}

}  // namespace
}  // namespace cairn::test
