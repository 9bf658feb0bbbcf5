#include <memory>

#include "cli/obstacle_commands.hpp"
#include "cli/program.hpp"

namespace cairn::cli {
namespace {

void add_draw_options(CLI::App& command, DrawArguments& draw) {
  command.add_option("--size", draw.size, "Cells along each side (default: 256)");
  command.add_option("--count", draw.count, "How many")->required();
  command.add_option("--seed", draw.seed, "A whole number (default: 42)")->type_name("INT");
  command.add_option("--config", draw.config_path, "PASSAGE's YAML, of which the obstacles: keys are read");
  command.add_option("--corners", draw.corners, "cut (the default) lets a route pass an obstacle's corner; or strict");
}

void add_solve_options(CLI::App& command, SolveArguments& solve) {
  command.add_option("GRID", solve.grid_path, "A terrain model, or a Moving AI .map")->required();
  CLI::Option* const scenarios = command.add_option("--scen", solve.scenarios_path, "A Moving AI .scen file to solve");
  command.add_option("--from", solve.from, "ROW,COL from 0, with row 0 in the north")->excludes(scenarios);
  command.add_option("--to", solve.to, "ROW,COL")->excludes(scenarios);
  command.add_option("--objective", solve.objective, "elevation (the default), slope_uphill, energy or distance");
  command.add_option("--mask", solve.mask_path, "A PGM of the grid's size, in which all but black is an obstacle");
  command
      .add_option("--penalty", solve.penalty_m, "Raises obstacles this far above the highest cell, not blocking them")
      ->needs("--mask")
      ->excludes(scenarios);
  command.add_option("--corners", solve.corners, "cut or strict (default: cut, but strict on a .map)");
  command.add_option("--cell-m", solve.cell_m, "The distance between cells (default: 30, but 1 on a .map)");
  command.add_option("-o,--output", solve.output_path, "Writes the route, one row,col a line")->excludes(scenarios);
}

void add_scenes_options(CLI::App& command, ScenesArguments& run) {
  add_terrain_options(command, run.terrain);
  add_draw_options(command, run.draw);
  command.add_option("--pixel-size-m", run.pixel_size_m, "The distance between cells in costs (default: 30)");
  command.add_option("--splits", run.splits, "Splits that share no ground, in percent, such as train=80,test=20");
  command.add_option("--guard-cells", run.guard_cells, "The least gap between splits (default: 32)")->needs("--splits");
  command.add_option("--block-cells", run.block_cells, "The side of the splits' blocks (default: as large as can be)")
      ->needs("--splits");
  command.add_option("--min-relief-m", run.min_relief_m, "Draws again a crop whose heights span less than this");
  command.add_option("--shard", run.shard, "I/N makes every Nth scene. I may count from 0 or from 1");
  command.add_option("-o,--output", run.folder, "The folder to write to, or to resume in")->required();
}

void add_score_options(CLI::App& command, ScoreArguments& score) {
  command.add_option("SCENES", score.scenes_folder, "A folder that scenes wrote, or part of one")->required();
  command.add_option("--routes", score.routes_folder, "A folder laid out like the scenes' paths/")->required();
  command.add_option("--split", score.splits, "Only these splits, such as test or validation,test");
  command.add_option("--size", score.size, "Only scenes of this size");
  command.add_option("--indices", score.indices, "Only these scenes, such as 0-99,250");
  command.add_option("--solver", score.solvers,
                     "Such as astar_energy or astar_energy/free (default: those with routes)");
  command
      .add_option("-o,--output", score.output_paths,
                  "Writes rows as .csv or .json, or a report as .html; may be repeated")
      ->allow_extra_args(false);
}

}  // namespace

void add_obstacle_commands(Program& program) {
  const auto draw = std::make_shared<DrawArguments>();
  add_draw_options(program.add({"masks", "Draws obstacle masks, and counts those that cut the start off from the goal",
                                [=] { return masks(*draw); }, masks_report}),
                   *draw);

  const auto problem = std::make_shared<SolveArguments>();
  add_solve_options(
      program.add({"solve", "Finds the exact route on a grid", [=] { return solve(*problem); }, solve_report}),
      *problem);

  const auto run = std::make_shared<ScenesArguments>();
  add_scenes_options(program.add({"scenes", "Writes obstacle scenes with their exact routes",
                                  [=] { return scenes(*run); }, scenes_report}),
                     *run);

  const auto scoring = std::make_shared<ScoreArguments>();
  add_score_options(program.add({"score", "Scores a planner's routes against those of scenes",
                                 [=] { return score(*scoring); }, score_report}),
                    *scoring);
}

}  // namespace cairn::cli
