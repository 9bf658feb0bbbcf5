#include "cli/maze_command.hpp"

#include <list>
#include <set>

#include "cairn/base/text.hpp"
#include "cairn/maze/depth.hpp"
#include "cairn/maze/json.hpp"
#include "cairn/maze/scene_file.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {
namespace {

maze::Scene scene_of(const MazeArguments& arguments) {
  maze::Scene scene;
  if (!arguments.config_path.empty()) {
    // Exported tracks are far larger than the scene that is read from them.
    const std::string text = read_input(arguments.config_path, 100 * maze::max_scene_file_bytes);
    scene = in_file(arguments.config_path, [&] { return maze::read_scene(text); });
  }
  if (arguments.seed) scene.seed = maze::parse_seed("--seed", *arguments.seed);
  if (arguments.rule) scene.rule = maze::parse_rule("--rule", *arguments.rule);
  scene.obstacle_count = arguments.count.value_or(scene.obstacle_count);
  scene.vehicle.start_m = arguments.start_m.value_or(scene.vehicle.start_m);
  scene.vehicle.goal_m = arguments.goal_m.value_or(scene.vehicle.goal_m);
  return scene;
}

void require_distinct_files(const MazeArguments& arguments) {
  std::set<std::filesystem::path> files;
  for (const auto& path : {arguments.config_path, arguments.output_path, arguments.depth_path, arguments.tracks_path}) {
    if (path.empty() || files.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
      continue;
    throw Error(ErrorCode::bad_usage, "{} is named twice, and one file would replace the other.", excerpt(path));
  }
}

/// No file takes its name until all have been written.
void write_files(const MazeArguments& arguments, maze::Timeline& timeline, const maze::Flight& flight) {
  const maze::Scene& scene = timeline.start().scene();
  const bool has_flown = !flight.trajectory.empty();
  std::list<FileSink> files;
  if (!arguments.output_path.empty()) {
    const maze::TableFormat format = maze::table_format(extension_of(arguments.output_path));
    if (has_flown) write_flights(scene, {&flight, 1}, format, files.emplace_back(arguments.output_path));
  }
  if (!arguments.depth_path.empty()) {
    if (extension_of(arguments.depth_path) != "npy") {
      throw Error(ErrorCode::bad_usage, "--depth is {}; its name must end in .npy.", excerpt(arguments.depth_path));
    }
    const maze::Xyz position_m = has_flown ? position_at(flight.trajectory, arguments.time_s) : scene.vehicle.start_m;
    maze::write_depth(render_depth(scene, timeline.at(arguments.time_s), pose_of(scene.vehicle, position_m)),
                      files.emplace_back(arguments.depth_path));
  }
  if (!arguments.tracks_path.empty()) {
    const maze::TableFormat format = maze::table_format(extension_of(arguments.tracks_path));
    const double duration_s = std::max(arguments.time_s, has_flown ? flight.trajectory.back().time_s : 0);
    run_with_progress(write_tracks(timeline.start(), {duration_s, arguments.interval_s}, format,
                                   files.emplace_back(arguments.tracks_path)));
  }
  for (FileSink& file : files) file.commit();
}

std::string flight_report(const Json& flight) {
  const auto planner = flight["planner"].get<std::string>();
  std::string text = flight["reached"] == true ? fmt::format("The {} planner arrived after {:.2f} s.\n", planner,
                                                             flight["arrival_s"].get<double>())
                                               : flight["error"]["message"].get<std::string>() + "\n";
  if (flight["least_clearance_m"].is_null()) return text;
  text += fmt::format("Collisions: {}. Least clearance: {:.3f} m.\n", flight["collisions"].get<int>(),
                      flight["least_clearance_m"].get<double>());
  for (const Json& hit : flight["hits"]) {
    text += fmt::format("  Sphere {} at {:.2f} s\n", hit["sphere"].get<int>(), hit["time_s"].get<double>());
  }
  return text;
}

std::string spheres_report(const Json& spheres) {
  constexpr std::size_t most_rows = 20;
  std::string text = "sphere    x (m)    y (m)    z (m) vx (m/s) vy (m/s) vz (m/s)    r (m)\n";
  for (std::size_t index = 0; index < std::min(spheres.size(), most_rows); ++index) {
    text += fmt::format("{:6}", index);
    for (const Json& number : spheres[index].flatten()) text += fmt::format(" {:8.3f}", number.get<double>());
    text += "\n";
  }
  return spheres.size() > most_rows ? text + "The rest are in --json and --tracks.\n" : text;
}

Json score_maze_planners(const MazeArguments& arguments, int seeds) {
  const maze::Scene scene = scene_of(arguments);
  const std::vector<maze::Planner> planners =
      arguments.planner ? std::vector{maze::parse_planner(*arguments.planner)} : maze::planners_for(scene.rule);
  // Before the work, so that a bad name wastes none of it.
  std::optional<FileSink> file;
  maze::TableFormat format{};
  if (!arguments.output_path.empty()) {
    format = maze::table_format(extension_of(arguments.output_path));
    file.emplace(arguments.output_path);
  }
  const std::vector<maze::Trial> trials = run_with_progress(run_trials(scene, seeds, planners));
  if (file) {
    write_scores(scene, trials, format, *file);
    file->commit();
  }
  return scores_json(scene, trials);
}

std::string maze_scores_report(const Json& scores) {
  const auto figure = [](const Json& value, int decimals, std::string_view unit) {
    return value.is_null() ? "-" : fmt::format("{:.{}f} {}", value.get<double>(), decimals, unit);
  };
  std::string text = "planner  success  flights hit  median arrival  median length  least clearance\n";
  std::string outcomes;
  for (const Json& summary : scores["summary"]) {
    const auto planner = summary["planner"].get<std::string>();
    const std::string successes =
        fmt::format("{}/{}", summary["outcomes"]["success"].get<int>(), summary["seeds"].get<int>());
    text += fmt::format("{:5} {:>10} {:12} {:>15} {:>14} {:>16}\n", planner, successes,
                        summary["flights_with_collisions"].get<int>(), figure(summary["median_arrival_s"], 2, "s"),
                        figure(summary["median_length_m"], 2, "m"), figure(summary["least_clearance_m"], 3, "m"));
    for (const auto& [outcome, count] : summary["outcomes"].items()) {
      if (outcome != "success" && count > 0)
        outcomes += fmt::format("  {}: {} {}\n", planner, outcome, count.get<int>());
    }
  }
  return outcomes.empty() ? text : text + "Failures, which the medians count as never arriving:\n" + outcomes;
}

}  // namespace

Json run_maze(const MazeArguments& arguments) {
  require_distinct_files(arguments);
  if (arguments.seeds) return score_maze_planners(arguments, *arguments.seeds);
  if (!arguments.output_path.empty() && !arguments.planner) {
    throw Error(ErrorCode::bad_usage, "--output requires --fly or --seeds.");
  }
  maze::Timeline timeline{maze::Maze(scene_of(arguments))};
  const maze::Scene& scene = timeline.start().scene();
  run_with_progress(timeline.seek(arguments.time_s));
  Json result{{"scene", scene_json(scene)}, {"time_s", arguments.time_s}};
  maze::Flight flight;
  if (arguments.planner) {
    flight = run_with_progress(fly(timeline.start(), maze::parse_planner(*arguments.planner)));
    result.update(flight_json(flight, scene.vehicle));
  }
  result["spheres"] = maze::spheres_json(timeline.at(arguments.time_s));
  write_files(arguments, timeline, flight);
  return result;
}

std::string maze_report(const Json& result) {
  if (result.contains("summary")) return maze_scores_report(result);
  const Json& settings = result["scene"]["maze"];
  const std::size_t count = result["spheres"].size();
  return fmt::format("{} sphere{} from seed {}, under the {} rule", with_thousands(count), count == 1 ? "" : "s",
                     trim(to_text(settings["seed"]), "\""), settings["rule"].get<std::string>()) +
         (result.contains("planner")
              ? ".\n" + flight_report(result)
              : fmt::format(", at {} s:\n{}", result["time_s"].get<double>(), spheres_report(result["spheres"])));
}

}  // namespace cairn::cli
