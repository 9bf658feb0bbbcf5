#include "variation/expanding.hpp"

namespace cairn::test {
namespace {

std::string list_of(const std::string& name, const std::string& values) {
  return "{ParameterVariationList: {name: " + name + ", values: [" + values + "]}}";
}

std::string uniform(const std::string& settings) {
  return "{ParameterVariationDistributionUniform: {name: v, seed: 42, " + settings + "}}";
}

TEST_CASE("Variations multiply, with the earlier as the outer loop", "[variation]") {
  const Json all = varied(list_of("a", "1, 2") + "," + list_of("[b, c]", "[x, 0.5], [y, '7']"), "{a: 0}, {d: yes}");
  CHECK(column(all, "/name") == R"(["g-1-1","g-1-2","g-2-1","g-2-2"])");
  CHECK(all[1]["parameters"].dump() == R"({"a":1,"d":true,"b":"y","c":"7"})");
  CHECK(column(varied("", "{a: 1}"), "/name") == R"(["g"])");
}

TEST_CASE("The branches of OneOf number on from each other", "[variation]") {
  const Json all = varied(list_of("a", "1, 2") + ", {OneOfVariation: {variations: [" + list_of("b", "3, 4") +
                          ", {FloorplanGeneration: {name: [m, s], floorplans: [shop.fpm]}}]}}");
  CHECK(column(all, "/name") == R"(["g-1-1","g-1-2","g-2-1","g-2-2","g-1-3","g-2-3"])");
  CHECK(all[5]["parameters"].dump() == R"({"a":2,"m":"maps/shop.yaml","s":"3d-mesh/shop.stl"})");
}

TEST_CASE("Distributions draw once, and are crossed with every configuration", "[variation]") {
  const auto drawn = [](const std::string& variations) { return column(varied(variations), "/parameters/v"); };
  const auto gaussian = [&](const std::string& more) {
    return drawn("{ParameterVariationDistributionGaussian: {name: v, seed: 42, num_variations: 2, mean: 10, std: 2" +
                 more + "}}");
  };
  CHECK(drawn(uniform("num_variations: 2, min: 0, max: 1")) == "[0.6394267984578837,0.025010755222666936]");
  CHECK(drawn(list_of("a", "1, 2") + "," + uniform("num_variations: 3, min: 1.9, max: 10, type: int")) ==
        "[2,1,5,2,1,5]");
  CHECK(drawn(uniform("num_variations: 2, min: 1, max: 10, type: string")) == R"(["2","1"])");
  CHECK(drawn(uniform("num_variations: 2, min: 0, max: 0.5, type: bool")) == "[false,true]");
  CHECK(gaussian("") == "[10.993428306022466,9.723471397657631]");
  CHECK(gaussian(", type: int") == "[11,10]");
  CHECK(gaussian(", type: string, min: 10, max: 10.5") == R"(["10.5","10.0"])");
  CHECK_FAILS(drawn(uniform("num_variations: 1, min: 2, max: 1")), R"(min \(2\) is more than max)");
}

TEST_CASE("Distributions and random paths equal RoboVAST's recorded output", "[variation]") {
  const Files map = files_at(sample("robovast/configs/dataset/maps/rooms/maps"));
  int compared = 0;
  for (Json recorded : Json::parse(read_file(sample("robovast/golden/upstream_outputs.json")))) {
    const std::string name = recorded["case"];
    if (name.starts_with("rooms") && !name.starts_with("rooms-random")) continue;
    CAPTURE(name);
    Json& settings = recorded["variations"][0].front();
    if (settings.contains("map_file")) settings["map_file"] = map.rbegin()->first;
    const Json ours = varied(recorded["variations"][0].dump(), "", map);
    CHECK(column(ours, "/name") == column(recorded["configs"], "/name"));
    CHECK(column(ours, "/parameters") == column(recorded["configs"], "/config"));
    ++compared;
  }
  CHECK(compared == 9);
}

TEST_CASE("scenario.config keeps each value's type as PyYAML reads it", "[variation]") {
  const Files files = written(expanded(R"(base: &base {x: 1, y: 2.}
configuration:
- name: g
  parameters:
  - pose: {<<: *base, x: 0x10}
  - texts: ["YES", '0.0', 1e3, "a: b # c", "two\nlines", "", file:///m/box.sdf, !!str 5]
  - others: [off, ~, 010, 1_000, 1.0e-7, -.inf, [], {}, [[1, 2], {a: 1, b: [2]}]])"));
  CHECK(files.at("g/_config/scenario.config") == R"(demo:
  pose:
    x: 16
    y: 2.0
  texts:
  - "YES"
  - "0.0"
  - "1e3"
  - "a: b # c"
  - "two\nlines"
  - ""
  - file:///m/box.sdf
  - "5"
  others:
  - false
  - null
  - 8
  - 1000
  - 1.0e-07
  - -.inf
  - []
  - {}
  - - - 1
      - 2
    - a: 1
      b:
      - 2
)");
}

TEST_CASE("Plans are the outer loop, in the order of their seeds, and are written beside each scenario.config",
          "[variation]") {
  const std::string variations = list_of("a", "1, 2") + R"(, {FloorplanVariation:
    {name: [map_file, mesh_file], variation_files: [shop.variation], num_variations: 2, seed: 9}})";
  CHECK(column(varied(variations), "/name") == R"(["g-1-1","g-2-1","g-1-2","g-2-2"])");
  const Files files = written(expanded(block(variations)));
  CHECK(files.size() == 4 * 4 + 1);
  CHECK_THAT(files.at("g-2-2/_config/scenario.config"), ContainsSubstring("map_file: maps/shop_10.yaml"));
  CHECK(files.at("g-2-2/_config/maps/shop_10.pgm").starts_with("P5\n"));
  CHECK(files.contains("g-2-2/_config/3d-mesh/shop_10.stl"));
  const Json manifest = Json::parse(files.at("manifest.json"));
  CHECK(manifest["version"] == 1);
  CHECK(column(manifest["configurations"], "/seeds/0/seed") == "[9,9,10,10]");
  CHECK_FAILS(written(expanded(block(variations)), {}, 1e5), "too_large: .*copy of its map");
}

TEST_CASE("A missing scenario is warned of", "[variation]") {
  const auto campaign = expanded("configuration: [{name: g, scenario_file: lost.osc}]");
  CHECK_THAT(joined(campaign.warnings), ContainsSubstring("There is no file lost.osc"));
  CHECK(written(campaign).at("g/_config/scenario.config") == "scenario: {}\n");
}

TEST_CASE("Forms that Cairn does not run are refused by name", "[variation]") {
  CHECK_FAILS(expanded("settings: {version: 1}"), "unsupported_file: a.vast, line 1, .*\"settings:\"");
  CHECK_FAILS(expanded("search: {strategy: optuna}"), "unsupported_file: .*\"search:\"");
  CHECK_FAILS(varied("{'mine.py:Wind': {}}"), "unsupported_file: .*mine.py:Wind.* Python plug-in");
  CHECK_FAILS(varied("{PathVariation: {}}"), "no variation type \"PathVariation\".*PathVariationRandom");
  CHECK_FAILS(expanded("version: 2"), "version must be 1, not 2");
}

TEST_CASE("A mistake in a .vast file is named, with its line", "[variation]") {
  CHECK_FAILS(expanded("configuration:\n- name: g\n  variations:\n  - ParameterVariationList:\n      name: a"),
              "a.vast, line 4, column 5: ParameterVariationList needs values");
  CHECK_FAILS(expanded("a: 1\nb: [1,\n}"), "a.vast: Line 3: this is not valid YAML");
  CHECK_FAILS(expanded("a:\n\tb: [1,\n}"), "spaces, not tabs");
  CHECK_FAILS(varied(list_of("a", "")), "values must be at least one value");
  CHECK_FAILS(varied(list_of("[a, b]", "[1]")), "list of 2, one for each name");
  CHECK_FAILS(varied("{FloorplanGeneration: {name: [m, s], floorplans: [shop.fpm], sed: 1}}"), "no setting \"sed\"");
  CHECK_FAILS(varied("{FloorplanGeneration: {name: [m, s], floorplans: [x/../no.fpm]}}"),
              "file_access: .*no file no.fpm");
  CHECK_FAILS(expanded("configuration: [{name: g-1}, {name: g, variations: [" + list_of("a", "1") + "]}]"),
              "Two configurations would be named g-1");
}

TEST_CASE("No name leads outside the output folder", "[variation]") {
  const std::string name = GENERATE("../up", "/root", "a/b", "a\\\\b", "..", "c:", "Upper", "a_b", "a b", "a\\nb");
  CHECK_FAILS(expanded("configuration: [{name: \"" + name + "\"}]"), "name must be up to 150 lower-case letters");
}

TEST_CASE("Too much is refused before any is made", "[variation]") {
  const std::string thousand = uniform("num_variations: 1000, min: 0, max: 1");
  // The missing plan shows that nothing ran.
  CHECK_FAILS(varied("{FloorplanGeneration: {name: [m, s], floorplans: [no.fpm]}}," + thousand + "," + thousand),
              "too_large: .*1,000,000 configurations, and the limit is 100,000");
  std::string bomb = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int level = 1; level < 20; ++level) {
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
  }
  CHECK_FAILS(expanded(bomb), "too_large: .*aliases");
  CHECK_FAILS(expanded("a: " + std::string(5000, '[') + std::string(5000, ']')), "nested more than");
}

}  // namespace
}  // namespace cairn::test
