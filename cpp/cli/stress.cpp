#include "cli/stress.hpp"

#include <list>

#include "cairn/base/text.hpp"
#include "cairn/rover/stress/stress_output.hpp"
#include "cairn/terrain/raster/geotiff_writer.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/report.hpp"

namespace cairn::cli {
namespace {

void check_output(const std::string& output, const TerrainArguments& terrain) {
  const std::string extension = extension_of(output);
  if (extension != "png" && extension != "tif" && extension != "tiff") {
    throw Error(ErrorCode::bad_usage, "{} cannot be written: the heat map goes in .png or .tif.", output);
  }
  refuse_to_overwrite("terrain", DiskTree(terrain.paths).paths(), output);
  // A path that cannot be written fails now, and not after the last trial.
  const FileSink probe(output);
}

std::string distribution_row(std::string_view name, const Json& shares) {
  if (shares.is_null()) return "";
  const auto percent = [&](const char* key) { return 100 * number(shares[key]); };
  return fmt::format("  {:<12}median {:+.1f}%, nine in ten under {:+.1f}%, worst {:+.1f}%\n", name, percent("median"),
                     percent("p90"), percent("max"));
}

}  // namespace

Json stress(const StressArguments& arguments) {
  const StressOptions options = stress_options_from_json(arguments.options);
  for (const std::string& path : arguments.output_paths) check_output(path, arguments.terrain);
  Setup setup = set_up(arguments.terrain, arguments.mission);
  const Mission& mission = setup.mission;
  setup.require_waypoints();
  Planner planner = run_with_progress(Planner::create(setup.site, mission.rover));
  const Stress found = run_with_progress(stress_test(planner, mission.waypoints, mission.options, options));
  setup.warn_of(found.plan.warnings);
  setup.warn_of(found.warnings);

  std::list<FileSink> files;
  for (const std::string& path : arguments.output_paths) {
    FileSink& file = files.emplace_back(path);
    if (extension_of(path) == "png") {
      file.write(heat_png(found, planner.graph()));
    } else {
      write_geotiff(setup.site.frame, {{"route_share", found.heat}}, file);
    }
  }
  for (FileSink& file : files) file.commit();

  Json json = stress_json(found);
  json["warnings"] = setup.warnings;
  json["files"] = arguments.output_paths;
  return json;
}

std::string stress_report(const Json& stress) {
  std::string report = fmt::format(
      "{} trials of a {} mission, with {:.1f}% of the site under obstacles of {:g} to {:g} m\n"
      "  Reachable   {:.1f}%\n",
      with_thousands(number(stress["trials"])), describe_distance(number(stress["length_m"])),
      100 * number(stress["mean_coverage"]), number(stress["min_size_m"]), number(stress["max_size_m"]),
      100 * number(stress["reachable_share"]));
  for (const Json& leg : stress["legs"]) {
    if (leg["reachable_share"] == 1) continue;
    report +=
        fmt::format("    {:<10}{:.1f}%\n", fmt::format("{} to {}", number(leg["from"]) + 1, number(leg["to"]) + 1),
                    100 * number(leg["reachable_share"]));
  }
  return report + distribution_row("Detour", stress["detour"]) + distribution_row("Extra cost", stress["extra_cost"]) +
         files_report(stress);
}

}  // namespace cairn::cli
