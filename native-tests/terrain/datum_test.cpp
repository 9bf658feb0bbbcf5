#include "cairn/geo/datum.hpp"

#include "cairn/terrain/site_file.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

std::optional<DatumGap> gap_at(const std::string& crs, Vec2 point) {
  return gap_from_gnss(Georeference::create(parse_crs(crs).horizontal.value(), point).value(), point);
}

/// A grid of 2 by 2 cells.
Site site_in(const std::string& crs, Vec2 corner) {
  const std::string grid =
      fmt::format("ncols 2\nnrows 2\nxllcorner {}\nyllcorner {}\ncellsize 1\n1.5 1.5\n1.5 1.5\n", corner.x, corner.y);
  return load({{"a.asc", grid}}, {.crs = crs});
}

Site reopened(const Site& site, const LoadOptions& options = {}) {
  MemorySink sink;
  write_site_file(site, "", sink);
  return load({{"site.cairn", sink.bytes}}, options);
}

TEST_CASE("In Utah, GNSS finds NAD83's ground to the west and north") {
  const std::string crs = GENERATE("EPSG:26912", "EPSG:6341", "+proj=utm +zone=12 +datum=NAD83");
  CAPTURE(crs);
  const DatumGap gap = gap_at(crs, {518'000, 4'250'000}).value();
  CHECK(gap.datum == "NAD83");
  CHECK(norm(gap.offset_m.value() - Vec2{-1.43, 0.39}) < 0.02);
}

TEST_CASE("What PROJ's own operation has shifted is not shifted again") {
  const auto by_gnss = [](const char* crs, Vec2 point) {
    const Georeference georeference = Georeference::create(parse_crs(crs).horizontal.value(), point).value();
    return moved(std::get<LatLon>(georeference.position_of(point)), gap_at(crs, point).value().offset_m.value());
  };
  // NAD83(HARN) in Utah, and NAD83(CSRS) in Vancouver.
  for (const auto& [crs, place_deg] : {std::pair{"EPSG:4152", Vec2{-110.8, 38.4}}, {"EPSG:4617", {-123, 49.3}}}) {
    CHECK(distance_m(by_gnss(crs, place_deg), by_gnss("EPSG:6318", place_deg)) < 0.02);
  }
}

TEST_CASE("GDA94's gap is that of the worked examples in the GDA2020 Technical Manual") {
  // Alice Springs, geocentric: in GDA94, and in the ITRF of 2018 and of 2020.
  constexpr std::array gda94{-4'052'051.7643, 4'212'836.2017, -2'545'106.0245};
  constexpr std::array in_2018{-4'052'052.6588, 4'212'835.9938, -2'545'104.6946};
  constexpr std::array in_2020{-4'052'052.7373, 4'212'835.9835, -2'545'104.5867};
  const auto shift_m = [&](std::size_t axis) {
    return in_2020.at(axis) + (in_2020.at(axis) - in_2018.at(axis)) / 2 * (gnss_epoch - 2020) - gda94.at(axis);
  };
  constexpr Vec2 place_deg{133.8855, -23.6701};
  const Vec2 outward{std::cos(to_radians(place_deg.x)), std::sin(to_radians(place_deg.x))};
  const Vec2 level_m{shift_m(0), shift_m(1)};
  const Vec2 expected_m{cross(outward, level_m), std::cos(to_radians(place_deg.y)) * shift_m(2) -
                                                     std::sin(to_radians(place_deg.y)) * dot(outward, level_m)};
  CHECK(norm(gap_at("EPSG:4283", place_deg).value().offset_m.value() - expected_m) < 0.02);
}

TEST_CASE("Each plate's datum drifts its own way") {
  const auto offset_m = [](const char* crs, Vec2 place_deg) { return gap_at(crs, place_deg).value().offset_m.value(); };
  // Europe has gone 2.5 cm a year north-east since 1989, and Auckland 4 cm a year north since 2000.
  CHECK(Box{{0.6, 0.8}, {0.5, 0.7}}.contains(offset_m("EPSG:4258", {9, 49})));
  CHECK(Box{{0, 0.2}, {0.95, 1.1}}.contains(offset_m("EPSG:4167", {174.8, -36.6})));
  CHECK(Box{{-1.1, -0.8}, {0.7, 0.9}}.contains(offset_m("EPSG:4167", {170.5, -45.9})));
  CHECK(norm(offset_m("EPSG:6322", {-157.9, 21.3})) > 3);
  CHECK_FALSE(gap_at("EPSG:4167", {174.8, -41.3}).value().offset_m);
  CHECK_FALSE(gap_at("EPSG:4326", {-110.8, 38.4}));
}

TEST_CASE("A gap of a metre is a warning, until the user gives an offset") {
  const Files files = files_at(fixture("same-ground/plain.tif"));
  const Site site = load(files);
  const Vec2 offset_m = site.facts.datum_offset_m.value();
  CHECK_THAT(joined(site.facts.warnings),
             ContainsSubstring(fmt::format("(--offset-m {:.2f},{:.2f})", offset_m.x, offset_m.y)));
  CHECK(reopened(site).facts.datum_offset_m == offset_m);
  CHECK(reopened(site).facts.warnings == site.facts.warnings);

  const LoadOptions options{.offset_m = {{offset_m.x, offset_m.y}}};
  for (const Site& corrected : {load(files, options), reopened(load(files, options)), reopened(site, options)}) {
    CHECK(corrected.facts.warnings.empty());
    CHECK_FALSE(corrected.facts.datum_offset_m);
    const auto middle = [](const Site& each) { return std::get<LatLon>(each.frame.position_of({12, 12})); };
    CHECK(norm(east_north_m(middle(site), middle(corrected)) - offset_m) < 1e-3);
  }
}

TEST_CASE("A gap that cannot be given is still a warning, and a small one is none") {
  CHECK_THAT(joined(site_in("EPSG:2193", {1'750'000, 5'430'000}).facts.warnings),
             ContainsSubstring("NZGD2000, is about a metre"));
  CHECK_THAT(joined(site_in("EPSG:26712", {518'000, 4'250'000}).facts.warnings), ContainsSubstring("GNSS only to"));
  CHECK(site_in("EPSG:7855", {320'000, 5'810'000}).facts.warnings.empty());
}

TEST_CASE("A site file that does not record the gap has it found, unless it was moved") {
  const Site site = load(files_at(fixture("release-0.1.0.cairn")));
  CHECK(site.facts.datum_offset_m == load(files_at(fixture("same-ground/plain.tif"))).facts.datum_offset_m);
  CHECK(load(files_at(fixture("version-1.cairn"))).facts.datum_offset_m);
  CHECK(load(files_at(fixture("release-0.1.0-moved.cairn"))).facts.warnings.empty());
}

}  // namespace
}  // namespace cairn::test
