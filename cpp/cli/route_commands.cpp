#include "cli/route_commands.hpp"

#include <list>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/planner.hpp"
#include "cairn/terrain/example.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {
namespace {

Rover load_rover(const std::string& path) {
  if (path.empty()) return {};
  const std::string text = read_input(path, max_rover_file_bytes);
  return in_file(path, [&] { return read_rover(text); });
}

void refuse_to_overwrite(const std::string& input, const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) {
    std::error_code absent;
    if (std::filesystem::equivalent(input, output, absent)) {
      throw Error(ErrorCode::bad_usage, "The route would overwrite the waypoints in {}. Choose another name.", input);
    }
  }
}

}  // namespace

Json info(const TerrainArguments& terrain) { return site_json(load(terrain)); }

Json plan(const TerrainArguments& terrain, const PlanArguments& arguments) {
  // Whatever can fail quickly does so before the terrain is read.
  for (const std::string& path : arguments.output_paths) route_format(extension_of(path));
  refuse_to_overwrite(arguments.waypoints_path, arguments.output_paths);
  const Rover rover = load_rover(arguments.rover_path);
  const std::string waypoint_bytes = read_input(arguments.waypoints_path, max_waypoint_file_bytes);

  const Site site = load(terrain);
  const WaypointList list = in_file(arguments.waypoints_path, [&] {
    return read_waypoints(waypoint_bytes, site.frame.is_local() ? FrameKind::local : FrameKind::geographic);
  });
  warn(list.warnings);
  Planner planner = run_with_progress(Planner::create(site, rover));
  Route route = run_with_progress(planner.plan(list.waypoints));
  warn(route.warnings);

  std::list<FileSink> files;
  for (const std::string& path : arguments.output_paths) {
    route_format(extension_of(path)).write(route, files.emplace_back(path));
  }
  for (FileSink& file : files) file.commit();

  for (const auto* earlier : {&list.warnings, &site.facts.warnings}) {
    route.warnings.insert(route.warnings.begin(), earlier->begin(), earlier->end());
  }
  Json json = route_json(route);
  json.erase("profile");
  json["files"] = arguments.output_paths;
  return json;
}

Json find_crs(const std::vector<std::string>& words) {
  return {{"systems", crs_entries_json(search_crs(fmt::format("{}", fmt::join(words, " ")), 40))}};
}

Json write_example(const std::string& folder) {
  const std::filesystem::path survey_path = std::filesystem::path(folder) / example_file_name;
  const std::filesystem::path waypoints_path = std::filesystem::path(folder) / "synthetic-waypoints.csv";
  FileSink survey(survey_path);
  FileSink waypoints(waypoints_path);
  write_example_survey(survey);
  waypoints.write(example_waypoints());
  survey.commit();
  waypoints.commit();
  return {{"files", Json::array({survey_path.string(), waypoints_path.string()})}};
}

}  // namespace cairn::cli
