#include "cli/route_commands.hpp"

#include <list>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/json/simulation_json.hpp"
#include "cairn/rover/planning/points/artifacts.hpp"
#include "cairn/rover/relay.hpp"
#include "cairn/rover/review.hpp"
#include "cairn/terrain/example.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {
namespace {

/// A ROS map's YAML was not asked for by name, so it replaces only another of its kind.
bool holds_other_than_ros_map(const std::string& path) {
  return was_read(path) ||
         (std::filesystem::exists(path) && peek_at_output(path).find("free_thresh") == std::string::npos);
}

std::pair<Setup, std::vector<Waypoint>> set_up_with_route(const RouteArguments& arguments) {
  const PlaceFile file(arguments.route_path);
  Setup setup = set_up(arguments.terrain, arguments.mission);
  WaypointList list = file.read(read_route, setup);
  return {std::move(setup), std::move(list.waypoints)};
}

void write_graph(const RouteArguments& arguments, Planner& planner) {
  const std::string& source = arguments.terrain.paths.front();
  if (is_same_file(source, arguments.artifacts_folder)) return;
  DiskFolder folder(arguments.artifacts_folder);
  write_graph_artifacts(run_with_progress(planner.point_graph()), planner.graph().surface().site(), source, folder);
}

Json finish_route(const RouteArguments& arguments, Setup& setup, Planner& planner, Route route) {
  setup.warn_of(route.warnings);
  if (route.contact)
    route.contact->relay =
        run_with_progress(suggest_relay(planner.graph(), route, arguments.mission.radio.relay_mast_m));
  const std::vector<std::string> files = write_outputs(arguments, setup, planner, &route);
  route.warnings = setup.warnings;
  Json json = route_json(route);
  json.erase("profile");
  json["files"] = files;
  return json;
}

}  // namespace

void protect_inputs(const RouteArguments& arguments, const std::string& output) {
  const MissionArguments& mission = arguments.mission;
  refuse_to_overwrite("waypoints", {mission.waypoints_path}, output);
  refuse_to_overwrite("rover", {mission.rover_path}, output);
  refuse_to_overwrite("route", {arguments.route_path}, output);
  refuse_to_overwrite("zones", mission.avoid_paths, output);
  refuse_to_overwrite("zones", mission.soft_paths, output);
  refuse_to_overwrite("track", {mission.track_path}, output);
  refuse_to_overwrite("friction", {arguments.terrain.friction_path}, output);
  refuse_to_overwrite("terrain", arguments.terrain.paths, output);
}

void check_outputs(const RouteArguments& arguments, bool has_route) {
  require_formats(arguments.output_paths, has_route);
  for (const std::string& path : arguments.output_paths) protect_inputs(arguments, path);
}

std::vector<std::string> write_outputs(const RouteArguments& arguments, Setup& setup, Planner& planner,
                                       const Route* route) {
  const DriveLog* track = setup.track ? &*setup.track : nullptr;
  ReportExtras extras;
  if (route != nullptr && has_report(arguments.output_paths))
    extras = run_with_progress(find_report_extras(planner, setup.mission, *route, track));
  const Exportable subject{planner.graph(), setup.mission, route, {}, track, &extras};
  std::vector<std::string> paths;
  std::list<FileSink> sinks;
  std::vector<std::string> warnings;
  for (const ExportedFile& file : export_files(arguments.output_paths, subject, holds_other_than_ros_map)) {
    sinks.emplace_back(file.path).write(file.bytes);
    paths.push_back(file.path);
    for (const std::string& warning : file.warnings) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
  }
  for (FileSink& sink : sinks) sink.commit();
  setup.warn_of(warnings);
  return paths;
}

Planner planner_for(const Setup& setup) {
  Planner planner = run_with_progress(Planner::create(setup.site, setup.mission.rover));
  run_with_progress(set_mission(planner, setup.mission));
  return planner;
}

