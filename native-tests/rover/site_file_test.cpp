#include "cairn/terrain/site_file.hpp"

#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/rover/json.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

std::string saved(const Site& site, const std::string& mission = "") {
  MemorySink sink;
  write_site_file(site, mission, sink);
  return std::move(sink.bytes);
}

/// The permanent version-1 file, with one piece of text changed in one of its parts.
Files altered(const std::string& part, const std::string& from, const std::string& to) {
  const std::string bytes = read_file(fixture("version-1.cairn"));
  const ZipTree archive(bytes, 1'000'000);
  Files parts;
  for (const std::string& path : archive.paths()) parts[path] = archive.read(path);
  REQUIRE_THAT(parts[part], ContainsSubstring(from));
  parts[part] = replace_all(parts[part], from, to);
  MemorySink sink;
  write_zip(parts, sink);
  return {{"site.cairn", sink.bytes}};
}

TEST_CASE("A site comes back whole") {
  const std::string name = GENERATE("rough.laz", "graph", "same-ground/us-feet.laz", "same-ground/degrees.tif",
                                    "same-ground/turned.tif", "same-ground/user-defined-datum-shift.tif");
  const Site site = load(files_at(fixture(name)), {.offset_m = {{1, 2}}, .nodes = Thinning{}});
  const Site again = load({{"renamed.zip", saved(site)}});
  CHECK(same_raster(site, again));
  CHECK(site.cloud == again.cloud);
  CHECK(site.nodes.value().points == again.nodes.value().points);
  CHECK(site.nodes.value().edges.weights == again.nodes.value().edges.weights);
  CHECK(site_json(site) == site_json(again));
}

// Never write this file again: it stands for those that users have saved.
TEST_CASE("The first version of the format opens, with its mission") {
  const Site site = load(files_at(fixture("version-1.cairn")));
  const Mission mission = saved_mission(site);
  const Json found = mission_json(mission).flatten();
  const Json expected = Json::parse(read_file(fixture("version-1.json"))).at("mission").flatten();
  for (const auto& [path, value] : expected.items()) CHECK(found.at(path) == value);
  CHECK(site_json(site)["crs"] == "EPSG:6341");
  CHECK(std::vector{site.cloud.size(), site.nodes.value().points.size(), site.clutter.size()} ==
        std::vector<std::size_t>{3456, 1142, 15});
  PlanOptions options = mission.options;
  Planner planner = planner_for(site, mission.rover);
  CHECK_THAT(planner.plan(mission.waypoints, options).finish().measures.cost, WithinRel(62.806068809412494, 1e-9));
  options.model = Model::surface;
  // That version knew of no margin.
  Rover exact = mission.rover;
  exact.position_error_m = 0;
  planner.set_rover(exact).finish();
  CHECK_THAT(planner.plan(mission.waypoints, options).finish().measures.cost, WithinRel(68.04859715902185, 1e-9));
}

// Release 0.1.0 wrote this file, with every rover setting changed and every kind of zone. Never write it again either.
TEST_CASE("A mission of version 1 opens whole, and is saved as version 3") {
  const Site site = load(files_at(fixture("release-0.1.0.cairn")));
  KeyCheck keys;
  const Json mission = mission_json(saved_mission(site, keys));
  CHECK(keys.warnings().empty());
  const Json found = mission.flatten();
  const Json expected = Json::parse(read_file(fixture("release-0.1.0.json"))).at("mission").flatten();
  for (const auto& [path, value] : expected.items()) CHECK(found.at(path) == value);

  const std::string bytes = saved(site, to_text(mission));
  CHECK(Json::parse(ZipTree(bytes, 1'000'000).read("cairn.json"))["sections"]["mission"] == 3);
  CHECK(mission_json(saved_mission(load({{"site.cairn", bytes}}))) == mission);
}

TEST_CASE("A mission of version 2 opens whole") {
  const Site site = load(files_at(fixture("mission-2.cairn")));
  const Json found = mission_json(saved_mission(site)).flatten();
  const Json stored = Json::parse(site.saved_mission).flatten();
  CHECK(stored.at("/heading_deg") == 45);
  for (const auto& [path, value] : stored.items()) CHECK(found.at(path) == value);
}

TEST_CASE("A saved mission's keys are checked") {
  CHECK_FAILS(saved_mission(load(altered("mission.json", R"("zones")", R"("zone")"))), "corrupt_file.*Write zones");
  CHECK_THAT(to_text(site_json(load(altered("mission.json", R"("zones")", R"("team":1,"zones")")))["warnings"]),
             ContainsSubstring("team"));
}

