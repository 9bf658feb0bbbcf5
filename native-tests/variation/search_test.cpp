#include "variation/checker.hpp"
#include "variation/expanding.hpp"

namespace cairn::test {
namespace {

Json recorded_by_python() { return Json::parse(read_file(fixture("../peers/search.json"))); }

std::string random_search(const std::string& space, const std::string& more = "", int per_batch = 2) {
  return fmt::format("search: {{strategy: random, per_batch: {}, budget: [batches: 2], search_space: {{{}}}, {}}}",
                     per_batch, space, more);
}

TEST_CASE("A random search has the draws and names that Python gives it", "[variation]") {
  const Json recorded = recorded_by_python();
  REQUIRE(recorded["searches"].size() == 3);
  for (const Json& search : recorded["searches"]) {
    // The least of the budgets ends it.
    const Json all =
        listed(expanded(fmt::format("search: {{strategy: random, search_space: {}, seed: {}, per_batch: 5, budget: "
                                    "[batches: 99, batches: {{value: {}}}]}}",
                                    search["search_space"].dump(), search["seed"].dump(), search["draws"].size() / 5)));
    CHECK(column(all, "/parameters") == search["draws"].dump());
    CHECK(column(all, "/search_values") == search["draws"].dump());
    CHECK(column(all, "/name") == search["names"].dump());
  }
}

TEST_CASE("RoboVAST's navigation search gives a configuration for each of its 40 draws", "[variation]") {
  const std::filesystem::path folder = sample("robovast/configs/navigation");
  Files files;
  for (const char* path :
       {"navigation_search.vast", "scenario.osc", "floorplans/rooms/rooms.fpm", "floorplans/rooms/rooms.variation"}) {
    files[path] = read_file(folder / path);
  }
  const MemoryTree tree(files);
  const Json all = listed(variation::expand(tree, "navigation_search.vast").finish());
  CHECK(column(all, "/search_values") == recorded_by_python()["searches"][0]["draws"].dump());
  for (const Json& one : all) {
    const Json& drawn = one["search_values"];
    CHECK_THAT(one["path_length_m"].get<double>(), WithinAbs(drawn["path_length"].get<double>(), 0.5));
    CHECK(one["parameters"]["static_objects"].size() + one.value("obstacles_left_out", 0U) == drawn["obstacle_amt"]);
  }
}

TEST_CASE("A search fills whole values of its template, and other dimensions become parameters", "[variation]") {
  const Json all = listed(expanded(random_search(
      "a: {type: int, low: 3, high: 3}, b: {type: choice, values: [[x, $a]]}, c: {type: choice, values: [0.5]}",
      "parameters: [c: 1, deep: {list: ['${a}', $$a, $a m, '@a', $1]}], "
      "variations: [ParameterVariationList: {name: v, values: [$b]}]")));
  CHECK(all.at(0)["parameters"].dump() == R"({"c":0.5,"deep":{"list":[3,"$a","$a m","@a","$1"]},"v":["x","$a"]})");
  const std::string name = all[0]["name"].get<std::string>().substr(0, 13);
  CHECK(column(all, "/name") == fmt::format(R"(["{0}-1","{0}-r2-1","{0}-r3-1","{0}-r4-1"])", name));
}

TEST_CASE("A draw that cannot be met is warned of, and spoils no other", "[variation]") {
  const Files files = Yard(0, 0).files();
  const auto with = [](const std::string& lengths, const std::string& amounts) {
    return random_search(
        fmt::format("m: {{type: choice, values: [{}]}}, n: {{type: choice, values: [{}]}}", lengths, amounts),
        "parameters: [map_file: yard.yaml], variations: [PathVariationRandom: {robot_diameter: 0.4, seed: 1, "
        "path_length: $m}, ObstacleVariation: {name: o, robot_diameter: 0.4, seed: 1, obstacle_configs: [{amount: $n, "
        "max_distance: 0.1, model: box}]}]",
        3);
  };
  const variation::Campaign some = expanded(with("4, 900", "1"), files);
  CHECK_THAT(some.warnings.at(0), ContainsSubstring(fmt::format("{} of the 6 draws cannot", 6 - listed(some).size())));
  CHECK_THAT(some.warnings.at(1), ContainsSubstring(R"(The draw was {"m": 900, "n": 1}.)"));
  CHECK_FAILS(expanded(with("900", "1"), files), "no_route: .*path_length of 900 m");

  const variation::Campaign crowded = expanded(with("4", "50"), files);
  CHECK_THAT(crowded.warnings.at(0), ContainsSubstring("6 of the 6 draws have fewer obstacles"));
  const Json first = variation::manifest_json(crowded)["configurations"][0];
  CHECK(first["obstacles_left_out"] == 50 - listed(crowded)[0]["parameters"]["o"].size());
  CHECK(first["seeds"][0].dump() == R"({"variation":"search","seed":0})");
}

TEST_CASE("A search that cannot be expanded says why", "[variation]") {
  const std::string flag = "a: {type: bool}";
  CHECK_FAILS(expanded("search: {strategy: qd}"), "unsupported_file: .*strategy \"qd\" .*results of runs");
  CHECK_FAILS(expanded("search: {strategy: mine.py:Walk}"), "unsupported_file: .*mine.py:Walk");
  CHECK_FAILS(expanded(replace_all(random_search(flag), "batches: 2", "time: 60")), "Add \"- batches: N\"");
  CHECK_THAT(joined(expanded(random_search(flag, "stopping: [no_improvement: 3]")).warnings),
             ContainsSubstring("\"no_improvement\" depends on the runs"));
  CHECK_FAILS(expanded(random_search(flag) + "\nconfiguration: [name: g]"), "configuration or search, not both");
  CHECK_FAILS(expanded(random_search(flag, "\n  parameters: [x: $b]")), "line 2, column 19: .*no dimension \"b\"");
  CHECK_FAILS(expanded(random_search(flag, "variations: [ParameterVariationList: {name: v, values: [1, 2]}]")),
              "one configuration, and these variations make 2");
  CHECK_FAILS(expanded(random_search("")), "at least one dimension");
  CHECK_FAILS(expanded(random_search("a: {type: real}")), "float, int, choice or bool");
  CHECK_FAILS(expanded(random_search("a: {type: float, low: 2, high: 1}")), "high must be at least low");
  CHECK_FAILS(expanded(random_search("a: {type: int, low: 0, high: 9, log: true}")), "low must be more than 0");
  CHECK_FAILS(expanded(random_search("a: {type: float, low: 0, high: 9, step: 1}")), "no setting \"step\"");
}

TEST_CASE("A search keeps within the limits on expansion", "[variation]") {
  CHECK_FAILS(expanded(random_search("a: {type: bool}", "", 50'001)), "too_large: .*100,002 configurations");
  const std::string text(20'000, 'x');
  CHECK_FAILS(expanded(random_search("a: {type: bool}", "parameters: [b: " + text + "]", 50'000)), "too_large: .*MB");
  CHECK_FAILS(expanded(random_search("a: {type: choice, values: [" + text + "]}", "", 50'000)), "too_large: .*MB");
}

TEST_CASE("Merge keys give what PyYAML gives, in its order", "[variation]") {
  const Json recorded = recorded_by_python();
  REQUIRE(recorded["merges"].size() == 7);
  for (const Json& merge : recorded["merges"]) {
    const MemoryTree files(Files{{"a.yaml", merge["yaml"].get<std::string>()}});
    const variation::Configuration read{"g", *variation::read_value(files, {"a.yaml"}).map()};
    CHECK(variation::configuration_json(read)["parameters"].dump() == merge["value"].dump());
  }
  CHECK_FAILS(expanded("robot: &robot\n  robot_diameter: wide\n" + block("PathVariationRandom: {<<: *robot}")),
              "a.vast, line 2, column 19: robot_diameter must be a number");
}

}  // namespace
}  // namespace cairn::test
