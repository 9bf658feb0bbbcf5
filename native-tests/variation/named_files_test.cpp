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

TEST_CASE("Configurations share one copy of a file where a copy each would be too much", "[variation]") {
  const Files files{{"big.stl", std::string(1000, 'x')}};
  const auto campaign = expanded(block("ParameterVariationList: {name: a, values: [1, 2, 3]}", "mesh: big.stl"), files);
  CHECK(written(campaign, files, 3000).contains("g-3/_config/big.stl"));
  const Files shared = written(campaign, files, 2999);
  CHECK(shared.size() == 5);
  CHECK(shared.at(Json::parse(shared.at("manifest.json"))["shared_files"].get<std::string>() + "/big.stl") ==
        files.at("big.stl"));
  CHECK_FAILS(written(campaign, files, 999), "too_large");
}

}  // namespace
}  // namespace cairn::test
