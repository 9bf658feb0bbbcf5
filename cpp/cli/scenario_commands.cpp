#include <memory>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/floorplan/variants.hpp"
#include "cairn/variation/json.hpp"
#include "cairn/variation/output.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/program.hpp"

namespace cairn::cli {
namespace {

constexpr double most_output_bytes = 50e9;
constexpr std::size_t most_names_shown = 20;

struct Arguments {
  std::string path;
  std::string folder;
  std::int64_t seed = 1;
  int count = 1;
};

/// The files to read name each other, so none is listed ahead.
const DiskTree& whole_disk() {
  static const DiskTree disk({});
  return disk;
}

std::unique_ptr<ByteSource> open_if_present(const std::filesystem::path& folder, const std::string& path) {
  // Resolved first, since a folder such as new/.. cannot be followed until it is made.
  std::error_code absent;
  const std::filesystem::path whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder), absent) / path;
  if (!std::filesystem::exists(std::filesystem::symlink_status(whole, absent))) return nullptr;
  return whole_disk().open(whole.generic_string());
}

Json vary(const Arguments& arguments) {
  const variation::Campaign campaign = run_with_progress(variation::expand(whole_disk(), arguments.path));
  warn(campaign.warnings);
  DiskFolder folder(arguments.folder);
  if (!arguments.folder.empty()) {
    const auto open_existing = [&](const std::string& path) { return open_if_present(arguments.folder, path); };
    run_with_progress(variation::write_campaign(campaign, whole_disk(), folder, most_output_bytes, open_existing));
  }
  Json configurations = Json::array();
  for (const variation::Block& block : campaign.blocks) {
    for (const auto& one : block.configurations) configurations.push_back(variation::configuration_json(one));
  }
  return {{"configurations", std::move(configurations)},
          {"warnings", campaign.warnings},
          {"missing_files", variation::missing_files_json(campaign)}};
}

std::string vary_report(const Json& result, const std::string& folder) {
  const Json& configurations = result["configurations"];
  std::string text;
  for (std::size_t index = 0; index < std::min(configurations.size(), most_names_shown); ++index) {
    text += configurations[index]["name"].get<std::string>() + "\n";
  }
  return fmt::format("{}{}{} configuration{}{}\n", text, configurations.size() > most_names_shown ? "...\n" : "",
                     with_thousands(configurations.size()), configurations.size() == 1 ? "" : "s",
                     folder.empty() ? ". Add -o DIR to write them." : " written to " + folder);
}

std::vector<floorplan::Layout> build_plans(const Arguments& arguments, Warnings& warnings) {
  const FileName file{arguments.path};
  if (extension_of(file.path) != "variation") {
    return {floorplan::build(floorplan::read_model(whole_disk(), file), warnings)};
  }
  const floorplan::Variants variants(whole_disk(), file);
  std::vector<floorplan::Layout> layouts;
  run_with_progress(for_each_index("Building floorplans", arguments.count, [&](int index) {
    layouts.push_back(floorplan::build(variants.draw(arguments.seed + index), warnings));
  }));
  return layouts;
}

Json write_plans(const Arguments& arguments) {
  Warnings warnings;
  const std::vector<floorplan::Layout> layouts = build_plans(arguments, warnings);
  warn(warnings);
  DiskFolder folder(arguments.folder);
  const auto on_disk = [&](const std::string& path) {
    return (std::filesystem::path(arguments.folder) / path).generic_string();
  };
  Json plans = Json::array();
  run_with_progress(for_each_index("Writing", static_cast<int>(layouts.size()), [&](int index) {
    const floorplan::Layout& layout = layouts[static_cast<std::size_t>(index)];
    for (const auto& [path, bytes] : floorplan::files_of(layout)) folder.put(path, bytes);
    plans.push_back({{"name", layout.name}, {"map", on_disk(map_path(layout))}, {"mesh", on_disk(mesh_path(layout))}});
  }));
  return {{"map", plans[0]["map"]}, {"mesh", plans[0]["mesh"]}, {"plans", plans}, {"warnings", warnings}};
}

std::string plans_report(const Json& result) {
  std::string text;
  for (const Json& plan : result["plans"]) {
    text += fmt::format("Wrote {} and {}\n", plan["map"].get<std::string>(), plan["mesh"].get<std::string>());
  }
  return text;
}

}  // namespace

void add_scenario_commands(Program& program) {
  const auto arguments = std::make_shared<Arguments>();

  CLI::App& vary_command =
      program.add({"vary", "Expands a RoboVAST .vast file into configurations", [=] { return vary(*arguments); },
                   [=](const Json& result) { return vary_report(result, arguments->folder); }});
  vary_command.add_option("FILE", arguments->path, "The .vast file")->required();
  vary_command.add_option("-o,--output", arguments->folder, "The folder to write to; without it, nothing is written");

  CLI::App& plan_command = program.add({"floorplan", "Builds the ROS map and STL mesh of a floorplan",
                                        [=] { return write_plans(*arguments); }, plans_report});
  plan_command.add_option("PLAN", arguments->path, "A .fpm file, or a .variation file to draw plans from")->required();
  plan_command.add_option("-o,--output", arguments->folder, "The folder to write to")->required();
  plan_command.add_option("--seed", arguments->seed, "Of a .variation file's first plan (default: 1)")
      ->check(CLI::Range(std::int64_t{0}, NumpyRandom::largest_seed - floorplan::max_variants));
  plan_command.add_option("--count", arguments->count, "How many plans to draw from it (default: 1)")
      ->check(CLI::Range(1, floorplan::max_variants));
}

}  // namespace cairn::cli
