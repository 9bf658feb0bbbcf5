#include <memory>

#include "cli/maze_command.hpp"
#include "cli/program.hpp"

namespace cairn::cli {

void add_maze_commands(Program& program) {
  const auto given = std::make_shared<MazeArguments>();
  CLI::App& command =
      program.add({"maze", "Moves spheres in a box, and flies a vehicle through them", [=] { return run_maze(*given); },
                   maze_report, [](const Json& result) { return result.contains("error"); }});
  command.add_option("--config", given->config_path, "Peng's quad.yaml, or a scene; - reads standard input");
  command.add_option("--seed", given->seed, "A whole number (default: 0)");
  command.add_option("--rule", given->rule, "How spheres bounce: reflect (default) or peng");
  command.add_option("--count", given->count, "How many spheres to generate (default: 20)");
  command.add_option("--start", given->start_m, "Of the vehicle: X,Y,Z")->delimiter(',');
  command.add_option("--goal", given->goal_m, "Of the vehicle: X,Y,Z")->delimiter(',');
  CLI::Option* time =
      command.add_option("--time", given->time_s, "The second at which to give the spheres and the depth (default: 0)");
  command.add_option("--fly", given->planner, "The planner to fly with, from time 0: safe or field");
  command.add_option("-o,--output", given->output_path, "Writes the flight, or the scores, as .csv or .json");
  CLI::Option* depth = command.add_option("--depth", given->depth_path, "Writes the vehicle's depth image as .npy");
  CLI::Option* tracks = command.add_option(
      "--tracks", given->tracks_path, "Writes the spheres up to --time, or the end of the flight, as .csv or .json");
  command.add_option("--interval", given->interval_s, "Seconds between samples (default: 0.05)")->needs(tracks);
  command
      .add_option("--seeds", given->seeds, "Scores both planners, or that of --fly, over this many seeds from --seed")
      ->excludes(time, depth, tracks);
}

}  // namespace cairn::cli
