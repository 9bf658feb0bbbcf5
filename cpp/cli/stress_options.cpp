#include <memory>

#include "cli/program.hpp"
#include "cli/stress.hpp"

namespace cairn::cli {

void add_stress_command(Program& program) {
  const auto arguments = std::make_shared<StressArguments>();
  CLI::App& command = program.add({"stress", "Replans a mission among random obstacles that the terrain does not show",
                                   [=] { return stress(*arguments); }, stress_report});
  add_terrain_options(command, arguments->terrain);
  add_mission_options(command, arguments->terrain, arguments->mission);
  const auto add_number = [&](const char* flag, const char* key, const char* summary) {
    command.add_option_function<double>(
               flag, [=](double value) { arguments->options[key] = value; }, summary)
        ->type_name("NUMBER");
  };
  add_number("--trials", "trials", "How many fields of obstacles (default: 100)");
  add_number("--seed", "seed", "A whole number (default: 1)");
  add_number("--coverage", "coverage", "The share of the site that they cover, up to 0.5 (default: 0.1)");
  add_number("--min-size-m", "min_size_m", "The least width and length of one (default: 1)");
  add_number("--max-size-m", "max_size_m", "The greatest (default: 4)");
  add_outputs(command, arguments->output_paths, "Writes the heat map as .png or .tif");
}

}  // namespace cairn::cli
