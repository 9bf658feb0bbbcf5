#include "cairn/files/ros_map.hpp"
#include "cairn/variation/ground_map.hpp"
#include "variation/checker.hpp"
#include "variation/expanding.hpp"

namespace cairn::test {
namespace {

Json random_paths(const std::string& settings, const Yard& yard = Yard(0, 0), const std::string& parameters = "") {
  return varied("{PathVariationRandom: {map_file: yard.yaml, seed: 3, " + settings + "}}", parameters, yard.files());
}

std::string rasterized(const std::string& settings) {
  return "{PathVariationRasterized: {map_file: yard.yaml, robot_diameter: 0.4, " + settings + "}}";
}

/// Each cell of a map, as `.` free, `#` occupied or `?` unknown.
std::string states_of(const Files& files, const std::string& path) {
  const variation::OccupancyMap map = variation::read_map(MemoryTree(files), {path});
  std::string text;
  for (const std::uint8_t state : map.states.values()) {
    text += std::map<int, char>{{ros_map::free, '.'}, {ros_map::occupied, '#'}, {ros_map::unknown, '?'}}.at(state);
  }
  return text;
}

TEST_CASE("A map is read by its thresholds, as ROS reads it", "[variation]") {
  const auto states = [](const std::string& settings) {
    return states_of({{"m/a.yaml", "image: a.pgm\n" + settings}, {"m/a.pgm", "P2 5 1 255 0 100 205 230 255"}},
                     "m/a.yaml");
  };
  CHECK(states("") == "#??..");
  CHECK(states("free_thresh: 0.25\noccupied_thresh: 0.5") == "##...");
  CHECK(states("negate: 1") == ".?###");
  CHECK(states("negate: true") == ".?###");
  CHECK(states("mode: raw") == ".#???");
  CHECK_FAILS(states("resolution: 0"), "m/a.yaml, line 2, column 13: resolution must be");
}

TEST_CASE("A pose's heading may be a yaw, a theta or a quaternion", "[variation]") {
  for (const char* text : {"{x: 1, y: 2, yaw: 1.0}", "{x: 1, y: 2, theta: 1.0}",
                           "{position: {x: 1, y: 2}, orientation: {z: 0.4794255386, w: 0.8775825619}}"}) {
    const Json found = random_paths(fmt::format("robot_diameter: 0.4, path_length: 4, start_pose: {}", text));
    CHECK_THAT(found.at(0)["parameters"]["start_pose"]["orientation"]["yaw"].get<double>(), WithinAbs(1, 1e-9));
  }
  CHECK_FAILS(random_paths("robot_diameter: 0.4, path_length: 4, start_pose: "
                           "{position: {x: 1, y: 2}, orientation: {z: 1e308, w: 1e308}}"),
              "start_pose must be a pose");
}

TEST_CASE("A PNG map's colours are averaged, and what is transparent is unknown", "[variation]") {
  const std::string png = read_file(fixture("map.png"));
  CHECK(states_of({{"a.yaml", "image: a.png"}, {"a.png", png}}, "a.yaml") == ".#?#?");
  CHECK_FAILS(states_of({{"a.yaml", "image: a.png"}, {"a.png", png.substr(0, 50)}}, "a.yaml"), "corrupt_file: a.png");
}

TEST_CASE("Outdoor ground becomes a map of square cells, free only where all under them is", "[variation]") {
  Grid<std::uint8_t> ground({2, 2}, ros_map::free);
  ground[{1, 0}] = ros_map::occupied;
  ground[{0, 1}] = ros_map::unknown;
  const Files files = variation::ground_map_files("site", ground, {0.5, 0.625});
  CHECK(states_of(files, "site.yaml") ==
        "..##"
        "..##"
        "??##"
        "??.."
        "??..");
  CHECK_THAT(files.at("site.yaml"), ContainsSubstring("resolution: 0.25\n"));
}

TEST_CASE("Random paths are shortest for their robot, and as long as was asked", "[variation]") {
  for (int trial = 0; trial < trials(8); ++trial) {
    const double diameter_m = 0.2 + 0.25 * (trial % 4);
    const Yard yard(static_cast<std::uint64_t>(trial), 7, trial % 2 == 0 ? 0 : 0.3 * trial);
    const Json all = random_paths(
        fmt::format("robot_diameter: {}, path_length: [5, 7], num_paths: 2, num_goal_poses: 2, min_distance: 1.5",
                    diameter_m),
        yard);
    REQUIRE(all.size() == 4);
    for (std::size_t index = 0; index < all.size(); ++index) {
      CAPTURE(trial, index);
      const std::vector<Vec2> stops = stops_of(all[index]);
      REQUIRE(stops.size() == 3);
      CHECK_THAT(yard.length_m(stops, diameter_m), WithinAbs(all[index]["path_length_m"].get<double>(), 1e-5));
      CHECK_THAT(yard.length_m(stops, diameter_m), WithinAbs(index < 2 ? 5 : 7, 0.5001));
      CHECK(std::min(norm(stops[1] - stops[0]), norm(stops[2] - stops[1])) >= 1.5);
    }
  }
}

TEST_CASE("Random paths honour the poses and names that they are given", "[variation]") {
  const std::string robot = "robot_diameter: 0.4, path_length: 4, ";
  CHECK(stops_of(random_paths(robot + "start_pose: {x: 1, y: 3, yaw: 2}")[0])[0] == Vec2{1, 3});
  CHECK(stops_of(random_paths(robot + "goal_poses: [{x: 1, y: 3}, {x: 2, y: 3}]")[0])[2] == Vec2{2, 3});
  CHECK(stops_of(random_paths(robot + "start_pose: '@start_pose'", Yard(0, 0), "{start_pose: {x: 2, y: 4}}")[0])[0] ==
        Vec2{2, 4});
  CHECK(random_paths(robot + "start_pose: {x: 0, y: 3}, goal_poses: [{x: 4, y: 3}]")[0]["path_length_m"] == 4);
  CHECK(random_paths(robot + "goal_poses: '@goal_pose'")[0]["parameters"]["goal_pose"].is_object());
  const Json named = random_paths(robot + "start_pose: '@spawn', goal_pose: dock")[0]["parameters"];
  CHECK((named.size() == 2 && named["spawn"].is_object() && named["dock"].is_object()));
  // Halves round to even.
  const Json dense = random_paths(robot + "num_goal_poses_per_m: [0.1, 0.625, 0.875]");
  CHECK(std::vector{stops_of(dense[0]).size(), stops_of(dense[1]).size(), stops_of(dense[2]).size()} ==
        std::vector<std::size_t>{2, 3, 5});
}

TEST_CASE("An impossible path says which constraint failed", "[variation]") {
  CHECK_FAILS(random_paths("robot_diameter: 0.4, path_length: 900"), "no_route: .*path_length of 900 m");
  CHECK_FAILS(random_paths("robot_diameter: 8, path_length: 4"), "no place for a robot_diameter of 8 m");
  CHECK_FAILS(random_paths("robot_diameter: 0.4, path_length: 4, num_goal_poses: 3, min_distance: 2"), "min_distance");
  CHECK_FAILS(random_paths("robot_diameter: 0.4, path_length: 4, start_pose: {x: 50, y: 3}"),
              "start pose .* off the map");
  const std::string across = "start_pose: {x: 0, y: 4}, goal_poses: [{x: 5, y: 4}], robot_diameter: ";
  CHECK_FAILS(random_paths(across + "0.4, path_length: 4.9, path_length_tolerance: 0"), "The nearest was 5.00 m");

  Yard doorway(0, 0);
  doorway.add_wall({45, 0}, {0, 30});
  doorway.add_wall({45, 69}, {0, 30});
  CHECK(random_paths(across + "0.5", doorway).size() == 1);
  CHECK_FAILS(random_paths(across + "0.9", doorway), "goal pose .* cannot be reached .* robot_diameter of 0.9");
}

TEST_CASE("The map is a variation's own, an earlier one's, a parameter or the scenario's default", "[variation]") {
  const std::string path = "{PathVariationRandom: {robot_diameter: 0.4, path_length: 3, seed: 1";
  const std::string plan = "{FloorplanGeneration: {name: [m, s], floorplans: [shop.fpm]}}, ";
  Files files = Yard(0).files();
  const std::string expected = column(varied(path + ", map_file: yard.yaml}}", "", files), "/path");
  CHECK(column(varied(path + "}}", "{map_file: ./yard.yaml}", files), "/path") == expected);
  CHECK(column(varied(plan + path + "}}", "{map_file: yard.yaml}", files), "/path") != expected);
  CHECK_FAILS(varied(plan + path + ", map_file: yard.yaml}}", "", files), "already gave the map maps/shop.yaml");
  CHECK_FAILS(varied(path + "}}"), "there is no map");
  files["demo.osc"] = "scenario demo:\n    map_file: string = \"yard.yaml\"\n";
  CHECK(column(varied(path + "}}", "", files), "/path") == expected);
  const std::string late_map = "{ParameterVariationList: {name: map_file, values: [other.yaml]}}";
  CHECK_FAILS(varied(fmt::format("{0}}}}}, {1}, {0}}}}}", path, late_map), "", files),
              "an earlier variation used yard.yaml");
}

TEST_CASE("Rasterized paths are exactly the pairs of points whose way is long enough", "[variation]") {
  const Yard yard(4);
  std::vector<Vec2> points;
  GridSize{4, 3}.for_each_near({}, {4, 3},
                               [&](Cell index) { points.push_back(as_vector(index) * 2.5 + Vec2{-1.25, 1.75}); });
  std::vector<std::vector<Vec2>> expected;
  for (const Vec2 start : points) {
    for (const Vec2 goal : points) {
      if (std::abs(yard.length_m({start, goal}, 0.4) - 6) <= 1 + 1e-9) expected.push_back({start, goal});
    }
  }
  std::vector<std::vector<Vec2>> found;
  const std::string lattice = "raster_size: 2.5, raster_offset_x: -1.75, raster_offset_y: 3.25, ";
  for (const Json& one : varied(rasterized(lattice + "path_length: 6, path_length_tolerance: 1"), "", yard.files())) {
    found.push_back(stops_of(one));
  }
  CHECK(found.size() > 10);
  CHECK(found == expected);
}

TEST_CASE("Rasterized tours keep within the search radius, and drift nowhere", "[variation]") {
  const Yard yard(0, 0);
  const Json all = varied(rasterized("raster_size: 1, path_length: 6, path_length_tolerance: 2, num_goal_poses: 2"), "",
                          yard.files());
  REQUIRE(all.size() == std::size_t{8} * 6);
  Vec2 drift_m;
  for (const Json& one : all) {
    const std::vector<Vec2> stops = stops_of(one);
    CHECK(std::max(norm(stops.at(1) - stops[0]), norm(stops.at(2) - stops[1])) <= 2);
    CHECK_THAT(yard.length_m(stops, 0.4), WithinAbs(6, 2.0001));
    drift_m = drift_m + (stops[2] - stops[0]) / static_cast<double>(all.size());
  }
  CHECK(norm(drift_m) < 0.5);

  // By the formula this radius is two thirds of a step.
  CHECK(varied(rasterized("raster_size: 2, path_length: 4, num_goal_poses: 2"), "", yard.files()).size() == 12);
  const auto widened = expanded(block(rasterized("raster_size: 1, path_length: 4, num_goal_poses: 2")), yard.files());
  CHECK_THAT(joined(widened.warnings), ContainsSubstring("1.33 raster steps. The radius was rounded up to 2."));
}

TEST_CASE("Rasterized paths start where they are told to, or say why there are none", "[variation]") {
  const Files files = Yard(0, 0).files();
  const std::string settings = "raster_size: 2, path_length: 2, start_pose: ";
  const Json literal = varied(rasterized(settings + "{x: 2, y: 5, yaw: 1}"), "", files);
  CHECK(column(literal, "/parameters/start_pose/orientation/yaw") == "[1.0,1.0,1.0,1.0]");
  CHECK(varied(rasterized(settings + "'@start_pose'"), "{start_pose: {x: 2, y: 5, yaw: 1}}", files) == literal);
  CHECK_FAILS(varied(rasterized("raster_size: 2, path_length: 99"), "", files), "no_route: .*path_length of 99 m");
  CHECK_FAILS(varied(rasterized("raster_size: 0.2, path_length: 500, num_goal_poses: 3"), "", files),
              "no_route: .*search radius");
  CHECK_FAILS(varied(rasterized("raster_size: 99, path_length: 2"), "", files), "no raster point has room");
  CHECK_FAILS(varied(rasterized("raster_size: 0.0001, path_length: 2"), "", files), "too_large: .*too fine");
}

}  // namespace
}  // namespace cairn::test
