#pragma once

#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cli/mission.hpp"

namespace cairn::cli {

struct StressArguments {
  TerrainArguments terrain;
  MissionArguments mission;
  /// Those that were given, by their names in JSON.
  Json options = Json::object();
  std::vector<std::string> output_paths;
};

Json stress(const StressArguments& arguments);
std::string stress_report(const Json& stress);

}  // namespace cairn::cli