TEST_CASE("A file from a newer Cairn is refused by name") {
  CHECK_FAILS(load(altered("cairn.json", R"("version":1)", R"("version":2)")),
              "unsupported_file: site.cairn: This site file is version 2, from a newer Cairn");
  CHECK_FAILS(load(altered("cairn.json", R"("mission":1)", R"("mission":4)")), R"(section "mission" is version 4)");
  CHECK_FAILS(load(altered("cairn.json", R"("mission":1)", R"("weather":1)")),
              R"(section "weather" .* does not know it)");
}

TEST_CASE("A damaged file is refused") {
  CHECK_FAILS(load(altered("site.json", R"("cols":)", R"("cols":1)")), "corrupt_file");
  CHECK_FAILS(load(altered("site.json", R"("cols":)", R"("cols":9999999)")), "corrupt_file");
  CHECK_FAILS(load(altered("nodes.json", R"("count":)", R"("count":-)")), "corrupt_file");
  CHECK_FAILS(saved_mission(load(altered("mission.json", "waypoints", "other"))), "corrupt_file");
  const std::string bytes = read_file(fixture("version-1.cairn"));
  const Site whole = load({{"site.cairn", bytes}});
  Random random(10);
  for (int trial = 0; trial < trials(30); ++trial) {
    std::string damaged = bytes;
    const auto at = 4 + static_cast<std::size_t>(random.below(static_cast<int>(bytes.size()) - 4));
    CHECK_FAILS(load({{"site.cairn", bytes.substr(0, at)}}), "corrupt_file");
    damaged[at] ^= 0x10;
    // A date in the archive's own headers can change with no harm done.
    CHECK_THAT(failure_of([&] {
                 const bool is_whole = saved(load({{"site.cairn", damaged}})) == saved(whole);
                 CHECK(is_whole);
               }),
               Matches("no failure|corrupt_file.*|too_large.*"));
  }
}

TEST_CASE("A description's numbers are checked before they are used") {
  CHECK_FAILS(load(altered("cairn.json", R"("version":1)", R"("version":1e39)")), "corrupt_file");
  CHECK_FAILS(load(altered("site.json", R"("total":)", R"("total":1e308,"was":)")), "corrupt_file");
  CHECK_FAILS(load(altered("nodes.json", R"("metres_per_unit":)", R"("metres_per_unit":[1,0,1],"was":)")), "its graph");
  CHECK_FAILS(load(altered("cloud.json", "3456", "120000000")), "its cloud/points makes no sense");
}

TEST_CASE("A description that is nested or keyed without end is refused") {
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  CHECK_FAILS(load(altered("cairn.json", R"("mission":1)", R"("mission":)" + deep)), "its description");
  std::string keys;
  for (int key = 0; key < 2000; ++key) keys += fmt::format(R"("{}":0,)", key);
  CHECK_FAILS(load(altered("site.json", R"("cols":)", keys + R"("cols":)")), "its description");
  Files graph = files_at(fixture("graph"));
  graph.at(fixture("graph/meta.json").generic_string()) = R"({"epsg":)" + deep + "}";
  CHECK_FAILS(load(graph), "meta.json should be JSON");
  // Brackets in a name are not nesting.
  CHECK(load(altered("site.json", R"("name":")", R"("name":"\")" + std::string(100, '['))).facts.name[100] == '[');
}

TEST_CASE("Stored bytes that are no value of their type are refused") {
  Site site = load(files_at(fixture("version-1.cairn")));
  SECTION("cover") { std::as_writable_bytes(site.cover.values())[0] = std::byte{9}; }
  SECTION("clutter") { std::as_writable_bytes(std::span(site.clutter))[offsetof(Clutter, or_higher)] = std::byte{2}; }
  SECTION("lattice") {
    site.frame = {site.frame.georeference(), {site.frame.lattice().origin, {1, 0}, {1, 0}}, site.size()};
  }
  CHECK_FAILS(load({{"site.cairn", saved(site)}}), "corrupt_file");
}

TEST_CASE("Terrain options are not silently ignored for a site file") {
  CHECK_FAILS(load(files_at(fixture("version-1.cairn")), {.crs = "EPSG:26912"}), "bad_usage.*already placed");
}

}  // namespace
}  // namespace cairn::test
