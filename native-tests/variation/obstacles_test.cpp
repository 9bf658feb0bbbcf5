#include "variation/checker.hpp"
#include "variation/expanding.hpp"

namespace cairn::test {
namespace {

constexpr auto paths = R"({PathVariationRandom: {map_file: yard.yaml, robot_diameter: 0.4, seed: 1, path_length: 9,
                                                 num_goal_poses: 2, num_paths: 2, min_distance: 2}}, )";
constexpr auto straight = "{map_file: yard.yaml}, {start_pose: {x: -1, y: 4.55}}, {goal_pose: {x: 6, y: 4.55}}";
constexpr auto box = "model: 'file:///m/box.sdf.xacro', xacro_arguments: 'width:=0.8, length:=0.3'";

std::string obstacles(const std::string& entries, const std::string& more = "name: things") {
  return "{ObstacleVariation: {robot_diameter: 0.4, seed: 5, obstacle_configs: [" + entries + "], " + more + "}}";
}

std::string triggered(const std::string& settings, const std::string& entry = "amount: 1, max_distance: [0.0, 0.3]") {
  return fmt::format(R"({{ObstacleVariationWithDistanceTrigger: {{name: sudden, spawn_trigger_point: point, seed: 5,
    spawn_trigger_threshold: threshold, robot_diameter: 0.4, obstacle_configs: [{{model: box.sdf, {}}}], {}}}}})",
                     entry, settings);
}

/// How far a point is from the path, and how far along the path that is.
std::pair<double, double> beside_path(const Json& configuration, Vec2 point_m) {
  std::pair nearest{Yard::unreachable, 0.0};
  double along_m = 0;
  const Json& path = configuration["path"];
  for (std::size_t next = 1; next < path.size(); ++next) {
    const Vec2 from{path[next - 1][0], path[next - 1][1]};
    const Vec2 step = Vec2{path[next][0], path[next][1]} - from;
    const double share = std::clamp(dot(point_m - from, step) / dot(step, step), 0.0, 1.0);
    nearest = std::min(nearest, {norm(from + step * share - point_m), along_m + share * norm(step)});
    along_m += norm(step);
  }
  return nearest;
}

TEST_CASE("Obstacles lie near the path, clear of walls and each other, and leave the goals reachable", "[variation]") {
  const std::string first =
      obstacles(fmt::format("{{amount: 4, max_distance: 0.9, {}}}", box) +
                ", {amount: 2, max_distance: 0.9, model: cylinder.urdf, xacro_arguments: 'diameter:=0.6'}");
  const std::string second = obstacles(fmt::format("{{amount: 1, max_distance: 0.9, {}}}", box), "name: more");
  const std::string variations = paths + first + "," + second;
  for (int trial = 0; trial < trials(10); ++trial) {
    const Yard bare(static_cast<std::uint64_t>(trial), 7, 0.7 * trial);
    for (const Json& one : varied(variations, "", bare.files())) {
      CAPTURE(trial, one["name"]);
      Yard yard = bare;
      std::set<std::string> names;
      Json all = one["parameters"]["things"];
      all.push_back(one["parameters"]["more"][0]);
      for (const Json& obstacle : all) {
        const bool is_disc = obstacle["model"] == "cylinder.urdf";
        const Vec2 centre_m = Yard::position_of(obstacle["spawn_pose"]);
        CHECK(yard.add_obstacle(obstacle["spawn_pose"], is_disc ? Vec2{0.6, 0.6} : Vec2{0.8, 0.3}, is_disc));
        CHECK(beside_path(one, centre_m).first <= 0.90001);
        for (const Vec2 stop_m : stops_of(one)) CHECK(norm(stop_m - centre_m) >= 0.8);
        names.insert(obstacle["entity_name"].get<std::string>());
      }
      CHECK(names.size() == 7);
      CHECK(yard.length_m(stops_of(one), 0.4) < Yard::unreachable);
    }
  }
}

TEST_CASE("Listed amounts and distances combine, with the last fastest and count innermost", "[variation]") {
  const Json all =
      varied(obstacles("{amount_per_m: [0.1, 0.3], max_distance: [0, 2], model: box}", "name: things, count: 2"),
             straight, Yard(0, 0).files());
  REQUIRE(all.size() == 8);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Json& things = all[index]["parameters"]["things"];
    REQUIRE(things.size() == (index < 4 ? 0 : 2));
    if (things.empty()) continue;
    CHECK((beside_path(all[index], Yard::position_of(things[0]["spawn_pose"])).first < 1e-5) == (index < 6));
  }
  CHECK(all[4]["parameters"] != all[5]["parameters"]);
}

