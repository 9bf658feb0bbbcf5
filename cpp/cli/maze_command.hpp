#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/maze/export.hpp"

namespace cairn::cli {

struct MazeArguments {
  std::string config_path;
  /// Those that are given override the file.
  std::optional<std::string> seed;
  std::optional<std::string> rule;
  std::optional<int> count;
  std::optional<maze::Xyz> start_m;
  std::optional<maze::Xyz> goal_m;

  /// How many to score the planners over, in place of a single maze.
  std::optional<int> seeds;

  double time_s = 0;
  std::optional<std::string> planner;
  std::string output_path;
  std::string depth_path;
  std::string tracks_path;
  double interval_s = maze::Sampling{}.interval_s;
};

Json run_maze(const MazeArguments& arguments);
std::string maze_report(const Json& result);

}  // namespace cairn::cli
