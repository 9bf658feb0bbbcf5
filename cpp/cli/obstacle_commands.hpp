#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

/// Of `masks` and `scenes`.
struct DrawArguments {
  int size = 256;
  int count = 1;
  double seed = 42;
  std::string config_path;
  std::string corners = "cut";
};

struct ScenesArguments {
  TerrainArguments terrain;
  DrawArguments draw;
  std::optional<double> pixel_size_m;
  std::optional<std::string> splits;
  std::optional<int> guard_cells;
  int block_cells = 0;
  double min_relief_m = 0;
  std::string shard = "1/1";
  std::string folder;
};

struct SolveArguments {
  std::string grid_path;
  std::string from;
  std::string to;
  std::string scenarios_path;
  std::string mask_path;
  std::string output_path;
  /// A Moving AI map and a DEM have different defaults for these.
  std::optional<std::string> objective;
  std::optional<std::string> corners;
  std::optional<double> cell_m;
  std::optional<double> penalty_m;
};

struct ScoreArguments {
  std::string scenes_folder;
  std::string routes_folder;
  std::optional<std::string> splits;
  std::optional<int> size;
  std::optional<std::string> indices;
  std::optional<std::string> solvers;
  std::vector<std::string> output_paths;
};

Json masks(const DrawArguments& arguments);
Json scenes(const ScenesArguments& arguments);
Json solve(const SolveArguments& arguments);
Json score(const ScoreArguments& arguments);

std::string masks_report(const Json& masks);
std::string scenes_report(const Json& scenes);
std::string solve_report(const Json& solved);
std::string score_report(const Json& score);

}  // namespace cairn::cli