TEST_CASE("Poses keep clear of obstacles that are there already", "[variation]") {
  const std::string crate =
      R"({fixed: [{model: crate.sdf, xacro_arguments: 'box_width:=3', spawn_pose: {x: 2, y: 4}}]})";
  const std::string path =
      GENERATE("{PathVariationRandom: {seed: 1, num_paths: 20, ", "{PathVariationRasterized: {raster_size: 2, ");
  const Json all =
      varied(path + "map_file: yard.yaml, robot_diameter: 0.4, path_length: 4}}", crate, Yard(0, 0).files());
  REQUIRE(all.size() > 5);
  for (const Json& one : all) {
    for (const Vec2 stop_m : stops_of(one)) CHECK(norm(stop_m - Vec2{2, 4}) > 1.7);
  }
}

TEST_CASE("The path ends at the only goal that is written", "[variation]") {
  const Yard yard(0, 0);
  const Json one = varied(R"({PathVariationRandom: {map_file: yard.yaml, robot_diameter: 0.4, seed: 1, path_length: 7,
    num_goal_poses: 3, goal_poses: '@goal_pose'}})",
                          "", yard.files())[0];
  CHECK_THAT(one["path_length_m"].get<double>(), WithinAbs(yard.length_m(stops_of(one), 0.4), 1e-5));
}

TEST_CASE("A path is planned again when its poses change", "[variation]") {
  const std::string moved = "{ParameterVariationList: {name: goal_poses, values: [[{position: {x: 6, y: 7}}]]}}, ";
  const Yard yard(0, 0);
  const Json one = varied(paths + moved + obstacles("{amount: 0, max_distance: 1, model: box}"), "", yard.files())[0];
  CHECK_THAT(one["path_length_m"].get<double>(), WithinAbs(yard.length_m(stops_of(one), 0.4), 1e-5));
}

TEST_CASE("Obstacles that cannot be placed say what stood in the way", "[variation]") {
  Yard corridor(0, 0);
  corridor.add_wall({45, 28}, {45, 0});
  corridor.add_wall({45, 40}, {45, 0});
  const auto place = [&](const std::string& entry) { return varied(obstacles(entry), straight, corridor.files()); };
  CHECK_FAILS(place("{amount: 1, max_distance: 0, model: box}"), "no_route: .*only 0 of .*left a goal unreachable");
  CHECK_FAILS(place("{amount: 1, max_distance: 0, model: box, xacro_arguments: 'width:=2'}"), "stood in a wall");
  CHECK_FAILS(varied(obstacles("{amount: 500, max_distance: 1, model: box}"), straight, Yard(0, 0).files()),
              "amount of 500 .*too near another obstacle");
  CHECK_FAILS(place("{amount: 1, amount_per_m: 1, max_distance: 0, model: box}"), "amount or amount_per_m, not both");
  CHECK_FAILS(place("{amount: 1, max_distance: 0, model: box, xacro_arguments: 'width:=-1'}"), "sizes are more than 0");
  CHECK_FAILS(varied(obstacles("{amount: 1, max_distance: 0, model: box}"), "{map_file: yard.yaml}", corridor.files()),
              "there is no start_pose");
}

TEST_CASE("A triggered obstacle lies at least its distance along the path", "[variation]") {
  const Json all = varied(paths + triggered("trigger_distance: [1.0, 3.5], count: 2"), "", Yard(2).files());
  REQUIRE(all.size() == 16);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Json& parameters = all[index]["parameters"];
    const Vec2 centre_m = Yard::position_of(parameters["sudden"].at(0)["spawn_pose"]);
    const auto [aside_m, along_m] = beside_path(all[index], centre_m);
    CHECK(parameters["threshold"] == (index % 8 < 4 ? 1.0 : 3.5));
    CHECK(along_m >= parameters["threshold"].get<double>() - 1e-5);
    CHECK(aside_m <= (index % 4 < 2 ? 0 : 0.3) + 1e-5);
    CHECK(parameters["point"] == Json{{"x", centre_m.x}, {"y", centre_m.y}, {"z", 0.0}});
    CHECK(parameters["goal_poses"].size() == 2);
  }
}

TEST_CASE("A trigger's own poses replace the configuration's", "[variation]") {
  const Files files = Yard(0, 0).files();
  const std::string poses = ", start_pose: {x: 0, y: 3, yaw: 1}, goal_pose: {position: {x: 5, y: 3}}";
  const Json one = varied(paths + triggered("trigger_distance: 2" + poses), "", files)[0];
  CHECK(stops_of(one) == std::vector<Vec2>{{0, 3}, {5, 3}});
  CHECK(one["path_length_m"] == 5);
  CHECK_FAILS(varied(triggered("trigger_distance: 8"), straight, files), "trigger_distance of 8 m is past the end");
  CHECK_FAILS(varied(triggered("trigger_distance: 1", "amount: 2, max_distance: 1")), "must be exactly 1, not 2");
  CHECK(varied(triggered("trigger_distance: 1", "amount_per_m: 0.2, max_distance: 1"), straight, files).size() == 1);
}

}  // namespace
}  // namespace cairn::test
