#include <memory>

#include "cli/field_commands.hpp"
#include "cli/field_report.hpp"
#include "cli/program.hpp"

namespace cairn::cli {

void add_field_commands(Program& program) {
  const auto arguments = std::make_shared<FieldArguments>();
  arguments->prints_fixes = !program.wants_json();
  MissionArguments& mission = arguments->mission;
  const auto add = [&](Command command) -> CLI::App& {
    CLI::App& added = program.add(std::move(command));
    add_terrain_options(added, arguments->terrain);
    return added;
  };
  const auto add_plan = [&](CLI::App& command) {
    command.add_option("--route", arguments->route_path,
                       "The plan, in any format that --waypoints reads (default: the mission's)");
    add_mission_options(command, arguments->terrain, mission);
  };

  CLI::App& reaching = add({"reach", "Maps the cost and the time from one position to every other",
                            [=] { return reach(*arguments); }, reach_report});
  reaching.add_option("--from", mission.from, "The position (default: the mission's start)");
  reaching.add_option("--waypoints", mission.waypoints_path, "Places to give the cost and the time of");
  add_limit_options(reaching, mission);
  add_cost_options(reaching, arguments->terrain, mission);
  reaching.add_option("--by", arguments->reach_by, "What the contours follow (default: time)")
      ->transform(CLI::IsMember({"time", "cost"}, CLI::ignore_case));
  reaching.add_option("--step", arguments->step, "Between contours, in seconds or in cost");
  add_outputs(reaching, arguments->output_paths, "Writes cost and seconds as .tif, or the contours as .geojson");

  CLI::App& sighting = add({"sight", "Maps where a radio mast is in sight, and the loss where it is not",
                            [=] { return sight(*arguments); }, sight_report});
  sighting.add_option("--from", mission.radio.base, "The position of the mast (default: a site file's base)");
  add_radio_options(sighting, mission.radio);
  add_outputs(sighting, arguments->output_paths, "Writes sight and loss as .tif");

  CLI::App& following = add({"follow", "Follows the rover along its route, by a receiver's NMEA",
                             [=] { return follow(*arguments); }, follow_report});
  following.add_option("--nmea", arguments->nmea_path, "A serial device or a file (default: standard input)");
  add_plan(following);

  CLI::App& comparing =
      add({"compare", "Compares a driven track with its plan", [=] { return compare(*arguments); }, comparison_report});
  comparing.add_option("--track", mission.track_path, "GPX, KML, CSV or NMEA (default: a site file's)");
  add_plan(comparing);
  add_outputs(comparing, arguments->output_paths, "Writes a report as .html, or keeps the track in a .cairn");
}

}  // namespace cairn::cli
