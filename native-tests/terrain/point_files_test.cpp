// XYZ, PCD and PLY. The fixtures are from GDAL, NumPy, plyfile and liblzf; see peers/make_fixtures.py.
#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

std::string point_fixture(const std::string& name) { return read_file(fixture("point-files/" + name)); }

Site load_xyz(const std::string& text) { return load({{"a.xyz", text}}); }

/// Six columns and five rows, 1 m apart. The format's arguments are x, y, z and the point's number.
std::string xyz_rows(std::string_view format) {
  std::string text;
  for (int index = 0; index < 30; ++index) {
    const int row = index / 6;
    text += fmt::format(fmt::runtime(format), 518'000.5 + index % 6, 4'250'004.5 - row, 1370.25 + index, index + 1);
  }
  return text;
}

TEST_CASE("Every encoding of a cloud gives the site that a LAS file of its points gives") {
  std::vector<LasPoint> points;
  const std::string text = point_fixture("scattered.xyz");
  for (const std::string_view line : lines_of(text)) {
    const std::vector<std::string_view> words = split(line, " ");
    if (words.at(2) == "nan") continue;
    points.push_back({.xy = {*parse_number(words[0]), *parse_number(words[1])},
                      .z = *parse_number(words[2]),
                      .classification = las_class::unclassified});
  }
  const Site las = load_points(points);
  const Site first = load_xyz(text);
  CHECK(first.size() == las.size());
  for (const Vec2 point : {Vec2{0, 0}, Vec2{-4, 3}, Vec2{3, -4}}) {
    CHECK_THAT(height_of(first, point), WithinAbs(height_of(las, point), 0.01));
    CHECK_THAT(height_of(first, point), WithinAbs(1300 + 0.3 * point.x + 0.2 * point.y, 0.05));
  }
  for (const std::string name :
       {"ascii.pcd", "binary.pcd", "binary_compressed.pcd", "ascii.ply", "little-endian.ply", "big-endian.ply"}) {
    CAPTURE(name);
    const Site site = load({{"renamed", point_fixture(name)}});
    CHECK(site.facts.points.value().total == 195);
    CHECK(same_raster(site, first));
    CHECK((joined(site.facts.warnings).find("is a mesh") != std::string::npos) ==
          (name == "ascii.ply" || name == "big-endian.ply"));
  }
}

TEST_CASE("A cloud that is cut short or contradicts its header is refused") {
  const auto cut = [](const std::string& name) {
    const std::string bytes = point_fixture(name);
    return load({{name, bytes.substr(0, name.starts_with("ascii") ? bytes.rfind('\n', 2000) : 2000)}});
  };
  for (const char* name : {"ascii.pcd", "binary.pcd", "ascii.ply", "big-endian.ply"}) {
    CHECK_FAILS(cut(name), "corrupt_file.*promises 196 points, and it holds \\d\\d\\.");
  }
  CHECK_FAILS(cut("binary_compressed.pcd"), "corrupt_file.*damaged or cut short");
  const auto edited = [](const std::string& name, std::string_view from, std::string_view to) {
    return load({{name, replace_all(point_fixture(name), from, to)}});
  };
  CHECK_FAILS(edited("binary.pcd", "HEIGHT 14", "HEIGHT 7"), "196 POINTS, but a WIDTH of 14 and a HEIGHT of 7");
  CHECK_FAILS(edited("binary.pcd", "SIZE 2 4", "SIZE 2 3"), "does not allow");
  CHECK_FAILS(edited("binary.pcd", "COUNT 1", "COUNT 99999"), "too_large");
  CHECK_FAILS(edited("binary.pcd", "ring z", "ring t"), "no field z");
  CHECK_FAILS(edited("binary_compressed.pcd", "SIZE 2", "SIZE 4"), "promises 196 points");
  CHECK_FAILS(edited("little-endian.ply", "vertex 196", "vertex 9000000000"), "too_large");
  CHECK_FAILS(edited("little-endian.ply", "vertex 196", "vertex 0"), "no_ground");
}

TEST_CASE("A cloud's classes are kept, and doubtful coordinates get a warning") {
  const auto ply = [](const std::string& rows) {
    return load({{"a.ply",
                  "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
                  "property float scalar_Classification\nend_header\n" +
                      rows}});
  };
  const Site far = ply("0 4250000 1 2\n3 4250000 1 2\n0 4250003 1 2\n1 4250001 2 7\n");
  CHECK(far.facts.points.value().ground == 3);
  CHECK(far.facts.points.value().dropped == 1);
  CHECK_THAT(joined(far.facts.warnings), ContainsSubstring("steps of 0.5") && !ContainsSubstring("z as up"));
  CHECK_THAT(joined(ply("0 0 0 2\n9 0 0 2\n0 1 9 2\n9 1 9 2\n").facts.warnings), ContainsSubstring("z as up"));
}

TEST_CASE("A point at the end of the numbers is named, and can be cropped away") {
  for (const std::string stray : {"3 3.4e38 1300\n", "-1e308 3 1300\n"}) {
    const std::string text = point_fixture("scattered.xyz") + stray;
    CHECK_FAILS(load_xyz(text), "too_large.*stray point");
    const Site site = load({{"a.xyz", text}}, {.bounds = {{-8, -8, 8, 8}}});
    CHECK_THAT(height_of(site, Vec2{0, 0}), WithinAbs(1300, 0.05));
  }
}

TEST_CASE("An XYZ grid reads the same however it was saved") {
  const std::string plain = xyz_rows("{} {} {}\n");
  const Site clean = load_xyz(plain);
  CHECK(clean.facts.bounds == Box{{518'000, 518'006}, {4'250'000, 4'250'005}});
  CHECK(height_of(clean, Vec2{518'001.5, 4'250'003.5}) == 1377.25);
  std::vector<std::string_view> lines = lines_of(plain);
  std::string shuffled;
  for (Random random(3); !lines.empty();) {
    const auto line = lines.begin() + static_cast<int>(random.uniform() * static_cast<double>(lines.size()));
    shuffled.append(*line) += '\n';
    lines.erase(line);
  }
  for (const std::string& text : {
           shuffled,
           plain + plain,
           "\uFEFF" + xyz_rows("  {}\t{}   {} \r\n\r\n"),
           xyz_rows("{}, {}, {}\r"),
           xyz_rows("\"{}\",\"{}\",\"{}\",\n,,,\n"),
           xyz_rows("{:e}|{:.9e}|{:+}\n"),
           replace_all(plain, ".", ","),
           replace_all(xyz_rows("{};{};{}\n"), ".", ","),
           "30\n" + xyz_rows("{} {} {} 255 128 0\n"),
           "Survey of 3 May 2026, as x y z\n# 1 2 3\n\n" + plain,
           "//Y,X,Z\n" + xyz_rows("{1},{0},{2}\n"),
           "Northing (m) Easting (m) Elevation (m)\n" + xyz_rows("{1} {0} {2}\n"),
           "id;POINT_X;POINT_Y;note;grid_z\n" + xyz_rows("{3};{0};{1};a b;{2}\n"),
           "x,y,band_1\n" + xyz_rows("{},{},{}\n") + "x,y,band_1\n",
       }) {
    CAPTURE(text);
    const Site site = load({{"a.txt", text}});
    CHECK(same_raster(site, clean));
    CHECK(site.facts.bounds == clean.facts.bounds);
  }
}

TEST_CASE("An XYZ grid may have holes, tiles, rounded coordinates and a unit") {
  const std::string plain = xyz_rows("{},{},{}\n");
  for (const char* hole : {"", "518001.5,4250003.5,\n", "518001.5,4250003.5,-9999\n", "518001.5,4250003.5,nan\n"}) {
    const Site site = load_xyz(replace_all(plain, "518001.5,4250003.5,1377.25\n", hole));
    CHECK(site.known_share() == 29.0 / 30);
  }
  const std::size_t last_row = plain.find("518000.5,4250000.5");
  CHECK(same_raster(load({{"a.xyz", plain.substr(0, last_row)}, {"b.xyz", plain.substr(last_row)}}), load_xyz(plain)));

  std::string thirds;
  for (int col = 0; col < 31; ++col) {
    for (int row = 0; row < 31; ++row) thirds += fmt::format("{:.2f} {:.2f} 5.5\n", col / 3.0, row / 3.0);
  }
  CHECK_THAT(load_xyz(thirds).frame.cell_m().x, WithinAbs(1.0 / 3, 1e-4));
  CHECK_THAT(load({{"a.csv", "x,y,z_ft\n" + plain}}, {.crs = "EPSG:32612"}).facts.height_m.low,
             WithinAbs(1370.25 * 0.3048, 1e-3));
}

TEST_CASE("Points on a grid with two heights in one place are a cloud, so that walls are kept") {
  CHECK(load_xyz(xyz_rows("{} {} {}\n") + "518001.5 4250003.5 1378\n").facts.points.value().total == 31);
}

TEST_CASE("XYZ text that could be read two ways is refused") {
  const std::string plain = xyz_rows("{},{},{}\n");
  CHECK_FAILS(load_xyz(replace_all(plain, "1377.25", "1377,25")), "Line 8 .* should have 3 values");
  CHECK_FAILS(load_xyz(replace_all(plain, "1377.25", "1377.25m")), "Line 8, column 3 holds \"1377.25m\"");
  CHECK_FAILS(load_xyz(replace_all(xyz_rows("{} {} {}\n"), "1377.25", "1,377")), "Line 8, column 3");
  CHECK_FAILS(load_xyz("x,y,z\nm,m,m\nca. " + plain), "Line 3, column 1");
  CHECK_FAILS(load_xyz(plain + "518000.5,42500"), "Line 31 ");
  CHECK_FAILS(load_xyz(xyz_rows("{3},{0},{1},{2}\n")), "Add a line of column names");
  CHECK_FAILS(load_xyz("x,y,red,green\n" + xyz_rows("{},{},{},{}\n")), "which column holds heights");
  CHECK_FAILS(load_xyz(plain + std::string(70'000, '1')), "too_large.*Line 31");
}

}  // namespace
}  // namespace cairn::test
