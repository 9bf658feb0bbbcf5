#include "support/files.hpp"

#include "cairn/base/text.hpp"
#include "cairn/maze/export.hpp"
#include "cairn/maze/json.hpp"
#include "cairn/maze/scene_file.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::Maze;
using maze::read_scene;
using maze::Scene;
using maze::TableFormat;

Maze open(std::string_view text) { return Maze(read_scene(text)); }

constexpr std::string_view small_room = R"(use_rerun: true
simulation:
  simulation_frequency: 500
  duration: 30
maze:
  lower_bounds: [-1.0, -1.5, 0] # metres
  upper_bounds: [1, 1.5, 3]
  num_obstacles: 4
  obstacles_velocity_bounds: [0.3, 0, 1e-1]
  obstacles_radius_bounds: [0.25, 0.25]
  seed: 18446744073709551615
  rule: peng
  obstacles:
    - { position: [0, 0, 1], radius: 0.5 }
camera:
  resolution: [32, 24]
  fov_vertical: 60
  rotation_transform: [0, 0, 1, -1, 0, 0, 0, -1, 0]
quadrotor: { mass: 1.3, max_speed: 9 }
planner_schedule:
  - step: 1000
vehicle:
  start: [0, -1, 2]
field:
  k_rep: 0.5
)";

TEST_CASE("Peng's own quad.yaml gives our defaults", "[maze]") {
  CHECK(scene_json(read_scene(read_file(sample("peng/quad.yaml")))) == scene_json(Scene{}));
}

TEST_CASE("A scene is read, with Peng's other sections passed over, and survives being written", "[maze]") {
  const Scene expected{.seed = 18446744073709551615U,
                       .rule = maze::Rule::peng,
                       .bounds = {{-1, -1.5, 0}, {1, 1.5, 3}},
                       .obstacle_count = 4,
                       .velocity_bounds_m_s = {0.3, 0, 0.1},
                       .radius_bounds_m = {0.25, 0.25},
                       .added = {{{0, 0, 1}, {}, 0.5}},
                       .steps_per_s = 500,
                       .camera = {{32, 24}, 60},
                       .vehicle = {.start_m = {0, -1, 2}},
                       .field = {.repulsion = 0.5}};
  const std::string as_saved = "\xEF\xBB\xBF" + replace_all(replace_all(small_room, "\n", "\r\n"), "maze", "Maze");
  for (const std::string& text : {std::string(small_room), as_saved, to_text(scene_json(expected))}) {
    CHECK(scene_json(read_scene(text)) == scene_json(expected));
  }
  CHECK(read_scene("maze: {seed: 12.0}").seed == 12);
  CHECK(open(small_room).obstacles().size() == 5);
}

TEST_CASE("A bad setting is named by its key", "[maze]") {
  CHECK_FAILS(open("maze: {lower_bounds: [-4, 3, 0]}"), "bad_setting: maze.lower_bounds has y = 3.*maze.upper_bounds");
  CHECK_FAILS(open("maze: {upper_bounds: [4, 2]}"), "maze.upper_bounds must be a list of 3 numbers");
  CHECK_FAILS(open("maze: {upper_bounds: [4, .inf, 2]}"), "maze.upper_bounds has .*inf.* finite");
  CHECK_FAILS(open("maze: {upper_bounds: [4, nan, 2]}"), "maze.upper_bounds is nan");
  CHECK_FAILS(open("maze: {obstacles_radius_bounds: [0.1, 1.1]}"), "maze.obstacles_radius_bounds: .*too wide");
  CHECK_FAILS(open("maze: {obstacles_radius_bounds: [0.2, 0.1]}"), "maze.obstacles_radius_bounds .*smaller");
  CHECK_FAILS(open("maze: {obstacles_velocity_bounds: [-1, 0, 0]}"), "maze.obstacles_velocity_bounds is -1");
  CHECK_FAILS(open("maze: {num_obstacles: 2.5}"), "maze.num_obstacles .*whole");
  CHECK_FAILS(open("maze: {num_obstacles: 1e12}"), "maze.num_obstacles .*from 0 to 100000");
  CHECK_FAILS(open("maze: {num_obstacles: }"), "maze.num_obstacles has nothing");
  CHECK_FAILS(open("maze: {seed: -1}"), "maze.seed is .*-1");
  CHECK_FAILS(open("maze: {seed: 18446744073709551616}"), "maze.seed is");
  CHECK_FAILS(open("maze: {rule: bounce}"), "maze.rule .*reflect or peng");
  CHECK_FAILS(open("maze: {obstacles: [{position: [0, 0, 1]}]}"), "maze.obstacles\\[0\\] must have");
  CHECK_FAILS(open("maze: {obstacles: [{position: [0, 0, 0], radius: 0.1}]}"), "maze.obstacles\\[0\\].position has z");
  CHECK_FAILS(open("camera: {near: 6}"), "camera.near is 6.*camera.far");
  CHECK_FAILS(open("camera: {fov_vertical: 180}"), "camera.fov_vertical is 180");
  CHECK_FAILS(open("vehicle: {speed_m_s: 0}"), "vehicle.speed_m_s is 0");
  CHECK_FAILS(open("simulation: {simulation_frequency: -1000}"), "simulation.simulation_frequency is -1000");
}

TEST_CASE("A setting that would go unread is an error", "[maze]") {
  CHECK_FAILS(open("maze: {num_obstacle: 5}"), "num_obstacle.* is not a setting of maze.*num_obstacles");
  CHECK_FAILS(open("maze: {seed: 1, Seed: 2}"), "maze.seed is given twice");
  CHECK_FAILS(open("maze:\n  seed: 1\nnum_obstacles: 5"), "num_obstacles is out of place.*maze:");
  CHECK_FAILS(open("maze: {seed: 1}\nvehical: {radius_m: 1}"), "radius_m is out of place.*vehicle:");
  CHECK_FAILS(open("maze: 5"), "maze must hold keys");
  CHECK_FAILS(open("version: 2\nmaze: {}"), "unsupported_file: .*newer");
  for (const char* text : {"", "[1, 2]", "words", "imu: {noise: 1}"}) CHECK_FAILS(open(text), "No maze settings");
}

TEST_CASE("Tracks hold every sphere at every sample, the last included", "[maze]") {
  const Maze world({.obstacle_count = 0, .added = {{{3, 0, 1}, {2.5, 0, 0}, 0.5}, {{0, 1, 1}, {}, 0.25}}});
  MemorySink csv;
  write_tracks(world, {0.3, 0.1}, TableFormat::csv, csv).finish();
  CHECK(csv.bytes.starts_with("t,sphere,x,y,z,vx,vy,vz,radius\n0,0,3,0,1,2.5,0,0,0.5\n"));
  CHECK(csv.bytes.ends_with("\n0.3,0,3.25,0,1,-2.5,0,0,0.5\n0.3,1,0,1,1,0,0,0,0.25\n"));

  MemorySink json;
  write_tracks(world, {0.3, 0.1}, TableFormat::json, json).finish();
  const Json tracks = Json::parse(json.bytes);
  CHECK(tracks["frames"].size() == 4);
  CHECK(tracks["frames"][3]["spheres"][0]["position"] == Json{3.25, 0, 1});
  CHECK(open(json.bytes).obstacles() == world.obstacles());

  CHECK_FAILS(write_tracks(world, {1, 0}, TableFormat::csv, csv).finish(), "bad_setting: interval is 0");
  CHECK_FAILS(write_tracks(world, {1e6, 0.05}, TableFormat::csv, csv).finish(), "too_large: .*40,000,002 rows");
}

}  // namespace
}  // namespace cairn::test
