#include <set>

#include "cairn/base/text.hpp"
#include "cairn/obstacles/scene_files.hpp"
#include "cairn/obstacles/score.hpp"
#include "cli/obstacle_commands.hpp"
#include "cli/obstacle_terrain.hpp"

namespace cairn::cli {
namespace {

using namespace obstacles;
namespace fs = std::filesystem;

/// PASSAGE's largest set of one size is a tenth of this.
constexpr double max_scenes = 10'000'000;

Recipe recipe_of(const DrawArguments& draw) {
  Recipe recipe{.rules = {.corners = corners_named(draw.corners)},
                .side = draw.size,
                .seed = static_cast<std::uint64_t>(whole_number("seed", draw.seed, seeds))};
  if (!draw.config_path.empty()) {
    const std::string text = read_input(draw.config_path, max_config_bytes);
    recipe.settings = in_file(draw.config_path, [&] { return read_settings(text); });
  }
  return recipe;
}

/// Some schedulers count from 0 and some from 1. Shards 0 and N are the same one, so both cover every scene.
std::vector<int> indices_of(std::string_view shard, int count) {
  check_range("count", count, {1, max_scenes});
  const std::vector<std::string_view> parts = split(shard, "/");
  if (parts.size() != 2 || !parse_number(parts[0]) || !parse_number(parts[1])) {
    throw Error(ErrorCode::bad_setting, "shard is {}; it must be I/N, such as 3/8.", excerpt(shard));
  }
  const auto shards = static_cast<int>(whole_number("The N of shard I/N", *parse_number(parts[1]), {1, max_scenes}));
  const auto own = static_cast<int>(whole_number("The I of shard I/N", *parse_number(parts[0]), {0, 1.0 * shards}));
  std::vector<int> indices;
  for (int index = own % shards; index < count; index += shards) indices.push_back(index);
  return indices;
}

Terrain terrain_of(const Site& site) {
  if (site.frame.is_local()) return Terrain(north_up<float>(site.height_m));
  return Terrain(north_up<float>(site.height_m), [&site](Vec2 point) {
    const auto [lat, lon] = std::get<LatLon>(site.frame.position_of({point.x, site.size().rows - point.y}));
    return Degrees{lat, lon};
  });
}

bool has_every_file(const ScenePaths& scene) {
  return fs::exists(scene.tensor()) && std::ranges::all_of(scene_objectives, [&](const Objective& objective) {
           return fs::exists(scene.route(objective.solver, false)) && fs::exists(scene.route(objective.solver, true));
         });
}

/// Those of the sorted `indices` that an earlier run finished. Refuses a folder that holds scenes of another recipe.
std::set<int> finished_among(const std::vector<int>& indices, const fs::path& split, const std::string& provenance) {
  std::set<int> finished;
  if (!fs::is_directory(split / "metadata")) return finished;
  bool is_checked = false;
  for (const std::string& path : DiskTree({(split / "metadata").string()}).paths()) {
    const std::optional<ScenePaths> scene = ScenePaths::of_metadata(path);
    if (!scene) continue;
    if (!std::exchange(is_checked, true) && peek_at_output(path).find(provenance) == std::string::npos) {
      throw Error(ErrorCode::bad_usage,
                  "{} holds scenes made with other terrain, another seed or other settings. Choose another folder.",
                  split.string());
    }
    if (std::ranges::binary_search(indices, scene->index) && has_every_file(*scene)) finished.insert(scene->index);
  }
  return finished;
}

Json metrics_json(const Metrics& metrics) {
  return {{"tasks", metrics.tasks},
          {"missing", metrics.missing},
          {"success_rate", metrics.success_rate},
          {"obstacle_violation_rate", metrics.obstacle_violation_rate},
          {"cost_regret_median", metrics.cost_regret_median},
          {"cost_regret_p90", metrics.cost_regret_p90},
          {"path_assd", metrics.path ? Json(metrics.path->assd) : Json()},
          {"path_hausdorff_p95", metrics.path ? Json(metrics.path->hausdorff_p95) : Json()}};
}

double number(const Json& json) { return json.get<double>(); }

}  // namespace

Json masks(const DrawArguments& arguments) {
  const Recipe recipe = recipe_of(arguments);
  const MaskStatistics found =
      run_with_progress(survey_masks(recipe.settings, recipe.side, arguments.count, recipe.seed, recipe.rules.corners));
  return {{"size", recipe.side},
          {"count", arguments.count},
          {"disconnected", found.disconnected},
          {"empty", found.empty},
          {"mean_coverage", found.mean_coverage},
          {"max_coverage", found.max_coverage},
          {"mean_shapes", found.mean_shapes}};
}

Json scenes(const ScenesArguments& arguments) {
  Recipe recipe = recipe_of(arguments.draw);
  recipe.rules.pixel_size_m = arguments.pixel_size_m.value_or(passage_pixel_size_m);
  std::vector<int> indices = indices_of(arguments.shard, arguments.draw.count);
  const Site site = load_for_grids(arguments.terrain);
  const Terrain terrain = terrain_of(site);
  validate(recipe, terrain);

  const fs::path split = fs::path(arguments.folder) / split_folder(recipe.side);
  const std::set<int> finished = finished_among(indices, split, provenance_id(terrain, recipe));
  std::erase_if(indices, [&](int index) { return finished.contains(index); });
  DiskFolder folder(arguments.folder);
  const std::size_t redrawn = run_with_progress(write_scenes(terrain, recipe, indices, folder));
  return {{"scenes", indices.size() + finished.size()},
          {"written", indices.size()},
          {"redrawn", redrawn},
          {"folder", split.string()}};
}

Json score(const ScoreArguments& arguments) {
  const DiskTree scene_files({arguments.scenes_folder});
  const DiskTree route_files({arguments.routes_folder});
  const Score found = run_with_progress(obstacles::score(scene_files, route_files));
  warn(found.warnings);
  Json json = {{"scenes", found.scenes}};
  json.update(metrics_json(found.overall));
  for (const auto& [solver, metrics] : found.by_solver) json["by_solver"][solver] = metrics_json(metrics);
  json["warnings"] = found.warnings;
  return json;
}

std::string masks_report(const Json& masks) {
  const double count = number(masks["count"]);
  const double share = number(masks["disconnected"]) / count;
  return fmt::format(
      "{} masks of {} cells a side\n"
      "  Disconnected  {}, or {:.3f}% with a standard error of {:.3f}\n"
      "  Coverage      {:.1f}% on average, and {:.1f}% at most\n"
      "  Shapes        {:.1f} on average; {:.1f}% of the masks have none\n",
      with_thousands(count), number(masks["size"]), with_thousands(number(masks["disconnected"])), 100 * share,
      100 * std::sqrt(share * (1 - share) / count), 100 * number(masks["mean_coverage"]),
      100 * number(masks["max_coverage"]), number(masks["mean_shapes"]), 100 * number(masks["empty"]) / count);
}

std::string scenes_report(const Json& scenes) {
  return fmt::format("{}\n  Written        {}\n  Already there  {}\n  Draws rejected {}\n",
                     scenes["folder"].get<std::string>(), with_thousands(number(scenes["written"])),
                     with_thousands(number(scenes["scenes"]) - number(scenes["written"])),
                     with_thousands(number(scenes["redrawn"])));
}

std::string score_report(const Json& score) {
  constexpr std::string_view layout = "{:<26}{:>8}{:>9}{:>11}{:>12}{:>12}{:>10}{:>11}\n";
  std::string report =
      fmt::format(layout, "", "Tasks", "Success", "Violation", "Regret p50", "Regret p90", "ASSD", "Hausdorff");
  const auto add_row = [&](const std::string& name, const Json& row) {
    const auto figure = [&](const char* key) {
      if (row[key].is_null()) return std::string("-");
      return fmt::format("{:.{}f}", number(row[key]), number(row[key]) < 100 ? 4 : 0);
    };
    const auto percent = [&](const char* key) { return fmt::format("{:.1f}%", 100 * number(row[key])); };
    report += fmt::format(layout, name, with_thousands(number(row["tasks"])), percent("success_rate"),
                          percent("obstacle_violation_rate"), figure("cost_regret_median"), figure("cost_regret_p90"),
                          figure("path_assd"), figure("path_hausdorff_p95"));
  };
  for (const auto& row : score["by_solver"].items()) add_row(row.key(), row.value());
  add_row("All", score);
  return report;
}

}  // namespace cairn::cli
