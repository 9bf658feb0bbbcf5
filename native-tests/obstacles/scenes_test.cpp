#include "cairn/base/text.hpp"
#include "cairn/obstacles/internal/stored_scene.hpp"
#include "cairn/obstacles/route_file.hpp"
#include "cairn/obstacles/score_output.hpp"
#include "obstacles/support.hpp"

namespace cairn::test {
namespace {

constexpr Recipe small{.side = 64};

Terrain rough_terrain() { return Terrain(rough_ground<float>({90, 80})); }

ScenePaths paths_of(int index, int side = 64) {
  return {split_folder(side), fmt::format("N000/E000/{:010}", index), index};
}

Score score_of(const Files& scenes, const Files& routes, const Selection& selection = {}) {
  return score(MemoryTree(scenes), MemoryTree(routes), selection).finish();
}

TEST_CASE("A scene depends only on its seed, size and index", "[obstacles]") {
  const Terrain terrain = rough_terrain();
  Files apart = written(terrain, small, {2});
  apart.merge(written(terrain, small, {1, 0}));
  CHECK(apart.size() == 24);
  CHECK(apart == written(terrain, small, {0, 1, 2}));
  CHECK(apart.at(paths_of(0).tensor()) != apart.at(paths_of(1).tensor()));
  CHECK(apart.at(paths_of(0).tensor()) != written(terrain, {.side = 64, .seed = 43}, {0}).at(paths_of(0).tensor()));
}

TEST_CASE("A scene reads back as the crop, the field and the routes that were made", "[obstacles]") {
  const Terrain terrain = rough_terrain();
  const Grid<float> height_m = rough_ground<float>(terrain.size());
  const Files files = written(terrain, small, {3});
  const Layout layout = draw_layout(terrain, small, 3).finish();
  const StoredScene scene = read_scene(MemoryTree(files), paths_of(3));
  CHECK(scene.mask == layout.field.mask);
  for (const Cell cell : {Cell{0, 0}, Cell{63, 5}, Cell{7, 63}}) {
    CHECK_THAT(scene.height_m[cell], WithinAbs(height_m[layout.origin + cell], 1e-4));
  }
  REQUIRE(scene.problems.size() == 6);
  for (const Problem& problem : scene.problems) {
    World world(scene.height_m, problem.rules);
    if (problem.has_obstacles) world.add_obstacles(scene.mask);
    const GridRoute route = route_in(world, problem.objective.name, scene.ends).value();
    CHECK(files.at(paths_of(3).route(problem.solver, problem.has_obstacles)) == route_csv(route.cells));
    CHECK_THAT(files.at(paths_of(3).metadata()), ContainsSubstring(fmt::format("cost: {}\n", route.cost)));
  }
}

TEST_CASE("A scene is filed under the one-degree tile of its start", "[obstacles]") {
  const Terrain terrain(rough_ground<float>({64, 64}),
                        [](Vec2 point) { return Degrees{-46.5 - point.y / 1e3, -73.5}; });
  CHECK_THAT(written(terrain, small, {24}).at("64/train/metadata/S047/W074/0000000024.yaml"),
             ContainsSubstring("source: {lat: -47, lon: -74}") && ContainsSubstring("bottom_right: {lat: -46.564,"));
}

TEST_CASE("Crops without data, and fields with no way through, are drawn again", "[obstacles]") {
  Grid<float> height_m = rough_ground<float>({100, 64});
  height_m[{10, 30}] = NAN;
  height_m[{80, 63}] = 9000;
  const Terrain terrain(height_m);
  const Recipe crowded{.settings = {.ratio_max = 0.9}, .side = 64};
  std::size_t no_data = 0;
  std::size_t no_path = 0;
  for (int index = 0; index < 60; ++index) {
    const Layout layout = draw_layout(terrain, crowded, index).finish();
    REQUIRE(Interval{11, 16}.contains(layout.origin.col));
    REQUIRE(route_in(
        [&] {
          World world(Grid<double>({64, 64}), {});
          world.add_obstacles(layout.field.mask);
          return world;
        }(),
        "distance", layout.ends));
    no_data += layout.redrawn_no_data;
    no_path += layout.redrawn_no_path;
  }
  CHECK(no_data > 0);
  CHECK(no_path > 0);
}

TEST_CASE("A recipe that cannot work names the key", "[obstacles]") {
  Grid<float> holed = rough_ground<float>({70, 70});
  holed[{20, 20}] = NAN;
  CHECK_FAILS(validate({.side = 63}, rough_terrain()), "size is 63; it must be from 64 to 4096");
  CHECK_FAILS(validate({.side = 81}, rough_terrain()), "size is 81, which is larger than the terrain");
  CHECK_FAILS(validate(small, Terrain(holed)), "size is 64.*no data.*The largest without is 49");
  CHECK_FAILS(validate({.side = 64, .start = Cell{0, 64}}, rough_terrain()), "start is row 64, column 0, outside");
  CHECK_FAILS(draw_layout(rough_terrain(), {.side = 64, .start = Cell{}, .goal = Cell{}}, 0).finish(), "the same cell");
}

TEST_CASE("The reference routes score perfectly, under any rules", "[obstacles]") {
  const Recipe recipe = GENERATE(small, Recipe{.rules = {2, Corners::strict}, .side = 64},
                                 Recipe{.settings = {.ratio_max = 0.7, .impassable = false}, .side = 64});
  const Files files = written(rough_terrain(), recipe, {0, 1, 2, 3});
  const Metrics metrics = score_of(files, files).overall;
  CHECK(std::tuple(metrics.tasks, metrics.success_rate, metrics.cost_regret_p90) == std::tuple(24, 1, 0));
  CHECK(metrics.path.value().assd == 0);
}

TEST_CASE("Each way for a route to fall short is scored as PASSAGE scores it", "[obstacles]") {
  // On level ground, a route's cost is its length.
  const Recipe recipe{.settings = {.ratio_max = 0.5}, .side = 64, .start = Cell{0, 30}, .goal = Cell{63, 30}};
  const Files scenes = written(Terrain(Grid<float>({64, 64})), recipe, {0});
  const auto scored = [&](const char* variant, const std::string& text) {
    return score_of(scenes, {{fmt::format("mine/astar_energy/{}/{}.csv", variant, paths_of(0).stem), text}}).overall;
  };
  std::string straight;
  for (int col = 0; col < 64; ++col) straight += fmt::format("30,{}\n", col);

  const Metrics looped = scored("free", "30,0\n31,0\n" + straight);
  CHECK(std::tuple(looped.tasks, looped.success_rate, looped.obstacle_violation_rate) == std::tuple(1, 1, 0));
  CHECK_THAT(looped.cost_regret_median, WithinRel(2.0 / 63, 1e-12));
  CHECK_THAT(looped.path.value().assd, WithinRel(1.0 / 66 / 2 / 64, 1e-12));

  const Metrics through = scored("obstacles", straight);
  CHECK(std::tuple(through.success_rate, through.obstacle_violation_rate, through.cost_regret_median) ==
        std::tuple(1, 1, 999999));
  CHECK_FALSE(through.path);

  for (const std::string& broken :
       {std::string(), "30,0\n" + straight, straight + "31,63\n", replace_all(straight, "30,7\n", ""),
        "30,0\n30,-1\n" + straight, replace_all(straight, "30,7\n", "30,7.5\n")}) {
    CHECK(std::tuple(scored("free", broken).success_rate, scored("free", broken).cost_regret_p90) ==
          std::tuple(0, 999999));
  }
  CHECK(scored("free", "\xEF\xBB\xBFRow;Col\r\n" + replace_all(straight, "30,", "3.0e+01; ")).cost_regret_p90 == 0);
}

TEST_CASE("A missing route fails, and routes are matched to scenes of their own size", "[obstacles]") {
  Files scenes = written(rough_terrain(), small, {0, 1});
  scenes.merge(written(rough_terrain(), {.side = 70}, {0, 1}));
  Files routes = scenes;
  routes.erase(paths_of(1, 70).route("astar_slope", true));
  const Score found = score_of(scenes, routes);
  CHECK(std::tuple(found.scenes.size(), found.overall.missing, found.overall.success_rate) ==
        std::tuple(4, 1, 23.0 / 24));
  CHECK_THAT(found.by_solver.at("astar_slope/obstacles").cost_regret_p90, WithinRel(0.7 * 999999, 1e-12));

  CHECK_FAILS(score_of({}, routes), "There is no scene");
  CHECK_FAILS(score_of(scenes, {{"route.csv", "0,0"}}), "No route belongs to a scene");
  scenes.at(paths_of(0).tensor()).pop_back();
  CHECK_FAILS(score_of(scenes, routes), "corrupt_file: 64/train/tensors.*damaged");
  scenes.at(paths_of(0).metadata()) = "resolution: 64";
  CHECK_FAILS(score_of(scenes, routes), "calibration.min is missing");
}

TEST_CASE("A split, a size, indices and a solver each narrow the score", "[obstacles]") {
  const Terrain terrain(rough_ground<float>({180, 180}));
  const Splits splits{read_splits("train=80,test=20")};
  Files scenes = written(terrain, {.side = 64, .splits = splits}, {0, 1, 2, 3});
  scenes.merge(written(terrain, {.side = 66, .splits = splits}, {2}));
  const auto names = [&](const Selection& selection) {
    std::string text;
    for (const ScenePaths& scene : score_of(scenes, scenes, selection).scenes) {
      text += fmt::format("{}{} ", scene.split_folder, scene.index);
    }
    return text;
  };
  CHECK(names({.splits = {"test"}}) == "64/test/2 66/test/2 ");
  CHECK(names({.side = 64, .indices = read_indices("3, 1-2,2")}) == "64/test/2 64/train/1 64/train/3 ");
  CHECK(score_of(scenes, scenes).by_split.at("train").tasks == 18);
  CHECK_THAT(score_of(scenes, scenes).warnings.at(0), ContainsSubstring("mix several splits"));
  CHECK_FAILS(names({.splits = {"val"}}), "No scene has the split \"val\". They have test, train");
  CHECK_FAILS(names({.splits = {"test"}, .indices = read_indices("0-1")}), "indices has 0-1, but no scene");
  CHECK_FAILS(names({.solvers = {"astar"}}), "solver is \"astar\"");
  CHECK_FAILS(read_indices("5-3"), "indices has \"5-3\"");

  // A route needs no folders above it where only one scene has its name.
  const std::string tail = "astar_energy/free/" + paths_of(2).stem + ".csv";
  Files routes{{"mine/" + tail, scenes.at("66/test/paths/" + tail)}};
  const Score one = score_of(scenes, routes, {.side = 66});
  CHECK(std::tuple(one.overall.tasks, one.overall.valid_rate, one.unscored.size()) == std::tuple(1, 1, 5));
  CHECK(score_of(scenes, routes, {.side = 66, .solvers = {"astar_energy"}}).overall.valid_rate == 0.5);
  CHECK_FAILS(score_of(scenes, routes), "No route belongs");
  routes["older/" + tail] = "";
  CHECK_FAILS(score_of(scenes, routes, {.side = 66}), "Two routes are for the same scene");
}

TEST_CASE("The reference routes are never scored in silence, nor in place of a planner's", "[obstacles]") {
  const Files scenes = written(rough_terrain(), small, {0});
  const std::string reference = paths_of(0).route("astar_energy", false);
  Files routes;
  for (const auto& [path, bytes] : scenes) routes["scenes/" + path] = bytes;
  routes["scenes/" + replace_all(reference, "64/", "128/")] = "";
  const Score own = score_of(scenes, routes);
  CHECK(own.overall.valid_rate == 1);
  CHECK_THAT(own.warnings.at(0), ContainsSubstring("the scenes' own reference files"));

  const Files mine{{replace_all(reference, "64/train/paths/", "my-routes/"), scenes.at(reference) + "\n"}};
  CHECK(score_of(scenes, mine).warnings.empty());
  routes.insert(mine.begin(), mine.end());
  CHECK_FAILS(score_of(scenes, routes), "Two routes are for the same scene: scenes/64.* and my-routes/");
}

TEST_CASE("Leaving routes out never improves the rates or the regrets, and is always said", "[obstacles]") {
  const Files scenes = written(rough_terrain(), {.settings = {.ratio_max = 0.6}, .side = 64}, {0, 1, 2, 3, 4, 5});
  Files routes;
  for (int index = 0; index < 6; ++index) {
    routes[paths_of(index).route("astar_energy", true)] = scenes.at(paths_of(index).route("astar_slope", index < 2));
  }
  const Metrics whole = score_of(scenes, routes).overall;
  REQUIRE(Interval{0.1, 0.9}.contains(whole.obstacle_violation_rate));
  for (const auto& [path, text] : routes) {
    Files fewer = routes;
    fewer.erase(path);
    const Score found = score_of(scenes, fewer);
    CHECK(std::tuple(found.rows.size(), found.overall.missing) == std::tuple(6, 1));
    CHECK(found.overall.success_rate < whole.success_rate);
    CHECK(found.overall.valid_rate <= whole.valid_rate);
    CHECK(found.overall.cost_regret_median >= whole.cost_regret_median);
    CHECK(found.overall.cost_regret_p90 >= whole.cost_regret_p90);
    CHECK_THAT(found.warnings.at(0), ContainsSubstring("1 of 6. The violation rate"));
  }
}

TEST_CASE("The rows and the report show each failure, and keep users' text as text", "[obstacles]") {
  Files scenes;
  for (const auto& [path, bytes] : written(rough_terrain(), small, {0, 1, 2, 3})) {
    scenes[replace_all(path, "64/train/", "64/=<b>/")] = bytes;
  }
  const auto route = [](int index, const char* solver) {
    return ScenePaths{"64/=<b>/", paths_of(index).stem}.route(solver, false);
  };
  const Score found = score_of(scenes, {{route(0, "astar_energy"), scenes.at(route(0, "astar_energy"))},
                                        {route(1, "astar_energy"), scenes.at(route(1, "astar_elevation"))},
                                        {route(2, "astar_energy"), "<script>"}});
  REQUIRE(found.worst.size() == 2);
  CHECK(std::tuple(found.worst[0].row.scene, found.worst[1].row.scene) == std::tuple(2, 1));
  CHECK(route_csv(found.worst[1].reference) == scenes.at(route(1, "astar_energy")));

  const auto text_of = [&](auto write) {
    MemorySink sink;
    write(found, sink);
    return sink.bytes;
  };
  CHECK_THAT(text_of(write_score_csv),
             ContainsSubstring("0000000003,'=<b>,64,3,astar_energy,free,missing,false,false,,"));
  const Json rows = Json::parse(text_of(write_score_json))["rows"];
  CHECK(std::tuple(rows.size(), rows[0]["cost_regret"], rows[2]["status"]) == std::tuple(4, 0, "unreadable"));
  CHECK_THAT(text_of(write_score_html),
             ContainsSubstring("&lt;script&gt;") && !ContainsSubstring("<script") && !ContainsSubstring("=<b>"));
}

TEST_CASE("A route is read however it was saved, or else the line is named", "[obstacles]") {
  for (const char* text : {"3,4\n5,6", "3 4\r\n\r\n5\t6\r\n", "col,row\n4,3\n6,5", "X;Y;cost\n4;3;0,5\n;;\n6;5;1",
                           ",row,col\n0,3,4\n1,5,6", "My route, run 2\n\n\"Row\",\"Col\"\n\"3\",\"4\"\n5,6",
                           "# col row\n4.0e+00 3.0e+00\n6 5", "(3, 4)\n(5, 6)", "sep=;\n3;4\n5;6",
                           "# the col and row of each step\n3,4,\n5,6,"}) {
    CAPTURE(text);
    CHECK(route_csv(read_route_csv(text)) == "3,4\r\n5,6\r\n");
  }
  CHECK_FAILS(read_route_csv("0,3,4"), "Line 1 .* a heading must name row and col");
  CHECK_FAILS(read_route_csv("3,4\n#REF!,6"), "Line 2");
  CHECK_FAILS(read_route_csv("lat,lon\n3,4"), "Line 1");
  CHECK_FAILS(read_route_csv("3,4\nrow,col\n5,6"), "Line 2");
  CHECK_FAILS(read_route_csv("row,col\n3,4\n5"), "Line 3");
}

}  // namespace
}  // namespace cairn::test
