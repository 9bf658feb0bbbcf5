#include <numbers>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/random.hpp"
#include "cairn/terrain/catalogue/search.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

constexpr const char* index_address = "https://example.org/lidar/index.geojson?key=1";
constexpr const char* products_address = "https://example.org/api/v1/products";
/// Longitudes 0 to 0.01, at the equator.
const SurveySearch search_here({0, 0, 0.01, 0.01});

/// A strip between two longitudes, from latitude -0.5 to 0.5.
Json strip_feature(const std::string& name, double west, double east, Json properties = Json::object()) {
  properties["name"] = name;
  if (!properties.contains("url")) properties["url"] = name + "/ept.json";
  const Json ring = {{west, -0.5}, {east, -0.5}, {east, 0.5}, {west, 0.5}, {west, -0.5}};
  return {{"type", "Feature"},
          {"properties", properties},
          {"geometry", {{"type", "MultiPolygon"}, {"coordinates", Json::array({Json::array({ring})})}}}};
}

CatalogueReplies index_of(const std::vector<Json>& features) {
  return {index_address, {{to_text({{"type", "FeatureCollection"}, {"features", features}})}}};
}

Json product_item(const std::string& project, const std::string& tile, double west = -0.05, double east = 0.05) {
  return {{"title", "USGS 1 Meter " + tile},
          {"downloadURL", fmt::format("https://example.org/1m/Projects/{}/TIFF/{}.tif", project, tile)},
          {"sizeInBytes", nullptr},
          {"publicationDate", "2023-04-05"},
          {"boundingBox", {{"minX", west}, {"maxX", east}, {"minY", -0.05}, {"maxY", 0.05}}}};
}

Reply product_reply(int total, const std::vector<Json>& items) {
  return {to_text({{"total", total}, {"items", items}})};
}

/// Such as "a+b, a, b".
std::string choices_in(const FoundSurveys& found) {
  std::string text;
  for (const SurveyChoice& choice : found.choices) {
    const char* separator = text.empty() ? "" : ", ";
    for (const std::size_t index : choice.surveys) text += std::exchange(separator, "+") + found.surveys[index].name;
  }
  return text;
}

TEST_CASE("a survey's year is that of its flight, and never that of its publication") {
  CHECK(flight_year_in("USGS_LPC_UT_Southern_QL1_2018_LAS_2019") == 2018);
  CHECK(flight_year_in("UT_StatewideSouth_2020_A20") == 2020);
  CHECK(flight_year_in("Block_4000_12017_Lidar2016") == 2016);
  CHECK_FALSE(flight_year_in("USGS_LPC_AK_Fairbanks_LAS_2019"));
  CHECK_FALSE(flight_year_in("CA_Sierra_B22"));
  CHECK_FALSE(
      search_here.find({{products_address, {product_reply(1, {product_item("IA_State", "a")})}}}).surveys.at(0).year);
  for (const Json& given : {Json{{"year", 2011}}, Json{{"year", "2011"}}, Json{{"date", "20110630"}}}) {
    CHECK(search_here.find({index_of({strip_feature("quarry_2019", -1, 1, given)})}).surveys.at(0).year == 2011);
  }
}

