#include <memory>

#include "cli/program.hpp"
#include "cli/report.hpp"
#include "cli/route_commands.hpp"

namespace cairn::cli {
namespace {

void add_outputs(CLI::App& command, RouteArguments& arguments, const std::string& summary) {
  command.add_option("-o,--output", arguments.output_paths, summary + "; may be repeated")->allow_extra_args(false);
}

}  // namespace

void add_limit_options(CLI::App& command, MissionArguments& mission) {
  command.add_option("--rover", mission.rover_path, "Rover settings, as YAML or JSON");
  command
      .add_option("--avoid", mission.avoid_paths, "No-go zones, as GeoJSON, KML, a shapefile and more; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--heading-deg", mission.heading_deg,
                     "The way that the rover faces at the start, clockwise from north");
}

void add_mission_options(CLI::App& command, MissionArguments& mission) {
  command.add_option("--waypoints", mission.waypoints_path, "The start, then the targets; - reads standard input");
  add_limit_options(command, mission);
  command.add_option("--order", mission.order, "The order of the targets (default: given)")
      ->transform(CLI::IsMember({"given", "best"}, CLI::ignore_case));
  command.add_flag("--return", mission.returns, "Ends back at the start")
      ->excludes(command.add_flag("--fixed-last", mission.has_fixed_last, "Keeps the last target last"));
  command.add_option("--model", mission.model, "The route model (default: surface)")
      ->transform(CLI::IsMember({"surface", "points"}, CLI::ignore_case));
  command.add_option("--from", mission.from, "Leaves from the rover's present position, in place of the start");
  command.add_option("--skip", mission.skipped, "Waypoints to leave out, counted from 1, such as 2,3")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_route_commands(Program& program) {
  const auto arguments = std::make_shared<RouteArguments>();
  const auto add = [&](Command command) -> CLI::App& {
    CLI::App& added = program.add(std::move(command));
    add_terrain_options(added, arguments->terrain);
    return added;
  };
  add({"info", "Describes terrain", [=] { return info(*arguments); },
       [=](const Json& json) { return arguments->wants_download_size ? download_report(json) : site_report(json); }})
      .add_flag("--download-size", arguments->wants_download_size, "Only tells how much the addresses would download");

  CLI::App& building =
      add({"build", "Saves terrain as a site that opens quickly", [=] { return build(*arguments); }, site_report});
  add_mission_options(building, arguments->mission);
  add_outputs(building, *arguments, "Writes .cairn, .pgm (a ROS map) or .tif (slope and cost)");
  building.add_option("--artifacts", arguments->artifacts_folder, "Writes the points model's graph to this folder");

  CLI::App& planning = add({"plan", "Plans a route", [=] { return plan(*arguments); }, route_report});
  add_mission_options(planning, arguments->mission);
  add_outputs(
      planning, *arguments,
      "Writes .csv, .geojson, .gpx, .kml, .plan, .waypoints, .param, .params, .yaml, .html, or what build does");
  planning.add_option("--artifacts", arguments->artifacts_folder, "Writes PathGen's files to this folder");

  CLI::App& checking = add({"check", "Audits anyone's route", [=] { return check(*arguments); }, check_report,
                            [](const Json& audit) { return !audit["violations"].empty(); }});
  checking.add_option("--route", arguments->route_path, "In any format that --waypoints reads")->required();
  add_limit_options(checking, arguments->mission);
  add_outputs(checking, *arguments, "Writes a report as .html, or what plan does");

  CLI::App& rehearsing =
      add({"simulate", "Drives anyone's route many times, with a model of an autopilot and of position error",
           [=] { return simulate(*arguments); }, simulation_report,
           [=](const Json& found) { return found["breach_share"] > arguments->max_breach_share; }});
  rehearsing.add_option("--route", arguments->route_path, "In any format that --waypoints reads")->required();
  add_limit_options(rehearsing, arguments->mission);
  rehearsing.add_option("--follower", arguments->follower, "The autopilot: ardupilot or px4 (default: ardupilot)");
  rehearsing.add_option("--runs", arguments->runs, "How many (default: 100)");
  rehearsing.add_option("--seed", arguments->seed, "A whole number (default: 1)");
  rehearsing
      .add_option("--max-breach-share", arguments->max_breach_share,
                  "Exits with 1 if a larger share of the runs break a limit")
      ->check(CLI::Range(0.0, 1.0));
  add_outputs(rehearsing, *arguments, "Writes the tracks and the breaches as .geojson");

  const auto query = std::make_shared<std::vector<std::string>>();
  program.add({"crs", "Finds a coordinate system for --crs", [=] { return find_crs(*query); }, crs_report})
      .add_option("WORDS", *query, "From its code, name or area, such as: nad83 utm 12n")
      ->required();

  const auto folder = std::make_shared<std::string>();
  program
      .add({"example", "Writes the synthetic site and waypoints for it", [=] { return write_example(*folder); },
            files_report})
      .add_option("-o,--output", *folder, "The folder to write to")
      ->required();
}

}  // namespace cairn::cli
