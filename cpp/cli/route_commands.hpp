#pragma once

#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/rover/planner.hpp"
#include "cli/mission.hpp"

namespace cairn::cli {

struct RouteArguments {
  TerrainArguments terrain;
  MissionArguments mission;
  /// The route to check or rehearse.
  std::string route_path;
  std::vector<std::string> output_paths;
  std::string artifacts_folder;
  /// "time" or "cost", for a reach map in the report.
  std::string reach_by;
  bool wants_download_size = false;

  [[nodiscard]] ReachOptions::By contours_by() const {
    return reach_by == "time" ? ReachOptions::By::time : ReachOptions::By::cost;
  }

  std::string follower = "ardupilot";
  double runs = 100;
  double seed = 1;
  double max_breach_share = 1;
};

/// Refuses to overwrite a named input, before any long work. `FileSink` later refuses those that were found in folders.
void protect_inputs(const RouteArguments& arguments, const std::string& output);
/// Throws unless each output is a file that `write_outputs` can write.
void check_outputs(const RouteArguments& arguments, bool has_route);
/// Writes all of the output files or none. Returns their paths. `route` may be null.
std::vector<std::string> write_outputs(const RouteArguments& arguments, Setup& setup, Planner& planner,
                                       const Route* route);
/// For the setup's mission.
Planner planner_for(const Setup& setup);

Json info(const RouteArguments& arguments);
Json build(RouteArguments arguments);
Json plan(const RouteArguments& arguments);
Json check(const RouteArguments& arguments);
Json simulate(const RouteArguments& arguments);
Json find_crs(const std::vector<std::string>& words);
Json write_example(const std::string& folder);

}  // namespace cairn::cli
