// Rasters that would give plausible but wrong ground if a detail of them were ignored.
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/terrain/site_file.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

std::string warnings_of(const Files& files) { return joined(load(files).facts.warnings); }

/// 20 by 20 cells of 1 m, with no no-data value.
std::string grid_of(const std::function<double(Cell)>& height_m) {
  std::string text = "ncols 20\nnrows 20\nxllcorner 0\nyllcorner 0\ncellsize 1\n";
  for (int index = 0; index < 400; ++index) text += fmt::format("{} ", height_m({index % 20, index / 20}));
  return text;
}

TEST_CASE("Where a file and its notes disagree, the user is told which was used") {
  CHECK_THAT(warnings_of(files_at(fixture("same-ground/aux-xml-over-keys.tif"))),
             Matches(".*in EPSG:26712, but the .aux.xml beside it says EPSG:26912.*"));
  CHECK_THAT(warnings_of(files_at(fixture("same-ground/aux-xml.tif"))), !ContainsSubstring(".aux.xml"));
  CHECK_THAT(warnings_of(files_at(fixture("same-ground/band-unit-over-crs.tif"))), ContainsSubstring("--z-unit"));
  CHECK_THAT(warnings_of(files_at(fixture("same-ground/negative-row-height.tif"))), ContainsSubstring("mirrored"));
  CHECK_THAT(warnings_of(files_at(fixture("lerc-coarse.tif"))), ContainsSubstring("error of up to 0.2 m"));
  CHECK_THAT(warnings_of(files_at(fixture("same-ground/lerc-deflate-lossy.tif"))), !ContainsSubstring("error of"));
}

TEST_CASE("Without a vertical system the z of the pixel scale is ignored, with a warning") {
  const std::string plain = read_file(fixture("same-ground/plain.tif"));
  const Site site =
      load({{"a.tif", replace_all(plain, bytes_of(std::array{1.0, 1.0, 0.0}), bytes_of(std::array{1.0, 1.0, 25.0}))}});
  CHECK(same_raster(site, load({{"a.tif", plain}})));
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("scales its heights by 25"));
}

TEST_CASE("Other worlds are measured on their own ellipsoids, in a site file too") {
  const std::string name =
      GENERATE("mars", "mars-standard-parallel", "mars-ellipsoid", "mars-sinusoidal", "moon-radii", "moon-kilometres");
  CAPTURE(name);
  const Site loaded = load(files_at(fixture("other-worlds/" + name + ".tif")));
  MemorySink saved;
  write_site_file(loaded, "", saved);
  for (const Site& site : {loaded, load({{"a.cairn", saved.bytes}})}) {
    CHECK(site.frame.is_local());
    CHECK_THAT(site.facts.height_m.low, WithinAbs(100, 0.001));
    CHECK_THAT(site.facts.height_m.size() / (23 * site.frame.cell_m().x), WithinAbs(0.75, 0.0003));
    CHECK((joined(site.facts.assumptions).find("radius of 1,737,400 m") != std::string::npos) ==
          name.starts_with("moon"));
    CHECK((joined(site.facts.warnings).find("from square") != std::string::npos) == (name == "mars-sinusoidal"));
  }
}

TEST_CASE("A flipped bit in compressed heights never changes the ground") {
  const std::string name = GENERATE("nodata-nan.tif", "deflate-tiles.tif", "lerc.tif");
  const std::string whole = read_file(fixture("same-ground/" + name));
  const Site sound = load({{name, whole}}, {.crs = "local"});
  // GDAL puts the tags first, and the heights take more than the last 200 bytes.
  const int flips = trials(25);
  int refused = 0;
  for (int flip = 0; flip < flips; ++flip) {
    std::string bytes = whole;
    char& byte = bytes[bytes.size() - 1 - static_cast<std::size_t>(flip * 37 % 200)];
    byte = static_cast<char>(byte ^ 1 << flip % 8);
    CAPTURE(name, flip);
    try {
      const Site site = load({{name, bytes}}, {.crs = "local"});
      CHECK(same_raster(site, sound));
    } catch (const Error& error) {
      CHECK(error.code == ErrorCode::corrupt_file);
      ++refused;
    }
  }
  CHECK(refused > flips / 2);
}

TEST_CASE("A fill that is not declared is unknown ground") {
  const double fill_m = GENERATE(0, -999, 9999);
  const Site site =
      load({{"a.asc", grid_of([&](Cell cell) { return cell.col < 5 ? fill_m : 1370 + 0.1 * cell.row; })}});
  CHECK(site.known_share() == 0.75);
  CHECK(site.facts.height_m.low == 1370);
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring(fmt::format("100 cells are at exactly {} m", fill_m)));
}

TEST_CASE("Ground at 0 m that could be real is kept") {
  const auto beside_zero = [](double height_m, double rise_m) {
    return load({{"a.asc", grid_of([&](Cell cell) { return cell.col < 5 ? 0 : height_m + rise_m * cell.row; })}});
  };
  const Site quay = beside_zero(4, 0.1);
  CHECK(quay.known_share() == 1);
  CHECK_THAT(joined(quay.facts.warnings), ContainsSubstring("a ledge all round"));
  for (const Site& site : {beside_zero(0.1, 0.1), beside_zero(50, 0)}) {
    CHECK(site.known_share() == 1);
    CHECK_THAT(joined(site.facts.warnings), !ContainsSubstring("fill"));
  }
}

TEST_CASE("A surface model is not joined to its terrain model, however few cells differ") {
  const std::string terrain = grid_of([](Cell) { return 5.5; });
  const std::string surface = grid_of([](Cell cell) { return cell == Cell{7, 7} ? 8 : 5.5; });
  for (const std::string& other : {terrain, replace_all(terrain, "cellsize 1", "cellsize 1.1")}) {
    CHECK_FAILS(load({{"dsm.asc", surface}, {"dtm.asc", other}}), "dsm.asc and dtm.asc are two models of one place");
  }
  CHECK(load({{"dtm (1).asc", terrain}, {"dtm.asc", terrain}}).known_share() == 1);
}

}  // namespace
}  // namespace cairn::test
