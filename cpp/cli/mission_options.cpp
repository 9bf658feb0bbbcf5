#include "cli/mission.hpp"
#include "cli/program.hpp"

namespace cairn::cli {

void add_limit_options(CLI::App& command, MissionArguments& mission) {
  command.add_option("--rover", mission.rover_path, "Rover settings, as YAML or JSON");
  command
      .add_option("--avoid", mission.avoid_paths, "No-go zones, as GeoJSON, KML, a shapefile and more; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--heading-deg", mission.heading_deg,
                     "The way that the rover faces at the start, clockwise from north");
}

void add_radio_options(CLI::App& command, RadioArguments& radio) {
  command.add_option("--mast-m", radio.mast_m, "The height of the base's antenna (default: 3)");
  command.add_option("--antenna-m", radio.antenna_m, "The height of the rover's (default: 1)");
  command.add_option("--relay", radio.relays, "The position of a relay; may be repeated")->allow_extra_args(false);
  command.add_option("--relay-mast-m", radio.relay_mast_m, "The height of those relays (default: the base's)");
  command.add_option("--frequency-mhz", radio.frequency_mhz, "For the diffraction loss (default: 2400)");
  command.add_option("--max-loss-db", radio.max_loss_db, "Counts a loss under this as contact, even out of sight");
}

void add_cost_options(CLI::App& command, TerrainArguments& terrain, MissionArguments& mission) {
  command
      .add_option("--soft", mission.soft_paths,
                  "Zones that are dearer or slower, in the formats of --avoid; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--friction", terrain.friction_path, "A GeoTIFF of factors on cost, or none");
  command.add_option("--base", mission.radio.base, "The position of the radio's base, or start, or none");
  add_radio_options(command, mission.radio);
  command.add_option("--dark-cost-factor", mission.radio.cost_factor,
                     "Prefers contact: a metre without it costs so many times as much");
}

void add_mission_options(CLI::App& command, TerrainArguments& terrain, MissionArguments& mission) {
  command.add_option("--waypoints", mission.waypoints_path, "The start, then the targets; - reads standard input");
  add_limit_options(command, mission);
  command.add_option("--order", mission.order, "The order of the targets (default: given)")
      ->transform(CLI::IsMember({"given", "best"}, CLI::ignore_case));
  command.add_flag("--return", mission.returns, "Ends back at the start")
      ->excludes(command.add_flag("--fixed-last", mission.has_fixed_last, "Keeps the last target last"));
  command.add_option("--model", mission.model, "The route model (default: surface)")
      ->transform(CLI::IsMember({"surface", "points"}, CLI::ignore_case));
  command.add_option("--from", mission.from, "Leaves from the rover's present position, in place of the start");
  command.add_option("--skip", mission.skipped, "Waypoints to leave out, by name or counted from 1, such as 2,Post")
      ->allow_extra_args(false);
  command.add_option("--time-budget-s", mission.time_budget,
                     "Picks the targets of most value for this time: 1800, 30:00, or none");
  command.add_option("--time-used-s", mission.time_used, "How much of that has gone");
  add_cost_options(command, terrain, mission);
}

}  // namespace cairn::cli
