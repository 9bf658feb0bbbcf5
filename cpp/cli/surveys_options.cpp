#include <memory>

#include "cli/program.hpp"
#include "cli/surveys.hpp"

namespace cairn::cli {

void add_surveys_command(Program& program) {
  const auto arguments = std::make_shared<SurveysArguments>();
  CLI::App& command = program.add({"surveys", "Finds the public LiDAR that covers a box, and can save it as a site",
                                   [=] { return surveys(*arguments); }, surveys_report,
                                   [](const Json& found) { return found["surveys"].empty(); }});
  command.add_option("--bounds", arguments->bounds, "Two corners: LAT,LON,LAT,LON")->delimiter(',')->required();
  command
      .add_option("--catalogue", arguments->catalogues,
                  "A GeoJSON file or address to search in place of USGS's services; may be repeated")
      ->allow_extra_args(false);
  CLI::Option* output =
      command.add_option("-o,--output", arguments->output_path, "Downloads the best that there is, as a .cairn site");
  LoadOptions& options = arguments->terrain.options;
  command.add_option("--cell-m", options.cell_m, "Cell size of that site")->needs(output);
  command.add_option("--z-unit", options.z_unit, "Overrides the unit of heights: m, ft or us-ft")->needs(output);
}

}  // namespace cairn::cli
