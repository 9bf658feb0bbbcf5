// What a request costs, counted in expansions of the searches, and what progress it shows.
#include <algorithm>

#include "cairn/files/ros_map.hpp"
#include "variation/checker.hpp"
#include "variation/expanding.hpp"

namespace cairn::test {
namespace {

/// A floor of 12 by 12 m in cells of 0.05 m: nine rooms, with a door in each wall between them.
Files nine_rooms() {
  Grid<std::uint8_t> greys({240, 240}, ros_map::free);
  greys.size().for_each_near({}, {240, 240}, [&](Cell cell) {
    const auto is_wall = [](int across, int along) { return across % 80 == 0 && (along % 80 < 10 || along % 80 > 30); };
    if (is_wall(cell.col, cell.row) || is_wall(cell.row, cell.col)) greys[cell] = ros_map::occupied;
  });
  return {{"rooms.yaml", "image: rooms.pgm"}, {"rooms.pgm", pgm_bytes(greys)}};
}

struct Effort {
  std::uint64_t expansions = 0;
  std::string failure;
};

/// Of one variation, for a robot 0.3 m across that is to drive from one corner room to the other.
Effort effort_of(const std::string& type, const std::string& settings) {
  Files files = nine_rooms();
  files["a.yaml"] = fmt::format(
      "parameters: {{start_pose: {{x: 2, y: 2}}, goal_pose: {{x: 10, y: 10}}}}\n"
      "step: {{{}: {{map_file: rooms.yaml, robot_diameter: 0.3, {}}}}}",
      type, settings);
  const MemoryTree tree(files);
  const variation::Value document = variation::read_value(tree, {"a.yaml"});
  variation::Context context{tree};
  variation::Children children;
  const std::vector<variation::Configuration> parents{{"g", *document.find("parameters")->map()}};
  Effort effort;
  try {
    variation::read_variation(*document.find("step"), context)->apply(parents, context, children).finish();
    if (children.made.empty()) effort.failure = context.warnings.back().sentence;
  } catch (const Error& error) {
    effort.failure = error.what();
  }
  effort.expansions = context.maps.planner({{"rooms.yaml"}}, 0.3)->expansions();
  return effort;
}

void check_fails_fast(const std::string& type, const std::string& solvable, const std::string& hopeless,
                      const std::string& advice) {
  CAPTURE(hopeless);
  const Effort success = effort_of(type, solvable);
  const Effort failure = effort_of(type, hopeless);
  CHECK(success.failure.empty());
  CHECK_THAT(failure.failure, ContainsSubstring(advice));
  CHECK(failure.expansions <= 10 * success.expansions);
}

TEST_CASE("A hopeless request fails within ten times the work of one that can be met", "[variation]") {
  const std::string goals = "seed: 1, num_goal_poses: 10, ";
  const std::string loose = goals + "path_length: 50, path_length_tolerance: 10";
  for (const char* length : {"50", "50.013"}) {
    check_fails_fast("PathVariationRandom", loose, goals + "path_length_tolerance: 0, path_length: " + length,
                     "of 0 m. Paths step between cells of 0.05 m, so hardly any has an exact length. Raise "
                     "path_length_tolerance to 0.05 m, which is one cell.");
  }
  check_fails_fast("PathVariationRandom", loose, goals + "path_length: 200", "lower path_length, or add goals");
  check_fails_fast("PathVariationRandom", "seed: 1, path_length: 12", "seed: 1, path_length: 40", "lower path_length");

  const auto boxes = [](const std::string& entry) {
    return "name: o, seed: 1, obstacle_configs: [{model: box, " + entry + "}]";
  };
  check_fails_fast("ObstacleVariation", boxes("amount: 10, max_distance: 1"), boxes("amount: 900, max_distance: 1"),
                   "Lower the amount");

  const std::string tours = "raster_size: 2.5, raster_offset_x: 1, raster_offset_y: 1, ";
  check_fails_fast("PathVariationRasterized", tours + "num_goal_poses: 3, path_length: 10, path_length_tolerance: 3",
                   tours + "num_goal_poses: 3, path_length: 10.013, path_length_tolerance: 0", "raise the tolerance");
  check_fails_fast("PathVariationRasterized", tours + "path_length: 10", tours + "path_length: 99",
                   "Change the length");
  CHECK(effort_of("PathVariationRasterized", tours + "num_goal_poses: 99, path_length: 250").expansions == 0);
}

TEST_CASE("The tolerance that an error advises is enough", "[variation]") {
  const std::string settings = "seed: 2, num_goal_poses: 4, path_length: 20, path_length_tolerance: ";
  const std::string failure = effort_of("PathVariationRandom", settings + "0").failure;
  const std::string advised(split(failure.substr(failure.rfind(" to ") + 4), " ").at(0));
  CHECK(effort_of("PathVariationRandom", settings + advised).failure.empty());
}

TEST_CASE("A path of an exact length is still found where there is one", "[variation]") {
  const Json all = varied(
      "{PathVariationRandom: {map_file: rooms.yaml, robot_diameter: 0.3, seed: 1, path_length: 0.5, "
      "path_length_tolerance: 0, num_paths: 5}}",
      "", nine_rooms());
  CHECK(column(all, "/path_length_m") == "[0.5,0.5,0.5,0.5,0.5]");
}

TEST_CASE("Lengths by corners, and floods, agree with a search of the cells", "[variation]") {
  for (int trial = 0; trial < trials(12); ++trial) {
    Random random(static_cast<std::uint64_t>(trial));
    // Wide enough for runs that do not fit in a byte, and from bare to so speckled that it falls apart.
    const GridSize size = trial % 2 == 0 ? GridSize{600, 14} : GridSize{50, 50};
    Grid<std::uint8_t> states(size, ros_map::free);
    for (int speck = 0; speck < 3 * (trial % 12) * (trial % 12); ++speck) {
      states[{random.below(size.cols), random.below(size.rows)}] = ros_map::occupied;
    }
    variation::GridPlanner planner(
        std::make_shared<variation::OccupancyMap>(variation::OccupancyMap{{size, 1}, states}), 1);
    const auto any_cell = [&] { return Cell{random.below(size.cols), random.below(size.rows)}; };
    std::vector<Cell> shut(static_cast<std::size_t>(trial % 3) * 300);
    std::ranges::generate(shut, any_cell);
    const variation::GridPlanner::BlockedCells blocked(planner, shut);
    for (int pair = 0; pair < 200; ++pair) {
      const std::array ends{any_cell(), any_cell()};
      if (!planner.is_open(ends[0]) || !planner.is_open(ends[1])) continue;
      CAPTURE(trial, pair);
      const variation::MapFrame& frame = planner.map().frame;
      const std::vector stops_m{frame.to_world(centre_of(ends[0])), frame.to_world(centre_of(ends[1]))};
      const std::optional<variation::Route> route = planner.route_within(stops_m, 1e6).finish();
      const double length_m = route ? route->length_m() : -1;
      REQUIRE(planner.are_still_joined(ends[0], ends[1]) == route.has_value());
      const Interval wanted_m = route ? Interval{length_m - 1e-6, length_m + 1e-6} : Interval{0, 1e6};
      REQUIRE(planner.length_within(stops_m, wanted_m).finish().has_value() == route.has_value());
      REQUIRE_FALSE(planner.length_within(stops_m, {0, length_m - 0.01}).finish().has_value());
      REQUIRE_FALSE(planner.length_within(stops_m, {length_m + 0.01, 1e6}).finish().has_value());
    }
  }
}

TEST_CASE("Progress climbs through one long search, and never falls", "[variation]") {
  const std::string robot = "map_file: rooms.yaml, robot_diameter: 0.3, ";
  const std::string step =
      GENERATE_COPY("PathVariationRandom: {" + robot + "seed: 1, num_goal_poses: 3, path_length: 90}",
                    "PathVariationRasterized: {" + robot +
                        "raster_size: 2.5, raster_offset_x: 1, raster_offset_y: 1, path_length: 9}",
                    "PathVariationRasterized: {" + robot +
                        "raster_size: 2.5, raster_offset_x: 1, raster_offset_y: 1, path_length: 5, num_goal_poses: 2}",
                    "ObstacleVariation: {" + robot +
                        "name: o, seed: 1, obstacle_configs: [{model: box, amount: 1, max_distance: 0, "
                        "xacro_arguments: 'width:=9'}]}");
  CAPTURE(step);
  // Parents that differ only in other parameters share one search for paths.
  const std::string parents = step.starts_with("Path") ? "1, 2, 3, 4" : "1";
  Files files = nine_rooms();
  files["a.vast"] = block("ParameterVariationList: {name: a, values: [" + parents + "]}, " + step,
                          "start_pose: {x: 2, y: 2}, goal_pose: {x: 10, y: 10}");
  const MemoryTree tree(files);
  Job<variation::Campaign> job = variation::expand(tree, "a.vast");
  double reached = 0;
  while (!job.step({})) {
    if (job.progress().stage != "Expanding") continue;
    REQUIRE(Interval{reached, reached + 0.11}.contains(job.progress().fraction));
    reached = job.progress().fraction;
  }
  CHECK(reached > 0.89);
}

}  // namespace
}  // namespace cairn::test
