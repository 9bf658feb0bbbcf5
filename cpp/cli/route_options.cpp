#include <memory>

#include "cli/program.hpp"
#include "cli/report.hpp"
#include "cli/route_commands.hpp"

namespace cairn::cli {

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
  add_mission_options(building, arguments->terrain, arguments->mission);
  add_outputs(building, arguments->output_paths, "Writes .cairn, .pgm (a ROS map) or .tif (slope and cost)");
  building.add_option("--track", arguments->mission.track_path, "A driven track, for the site file to keep");
  building.add_option("--artifacts", arguments->artifacts_folder, "Writes the points model's graph to this folder");

  CLI::App& planning = add({"plan", "Plans a route", [=] { return plan(*arguments); }, route_report});
  add_mission_options(planning, arguments->terrain, arguments->mission);
  add_outputs(
      planning, arguments->output_paths,
      "Writes .csv, .geojson, .gpx, .kml, .plan, .waypoints, .param, .params, .yaml, .html, or what build does");
  planning
      .add_option("--reach", arguments->reach_by, "Adds contours of time or of cost to the report and the site file")
      ->transform(CLI::IsMember({"time", "cost"}, CLI::ignore_case));
  planning.add_option("--artifacts", arguments->artifacts_folder, "Writes PathGen's files to this folder");

  CLI::App& checking = add({"check", "Audits anyone's route", [=] { return check(*arguments); }, check_report,
                            [](const Json& audit) { return !audit["violations"].empty(); }});
  checking.add_option("--route", arguments->route_path, "In any format that --waypoints reads")->required();
  add_limit_options(checking, arguments->mission);
  add_cost_options(checking, arguments->terrain, arguments->mission);
  add_outputs(checking, arguments->output_paths, "Writes a report as .html, or what plan does");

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
  add_outputs(rehearsing, arguments->output_paths, "Writes the tracks and the breaches as .geojson");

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