Json info(const RouteArguments& arguments) {
  return arguments.wants_download_size ? download_size(arguments.terrain) : site_json(load(arguments.terrain));
}

Json build(RouteArguments arguments) {
  check_outputs(arguments, false);
  if (!arguments.artifacts_folder.empty()) {
    if (arguments.mission.model == "surface") throw Error(ErrorCode::bad_usage, "--artifacts needs --model points.");
    arguments.mission.model = "points";
  }
  Setup setup = set_up(arguments.terrain, arguments.mission);
  Planner planner = planner_for(setup);
  setup.warn_of(planner.graph().surface().keepout().warnings());
  setup.warn_of(planner.graph().ground_cost().soft().warnings);
  // This explains why a site file cannot have nodes added.
  if (arguments.mission.model == "points" && !setup.site.nodes) planner.point_graph().finish();
  if (!arguments.artifacts_folder.empty()) write_graph(arguments, planner);
  Json json = site_json(setup.site);
  json["mission"] = mission_json(setup.mission);
  const std::vector<std::string> files = write_outputs(arguments, setup, planner, nullptr);
  json["warnings"] = setup.warnings;
  json["files"] = files;
  return json;
}

Json plan(const RouteArguments& arguments) {
  check_outputs(arguments, true);
  Setup setup = set_up(arguments.terrain, arguments.mission);
  Mission& mission = setup.mission;
  if (!arguments.reach_by.empty()) mission.reach = {.by = arguments.contours_by()};
  setup.require_waypoints();
  Planner planner = planner_for(setup);
  const Route route = run_with_progress(planner.plan(mission.waypoints, mission.options));
  if (!arguments.artifacts_folder.empty()) {
    const std::filesystem::path root = arguments.artifacts_folder;
    // Checked first, so that a refusal leaves the folder as it was.
    for (const char* name : {"path.npy", "nearest_nodes.json", "path_latlon.csv", "path_output.html"}) {
      refuse_if_read(root / name);
    }
    for (const std::string& path : arguments.output_paths) refuse_if_read(path);
    DiskFolder folder(root);
    if (route.node_paths.empty()) {
      // Files left by an earlier route would be mistaken for this one's.
      for (const char* name : {"path.npy", "nearest_nodes.json"}) std::filesystem::remove(root / name);
    } else {
      write_graph(arguments, planner);
      write_path_artifacts(planner.point_graph().finish(), route, folder);
    }
    write_view_artifacts({planner.graph(), mission, &route}, folder);
  }
  return finish_route(arguments, setup, planner, route);
}

Json check(const RouteArguments& arguments) {
  check_outputs(arguments, true);
  auto [setup, points] = set_up_with_route(arguments);
  Planner planner = planner_for(setup);
  return finish_route(arguments, setup, planner,
                      run_with_progress(check_route(planner.graph(), points, arguments.mission.heading_deg)));
}

Json simulate(const RouteArguments& arguments) {
  SimulationOptions options = simulation_options_from_json(
      {{"follower", arguments.follower}, {"runs", arguments.runs}, {"seed", arguments.seed}});
  options.heading_deg = arguments.mission.heading_deg;
  for (const std::string& path : arguments.output_paths) {
    if (extension_of(path) != "geojson")
      throw Error(ErrorCode::bad_usage, "{} cannot be written: the tracks go in .geojson.", path);
    protect_inputs(arguments, path);
  }
  auto [setup, points] = set_up_with_route(arguments);
  const Planner planner = planner_for(setup);
  Simulation simulation = run_with_progress(cairn::simulate(planner.graph(), points, options));
  setup.warn_of(simulation.warnings);
  simulation.warnings = setup.warnings;

  std::list<FileSink> sinks;
  for (const std::string& path : arguments.output_paths) sinks.emplace_back(path).write(simulation_geojson(simulation));
  for (FileSink& sink : sinks) sink.commit();
  Json json = simulation_json(simulation);
  json.erase("tracks");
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
