#include "cairn/base/text.hpp"
#include "cairn/terrain/loader.hpp"
#include "cairn/terrain/raster/tiles.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr std::string_view clean_grid =
    "ncols 3\nnrows 2\nxllcorner 518000\nyllcorner 4250000\ncellsize 1\nNODATA_value -1\n1.5 2.5 3.5\n4.5 -1 6.5\n";

Site load_grid(std::string_view text) { return load({{"grid.asc", std::string(text)}}); }

std::string square_grid(int west, double height_m) {
  std::string text = fmt::format("ncols 20\nnrows 20\nxllcorner {}\nyllcorner 0\ncellsize 1\n", west);
  for (int cell = 0; cell < 400; ++cell) text += fmt::format("{} ", height_m);
  return text;
}

TEST_CASE("An ASCII grid reads the same however it was saved") {
  const Site clean = load_grid(clean_grid);
  CHECK(height_of(clean, Vec2{518'000.5, 4'250'000.5}) == 4.5);
  CHECK(clean.known_share() == 5.0 / 6);
  for (const std::string& text : {
           replace_all(clean_grid, "\n", "\r\n\r\n"),
           "\uFEFF" + replace_all(replace_all(clean_grid, "ncols", "NCOLS"), " ", "\t"),
           replace_all(clean_grid, ".", ","),
           replace_all(clean_grid, " ", ","),
           replace_all(replace_all(clean_grid, ".", ","), " ", ";"),
           "Survey of 3 May, v2.1\n" + std::string(clean_grid),
           replace_all(replace_all(clean_grid, "corner 518000", "center 518000.5"), "corner 4250000",
                       "center 4250000.5"),
           replace_all(clean_grid, "cellsize 1", "dx 1\ndy 1"),
           replace_all(clean_grid, "-1", "NaN"),
           replace_all(clean_grid, "3.5\n", "3.5 "),
       }) {
    CAPTURE(text);
    const Site site = load_grid(text);
    CHECK(same_raster(site, clean));
    CHECK(site.facts.bounds == clean.facts.bounds);
  }
}

TEST_CASE("An ASCII grid that contradicts its header is refused") {
  CHECK_FAILS(load_grid(replace_all(clean_grid, "ncols 3", "ncols 2")), "promises 4 heights.*holds 6");
  CHECK_FAILS(load_grid(replace_all(clean_grid, "2.5", "2.5m")), "Row 1, column 2");
  CHECK_FAILS(load_grid(replace_all(clean_grid, "cellsize 1\n", "")), "lacks cellsize");
  CHECK_FAILS(load_grid(replace_all(clean_grid, "cellsize 1", "cellsize 0")), "above zero");
  CHECK_FAILS(load_grid(replace_all(replace_all(clean_grid, "ncols 3", "ncols 9000"), "nrows 2", "nrows 9000")),
              "too_large");
}

TEST_CASE("A mosaic lists its files no more often for having more of them") {
  struct CountingTree final : FileTree {
    explicit CountingTree(Files files) : tree(std::move(files)) {}
    [[nodiscard]] std::vector<std::string> paths() const override {
      ++listings;
      return tree.paths();
    }
    [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override { return tree.open(path); }

    MemoryTree tree;
    mutable int listings = 0;
  };
  const auto listings_for = [](int tiles) {
    Files files;
    for (int tile = 0; tile < tiles; ++tile) files[fmt::format("{}.asc", tile)] = square_grid(20 * tile, 5);
    const CountingTree tree(std::move(files));
    load_site(tree);
    return tree.listings;
  };
  CHECK(listings_for(20) == listings_for(1));
}

TEST_CASE("A unit that is no length is refused") {
  Files graph = files_at(fixture("graph"));
  std::string& meta = graph.at(fixture("graph/meta.json").generic_string());
  meta = R"({"metres_per_unit": [-1, 1, 1]})";
  CHECK_FAILS(load(graph), "bad_crs.*x and y in units of -1 m");
  meta = R"({"epsg": 6341, "metres_per_unit": [1, 1, 0]})";
  CHECK_FAILS(load(graph), "bad_crs.*heights in units of 0 m");
}

TEST_CASE("ArcInfo's old .prj is read") {
  const Site site =
      load({{"grid.asc", std::string(clean_grid)},
            {"GRID.PRJ",
             "Projection    UTM\nZone          12\nDatum         NAD83\nZunits        FEET\nUnits         METERS\n"}});
  CHECK_THAT(height_of(site, from_utm(12, false, {518'000.5, 4'250'000.5})), WithinAbs(4.5 * metres_per_us_foot, 1e-3));
}

TEST_CASE("A grid in degrees without a .prj is not taken for metres") {
  const Site site = load_grid("ncols 2\nnrows 2\nxllcorner -110\nyllcorner 60\ncellsize 0.001\n1 2 3 4");
  CHECK_THAT(site.frame.cell_m().x, WithinAbs(55.8, 0.1));
  CHECK_THAT(site.frame.cell_m().y, WithinAbs(111.4, 0.1));
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("look like degrees"));
}

TEST_CASE("Rasters are joined if their cells line up, and a step between them is flagged") {
  const Site smooth = load({{"a.asc", square_grid(0, 5)}, {"b.asc", square_grid(20, 5)}});
  CHECK(smooth.size() == GridSize{40, 20});
  CHECK_THAT(joined(smooth.facts.warnings), !ContainsSubstring("seam"));
  CHECK_THAT(joined(load({{"a.asc", square_grid(0, 5)}, {"b.asc", square_grid(20, 12)}}).facts.warnings),
             ContainsSubstring("seam"));
  CHECK_FAILS(
      load({{"a.asc", square_grid(0, 5)}, {"b.asc", replace_all(square_grid(20, 5), "corner 20", "corner 20.4")}}),
      "do not line up");
}

TEST_CASE("Overlapping rasters are never averaged") {
  CHECK(load({{"a.asc", square_grid(0, 5)}, {"b.asc", square_grid(10, 5)}}).size() == GridSize{30, 20});
  CHECK_FAILS(load({{"dem.asc", square_grid(0, 5)}, {"slope.asc", square_grid(0, 40)}}),
              "different heights for the same ground");
  const Site edge = load({{"a.asc", square_grid(0, 5)}, {"b.asc", square_grid(19, 6)}});
  CHECK(height_of(edge, Vec2{19.5, 10}) == 5);
  CHECK_THAT(joined(edge.facts.warnings), ContainsSubstring("overlap and differ") && ContainsSubstring("whole metres"));
}

TEST_CASE("Terrain of another world keeps its own metres, and is never measured on Earth") {
  CHECK(load({{"mars.asc", square_grid(0, 5)}, {"mars.prj", "IAU_2015:49910"}}).frame.is_local());
  CHECK_FAILS(load({{"mars.asc", square_grid(0, 5)}, {"mars.prj", "IAU_2015:49900"}}), "bad_crs.*another world");
}

TEST_CASE("An .hgt file is placed by its name") {
  // 258 m, with a void in the north-west corner and 513 m beside it.
  std::string bytes;
  for (int cell = 0; cell < 1201 * 1201; ++cell) bytes += "\x01\x02";
  bytes.replace(0, 4, std::string("\x80\x00\x02\x01", 4));
  const Site site = load({{"s34w071 (1).HGT", bytes}});
  CHECK(std::isnan(height_of(site, LatLon{-33, -71})));
  CHECK_THAT(height_of(site, LatLon{-33, -71 + 1.0 / 1200}), WithinAbs(513, 0.1));
  CHECK(height_of(site, LatLon{-34, -70}) == 258);
  CHECK_FAILS(load({{"S17E179.hgt", bytes}, {"S17W180.hgt", bytes}}), "both sides of the 180° meridian");
  CHECK_FAILS(load({{"download.hgt", bytes}}), "only by its name");
  CHECK_FAILS(load({{"N01E001.hgt", bytes.substr(2)}}), "2,884,802.*2,884,800");
}

TEST_CASE("Tiles are numbered as on the web") {
  // The example in OpenStreetMap's description of slippy map tile names.
  CHECK(tiles_covering({35.6590699, 139.7006793}, {35.6590700, 139.7006794}, 18) ==
        std::vector<TileId>{{18, 232798, 103246}});
  CHECK(tiles_covering({-1, -1}, {1, 1}, 1).size() == 4);
  CHECK_FAILS(tiles_covering({38, -111}, {39, -110}, 15), "too_large");
  CHECK(tile_id_of("tiles/12/758/1608@2x.png") == TileId{12, 758, 1608});
  CHECK_FALSE(tile_id_of("2/9/1.png"));
}

}  // namespace
}  // namespace cairn::test
