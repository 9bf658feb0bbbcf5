#include <memory>

#include "cli/program.hpp"
#include "cli/report.hpp"
#include "cli/route_commands.hpp"

namespace cairn::cli {
namespace {

void add_plan_options(CLI::App& command, PlanArguments& plan) {
  command.add_option("--waypoints", plan.waypoints_path, "The start, then the targets; - reads standard input")
      ->required();
  command.add_option("--rover", plan.rover_path, "Rover settings, as YAML or JSON");
  command.add_option("--order", "The order of the targets")->check(CLI::IsMember({"given"}));
  command.add_option("--model", "The route model")->check(CLI::IsMember({"surface"}));
  command.add_option("-o,--output", plan.output_paths, "Writes the route as .csv or .geojson; may be repeated")
      ->allow_extra_args(false);
}

}  // namespace

void add_route_commands(Program& program) {
  const auto terrain = std::make_shared<TerrainArguments>();
  add_terrain_options(program.add({"info", "Describes terrain", [=] { return info(*terrain); }, site_report}),
                      *terrain);

  const auto mission = std::make_shared<PlanArguments>();
  CLI::App& plan_command =
      program.add({"plan", "Plans a route", [=] { return plan(*terrain, *mission); }, route_report});
  add_terrain_options(plan_command, *terrain);
  add_plan_options(plan_command, *mission);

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
