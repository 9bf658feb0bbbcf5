#include <algorithm>
#include <functional>
#include <span>
#include <thread>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/report.hpp"

namespace cairn::cli {
namespace {

enum ExitStatus : std::uint8_t { done = 0, answer_is_no = 1, bad_input = 2 };

void add_terrain_options(CLI::App& command, TerrainArguments& terrain) {
  LoadOptions& options = terrain.options;
  command.add_option("TERRAIN", terrain.paths, "LAS, LAZ, GeoTIFF, .asc or .hgt files, or a z/x/y folder of tiles")
      ->required();
  command.add_option("--crs", options.crs, "Overrides the file's coordinate system: EPSG:26912, WKT, or local");
  command.add_option("--z-unit", options.z_unit, "Overrides the unit of heights: m, ft or us-ft");
  command.add_option("--cell-m", options.cell_m, "Cell size (default: 1 for LiDAR, a raster's own)");
  command.add_option("--bounds", options.bounds, "Crops to two corners: LAT,LON,LAT,LON or X,Y,X,Y")->delimiter(',');
  command.add_option("--offset-m", options.offset_m, "Moves the terrain: EAST,NORTH")->delimiter(',');
  command.add_option("--ignore-classes", options.ignore_classes, "LAS classes to drop besides noise, such as 12,49")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--encoding", options.encoding, "Of tiles: terrarium or terrain-rgb (default: whichever fits)");
  command.add_option("--zoom", options.zoom, "Of tiles (default: the highest in the folder)");
  command.add_option("--threads", terrain.threads, "For decoding points; under Node there is only one")
      ->check(CLI::Range(1, 256));
}

void add_plan_options(CLI::App& command, PlanArguments& plan) {
  command.add_option("--waypoints", plan.waypoints_path, "The start, then the targets; - reads standard input")
      ->required();
  command.add_option("--rover", plan.rover_path, "Rover settings, as YAML or JSON");
  command.add_option("--order", "The order of the targets")->check(CLI::IsMember({"given"}));
  command.add_option("--model", "The route model")->check(CLI::IsMember({"surface"}));
  command.add_option("-o,--output", plan.output_paths, "Writes the route as .csv or .geojson; may be repeated")
      ->allow_extra_args(false);
}

ExitStatus run_command(std::span<char*> words, bool wants_json) {
  CLI::App app("Cairn plans routes that a rover can really drive.", "cairn");
  app.set_version_flag("--version", CAIRN_VERSION);
  app.add_flag("--json", "Prints one JSON object on standard output");
  app.require_subcommand(1)->fallthrough();

  const auto add_command = [&](const char* name, const char* summary, const std::function<Json()>& work,
                               auto report) -> CLI::App& {
    return *app.add_subcommand(name, summary)->callback([=] {
      const Json result = work();
      fmt::print("{}", wants_json ? to_text(result) + "\n" : report(result));
    });
  };
  TerrainArguments terrain{.threads = std::max(std::thread::hardware_concurrency(), 1U)};
  add_terrain_options(add_command("info", "Describes terrain", [&] { return info(terrain); }, site_report), terrain);

  PlanArguments mission;
  CLI::App& plan_command = add_command("plan", "Plans a route", [&] { return plan(terrain, mission); }, route_report);
  add_terrain_options(plan_command, terrain);
  add_plan_options(plan_command, mission);

  std::vector<std::string> query;
  add_command(
      "crs", "Finds a coordinate system for --crs", [&] { return find_crs(query); }, crs_report)
      .add_option("WORDS", query, "From its code, name or area, such as: nad83 utm 12n")
      ->required();

  std::string folder;
  add_command(
      "example", "Writes the synthetic site and waypoints for it", [&] { return write_example(folder); }, files_report)
      .add_option("-o,--output", folder, "The folder to write to")
      ->required();

  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::bad_usage, "{}. See cairn --help.", error.what());
  }
  return done;
}

ExitStatus report_failure(const Error& error, bool wants_json) {
  fmt::print(stderr, "Error: {}\n", error.what());
  if (wants_json) fmt::print("{}\n", to_text(error_json(error)));
  return error.is_refusal() ? answer_is_no : bad_input;
}

}  // namespace
}  // namespace cairn::cli

// NOLINTNEXTLINE(bugprone-exception-escape): only if the error itself cannot be printed.
int main(int count, char** arguments) {
  const std::span words(arguments, static_cast<std::size_t>(count));
  // Looked for by hand, since a usage error has to honour it too.
  const bool wants_json = std::ranges::any_of(words, [](std::string_view word) { return word == "--json"; });
  try {
    return cairn::cli::run_command(words, wants_json);
  } catch (const std::exception&) {
    return cairn::cli::report_failure(cairn::Error::current(), wants_json);
  }
}
