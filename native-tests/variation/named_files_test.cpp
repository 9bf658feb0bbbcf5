#include "variation/checker.hpp"
#include "variation/expanding.hpp"

namespace cairn::test {
namespace {

TEST_CASE("Missing files are warned of once each, with how many configurations need them", "[variation]") {
  const auto campaign = expanded(
      block("ParameterVariationList: {name: map_file, values: [here.yaml, gone.yaml, ./gone.yaml, blind.yaml]}",
            "models: [{model: 'file:///m/box.sdf'}, {model: package://a/b.stl}], note: see a.yaml, version: v1.2"),
      {{"here.yaml", "image: here.pgm"}, {"here.pgm", ""}, {"blind.yaml", "\nimage: m/lost.pgm"}});
  REQUIRE(campaign.warnings.size() == 3);
  CHECK(campaign.warnings[0] == "2 files are missing, which 3 of 4 configurations need.");
  CHECK_THAT(campaign.warnings[1],
             ContainsSubstring("gone.yaml is missing, and 2 configurations need it, such as g-2."));
  CHECK(campaign.warnings[2] == "blind.yaml, line 2, column 8: m/lost.pgm is missing, and g-4 needs it.");
  CHECK(variation::manifest_json(campaign)["missing_files"].dump() ==
        R"([{"path":"gone.yaml","configurations":["g-2","g-3"]},{"path":"m/lost.pgm","configurations":["g-4"]}])");
}

TEST_CASE("Hundreds of missing files make a few warnings, and are all listed", "[variation]") {
  std::string names;
  for (int index = 0; index < 300; ++index) names += fmt::format("m{}.stl, ", index);
  const auto campaign = expanded(block("ParameterVariationList: {name: mesh, values: [" + names + "]}"));
  CHECK(campaign.warnings.size() == 22);
  CHECK_THAT(campaign.warnings.back(), ContainsSubstring("280 more files"));
  CHECK(variation::missing_files_json(campaign).size() == 300);
}

TEST_CASE("What a configuration needs is written where its paths lead from scenario.config", "[variation]") {
  Files files = Yard(0, 0).files();
  files.insert({{"m/a.yaml", "image: ../pictures/a.png"},
                {"pictures/a.png", "picture"},
                {"../up.stl", "up"},
                {"../../../far.stl", "far"},
                {"/etc/robot.yaml", "mine"},
                {"files/box.sdf", "box"}});
  const auto campaign =
      expanded(block("PathVariationRandom: {map_file: yard.yaml, robot_diameter: 0.4, path_length: 3, seed: 1}",
                     "other_file: m/a.yaml, meshes: [../up.stl, ../../../far.stl], robot_file: /etc/robot.yaml, "
                     "thing: {model: 'file:///config/files/box.sdf'}"),
               files);
  CHECK_THAT(joined(campaign.warnings), ContainsSubstring("../../../far.stl cannot be copied"));
  CHECK(campaign.warnings.size() == 1);
  Files output = written(campaign, files);
  CHECK(output.erase("manifest.json") + output.erase("g-1/_config/scenario.config") == 2);
  CHECK(output == Files{{"g-1/_config/m/a.yaml", files["m/a.yaml"]},
                        {"g-1/_config/pictures/a.png", "picture"},
                        {"g-1/_config/files/box.sdf", "box"},
                        {"g-1/_config/yard.yaml", files["yard.yaml"]},
                        {"g-1/_config/yard.pgm", files["yard.pgm"]},
                        {"g-1/up.stl", "up"}});
}

TEST_CASE("A file is found, or missed, however its key and its path are spelled", "[variation]") {
  using Case = std::pair<std::string, std::string>;
  const auto [key, path] =
      GENERATE(Case{"map", "0.50 door width/maps/z.yaml"}, Case{"mesh_path", "0.50 door width/z.stl"},
               Case{"Map_File", "my maps/x.yaml"}, Case{"mapFile", "my maps/y.yaml"},
               Case{"map_file", "lr=0.1/map.yaml"}, Case{"LOG-FILE", "a b.txt"}, Case{"mesh", "my room.stl"},
               Case{"floor", "my maps/z.stl"}, Case{"model", "file:///config/files/box.sdf.xacro"});
  const std::string relative = replace_all(path, "file:///config/", "");
  const std::string vast = block("", fmt::format("{}: '{}'", key, path));
  CHECK_THAT(joined(expanded(vast).warnings), ContainsSubstring(relative + " is missing"));
  CHECK(variation::missing_files_json(expanded(vast)).size() == 1);
  const Files files{{relative, "a: 1"}};
  CHECK(written(expanded(vast, files), files).contains("g/_config/" + relative));
}

TEST_CASE("The model of a placed obstacle is a named file too", "[variation]") {
  const auto campaign =
      expanded(block("{PathVariationRandom: {map_file: yard.yaml, robot_diameter: 0.4, path_length: 6, seed: 1}}, "
                     "{ObstacleVariation: {name: things, robot_diameter: 0.4, seed: 1, obstacle_configs: "
                     "[{amount: 1, max_distance: 0.5, model: 'file:///config/box.sdf', xacro_arguments: 'width:=0.3, "
                     "length:=0.3'}]}}"),
               Yard(0, 0).files());
  CHECK_THAT(joined(campaign.warnings), ContainsSubstring("box.sdf is missing"));
}

TEST_CASE("Sentences, commands and launch arguments are not taken for files", "[variation]") {
  CHECK(expanded(block("",
                       "note: see m/a.yaml, profile: fast, cmd: run m/a.xml, extra: 'map:=m/a.yaml', "
                       "model: 'file:///config/$(var robot).sdf'"))
            .warnings.empty());
}

TEST_CASE("A copy replaces no file outside the configurations' folders", "[variation]") {
  const Files files{{"../../params.yaml", "a: 1"}, {"b.stl", "b"}};
  const MemoryTree sources(files);
  const auto campaign = expanded(block("", "mesh: b.stl, params_file: ../../params.yaml"), files);
  MemoryFolder folder;
  const auto write_over = [&](const std::string& text) {
    const MemoryTree existing(Files{{"params.yaml", text}});
    variation::write_campaign(campaign, sources, folder, 1e9, [&](const std::string& path) {
      return existing.open(path);
    }).finish();
  };
  CHECK_FAILS(write_over("a: 2"), "would replace a different params.yaml");
  CHECK(folder.files.empty());
  write_over("a: 1");
  CHECK(folder.files.contains("g/_config/b.stl"));
  CHECK_FALSE(folder.files.contains("params.yaml"));
  CHECK(written(campaign, files).at("params.yaml") == "a: 1");
}

TEST_CASE("Configurations share one copy of a file where a copy each would be too much, with a warning",
          "[variation]") {
  const Files files{{"big.stl", std::string(1'000'000, 'x')}};
  const auto campaign_of = [&](int count) {
    return expanded(
        block(fmt::format(
                  "ParameterVariationDistributionUniform: {{name: a, min: 0, max: 1, seed: 1, num_variations: {}}}",
                  count),
              "mesh: big.stl"),
        files);
  };
  CHECK(written(campaign_of(3), files, 3e6).contains("g-3/_config/big.stl"));
  CHECK_FAILS(written(campaign_of(3), files, 3e6 - 1), "too_large");
  CHECK(campaign_of(250).warnings.empty());
  const auto campaign = campaign_of(251);
  CHECK_THAT(joined(campaign.warnings), ContainsSubstring("only once, in _shared/_config"));
  const Files shared = written(campaign, files);
  CHECK(shared.size() == 253);
  CHECK(shared.contains(Json::parse(shared.at("manifest.json"))["shared_files"].get<std::string>() + "/big.stl"));
}

}  // namespace
}  // namespace cairn::test
