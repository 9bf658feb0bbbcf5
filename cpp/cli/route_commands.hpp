#pragma once

#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

struct PlanArguments {
  std::string waypoints_path;
  std::string rover_path;
  std::vector<std::string> output_paths;
};

Json info(const TerrainArguments& terrain);
Json plan(const TerrainArguments& terrain, const PlanArguments& arguments);
Json find_crs(const std::vector<std::string>& words);
Json write_example(const std::string& folder);

}  // namespace cairn::cli