TEST_CASE("an index gives the surveys over a box, with their density and share") {
  const FoundSurveys found = search_here.find({index_of({
      strip_feature("far", 3, 4),
      strip_feature("west", -0.9975, 0.0025,
                    {{"count", 123e9}, {"url", "https://s3.example/usgs-lidar-public/w/ept.json"}}),
  })});
  REQUIRE(found.surveys.size() == 1);
  // A square degree at the equator is 12,364 km² on the sphere.
  CHECK_THAT(found.surveys[0].points_per_m2.value(), WithinRel(123e9 / 12'364e6, 0.001));
  CHECK(found.surveys[0].coverage.share() == 0.25);
  CHECK(found.surveys[0].credit == usgs_credit);
  CHECK(found.warnings.empty());
}

TEST_CASE("coverage agrees with a polygon's area, holes and all") {
  Random random(1);
  const Box box{{0, 0.01}, {0, 0.01}};
  const double box_m2 = outline_area_m2({{box.low(), {0.01, 0}, box.high(), {0, 0.01}}});
  for (int trial = 0; trial < trials(30); ++trial) {
    OutlinePolygon star(2);
    for (int corner = 0; corner < 12; ++corner) {
      const Vec2 spoke = portable::direction(corner * std::numbers::pi / 6) * random.uniform(0.001, 0.005);
      star[0].push_back(box.centre() + spoke);
      star[1].push_back(box.centre() + spoke / 2);
    }
    CHECK_THAT(Coverage(star, box).share(), WithinAbs(outline_area_m2(star) / box_m2, 0.004));
  }
  CHECK(Coverage({{{0.005, 0.005}, {0.005001, 0.005}, {0.005, 0.005001}}}, box).share() > 0);
}

TEST_CASE("point clouds come first, joined where the box spans them, and then terrain models") {
  const CatalogueReplies models{
      products_address, {product_reply(2, {product_item("dem_2018", "x1y1"), product_item("dem_2020", "x1y1")})}};
  const auto choices = [&](const std::vector<Json>& features) {
    return choices_in(search_here.find({index_of(features), models}));
  };
  const std::string of_models = "dem_2020+dem_2018, dem_2020, dem_2018";
  const Json west = strip_feature("west_2021", -1, 0.006);
  CHECK(choices({}) == of_models);
  CHECK(choices({west}) == of_models + ", west_2021");
  CHECK(choices({strip_feature("east_2015", 0.005, 1), west}) ==
        "west_2021+east_2015, " + of_models + ", west_2021, east_2015");
  CHECK(choices({west, strip_feature("all_2015", -1, 1)}).starts_with("all_2015, west_2021+all_2015, dem"));
  CHECK(choices({strip_feature("thin_2022", -1, 1, {{"points_per_m2", 1}}),
                 strip_feature("old_2012", -1, 1, {{"points_per_m2", 30}}),
                 strip_feature("new_2019", -1, 1, {{"points_per_m2", 9}})})
            .starts_with("new_2019, old_2012, thin_2022, dem"));
}

TEST_CASE("The National Map is read a page at a time, and a tile that comes twice counts once") {
  CatalogueReplies replies{products_address};
  CHECK(search_here.next_page(replies) ==
        std::string(products_address) +
            "?datasets=Digital%20Elevation%20Model%20(DEM)%201%20meter&bbox=0.000000,0.000000,0.010000,0.010000"
            "&prodFormats=GeoTIFF&max=100&offset=0");
  const Json west = product_item("p_2020", "west", -0.1, 0.005);
  replies.pages.push_back(product_reply(4, {west, product_item("q_2016", "west", -0.1, 0.005)}));
  CHECK(search_here.next_page(replies).value().ends_with("offset=2"));

  SECTION("to its end") {
    replies.pages.push_back(product_reply(4, {west, product_item("p_2020", "east", 0.005, 0.1)}));
    const FoundSurveys found = search_here.find({replies});
    CHECK(found.surveys.at(0).addresses.size() == 2);
    CHECK(found.surveys.at(0).coverage.share() == 1);
    CHECK(found.warnings.empty());
  }
  SECTION("or to a page that is empty too soon, broken or missing") {
    replies.pages.push_back(GENERATE(product_reply(4, {}), Reply{R"({"total": 4, "items": [{)"},
                                     Reply{R"({"error": "busy"})"}, Reply{.failure = "The server answered 503."}));
    const FoundSurveys found = search_here.find({replies});
    CHECK(found.surveys.size() == 2);
    CHECK_THAT(joined(found.warnings), ContainsSubstring(products_address));
  }
  CHECK_FALSE(search_here.next_page(replies));
}

TEST_CASE("one catalogue that fails does not hide another") {
  const CatalogueReplies down{products_address, {{.failure = "The server answered 503."}}};
  const FoundSurveys found = search_here.find({down, index_of({strip_feature("a", -1, 1)})});
  CHECK(choices_in(found) == "a");
  CHECK_THAT(joined(found.warnings), ContainsSubstring("products could not be read. The server answered 503."));
  CHECK(search_here.find({{products_address, {product_reply(0, {})}}}).warnings.empty());
  CHECK_FAILS(search_here.find({down, {index_address, {{"<html>"}}}}), "503.*not JSON");
  CHECK_FAILS(search_here.find({{index_address, {{"[{}, {}]"}}}}), "could not be read");
  CHECK_FAILS(search_here.find({{index_address, {{R"({"type": "Feature"})"}}}}), "not a GeoJSON FeatureCollection");
  CHECK_FAILS(search_here.find({{index_address, {{std::string(100'000, '[')}}}}), "not JSON");
  CHECK_FAILS(SurveySearch({518'000, 4'250'000, 518'600, 4'250'600}), "bad_setting.*degrees");
}

TEST_CASE("a catalogue's addresses are relative to it, and only those on the web are followed") {
  CHECK(resolve_address("a b/ept.json", index_address) == "https://example.org/lidar/a%20b/ept.json");
  CHECK(resolve_address("/a.tif", index_address) == "https://example.org/a.tif");
  CHECK(resolve_address("//cdn.example/a.tif", index_address) == "https://cdn.example/a.tif");
  CHECK(resolve_address("a.tif", "http://example.org") == "http://example.org/a.tif");
  CHECK(resolve_address("a.tif", "data/index.geojson") == "data/a.tif");
  CHECK(resolve_address("a.tif", "index.geojson") == "a.tif");

  Json marked_up = strip_feature("dem", -1, 1, {{"url", "DEM.TIF?v=2"}, {"cell_m", "0.5"}});
  marked_up["properties"]["extra"] = {{"list", {{{"a", 1}}}}};
  CatalogueReplies index =
      index_of({strip_feature("a", -1, 1, {{"url", "file:///a.laz"}}), strip_feature("b", 500'000, 501'000),
                strip_feature("c", -1, 1, {{"url", "s3://bucket/ept.json"}}), marked_up});
  index.pages[0].bytes =
      "\xEF\xBB\xBF"
      R"({"crs": {"properties": {"name": "CRS84"}}, "bbox": [1, 2, 3, 4],)" +
      index.pages[0].bytes.substr(1);
  const FoundSurveys found = search_here.find({index});
  CHECK(choices_in(found) == "dem");
  CHECK(found.surveys.at(0).cell_m == 0.5);
  CHECK_THAT(joined(found.warnings), ContainsSubstring("3 of the entries"));
}

}  // namespace
}  // namespace cairn::test
