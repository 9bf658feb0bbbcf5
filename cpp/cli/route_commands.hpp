#pragma once

#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cli/mission.hpp"

namespace cairn::cli {

struct RouteArguments {
  TerrainArguments terrain;
  MissionArguments mission;
  /// The route to check or rehearse.
  std::string route_path;
  std::vector<std::string> output_paths;
  std::string artifacts_folder;
  bool wants_download_size = false;

  std::string follower = "ardupilot";
  double runs = 100;
  double seed = 1;
  double max_breach_share = 1;
};

Json info(const RouteArguments& arguments);
Json build(RouteArguments arguments);
Json plan(const RouteArguments& arguments);
Json check(const RouteArguments& arguments);
Json simulate(const RouteArguments& arguments);
Json find_crs(const std::vector<std::string>& words);
Json write_example(const std::string& folder);

}  // namespace cairn::cli
