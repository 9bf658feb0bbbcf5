#include <set>

#include "cairn/base/text.hpp"
#include "cairn/obstacles/scene_files.hpp"
#include "cairn/obstacles/warnings.hpp"
#include "cli/obstacle_commands.hpp"
#include "cli/obstacle_terrain.hpp"
#include "cli/report.hpp"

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

Recipe recipe_of(const ScenesArguments& arguments) {
  Recipe recipe = recipe_of(arguments.draw);
  recipe.rules.pixel_size_m = arguments.pixel_size_m.value_or(passage_pixel_size_m);
  if (arguments.splits) recipe.splits.shares = read_splits(*arguments.splits);
  recipe.splits.guard_cells = arguments.guard_cells.value_or(recipe.splits.guard_cells);
  recipe.splits.block_cells = arguments.block_cells;
  recipe.min_relief_m = arguments.min_relief_m;
  validate(recipe);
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

std::vector<fs::path> folders_in(const fs::path& parent) {
  std::vector<fs::path> folders;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(parent, absent)) {
    if (entry.is_directory(absent)) folders.push_back(entry.path());
  }
  return folders;
}

/// The metadata of any one scene in a split's folder. Empty if it has none.
std::string any_metadata_in(const fs::path& split) {
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(split / "metadata", absent)) {
    if (ScenePaths::of_metadata(entry.path().generic_string())) return peek_at_output(entry.path().string());
  }
  return "";
}

/// Scenes of the same size must be of the same recipe. Those of other sizes must at least divide the ground alike, or
/// their training scenes could lie on this run's test ground.
void refuse_other_scenes(const fs::path& root, const Terrain& terrain, const Recipe& recipe) {
  for (const fs::path& size : folders_in(root)) {
    for (const fs::path& split : folders_in(size)) {
      const std::string metadata = any_metadata_in(split);
      if (metadata.empty()) continue;
      const auto has = [&](std::string_view text) { return metadata.find(text) != std::string::npos; };
      if (recipe.splits.shares.empty() ? has(split_map_key) : !has(split_map_id(terrain, recipe.splits))) {
        throw Error(ErrorCode::bad_usage,
                    "{} holds scenes made with other splits or other terrain, whose ground these could share. Give "
                    "the same --splits, --guard-cells and --block-cells, or choose another folder.",
                    split.string());
      }
      if (size.filename() == std::to_string(recipe.side) && !has(provenance_id(terrain, recipe))) {
        throw Error(ErrorCode::bad_usage,
                    "{} holds scenes made with other terrain, another seed or other settings. Choose another folder.",
                    split.string());
      }
    }
  }
}

/// Those of the sorted `indices` that an earlier run finished.
Job<std::set<int>> finished_among(const std::vector<int>& indices, fs::path size, const Recipe& recipe) {
  std::vector<ScenePaths> found;
  for (const fs::path& split : folders_in(size)) {
    if (!fs::is_directory(split / "metadata")) continue;
    for (const std::string& path : DiskTree({(split / "metadata").string()}).paths()) {
      const std::optional<ScenePaths> scene = ScenePaths::of_metadata(path);
      if (!scene || !std::ranges::binary_search(indices, scene->index)) continue;
      if (split.filename() == recipe.split_of(scene->index)) found.push_back(*scene);
    }
  }
  std::set<int> finished;
  co_await for_each_index("Checking earlier scenes", static_cast<int>(found.size()), [&](int number) {
    const ScenePaths& scene = found[static_cast<std::size_t>(number)];
    if (has_every_file(scene)) finished.insert(scene.index);
  });
  co_return finished;
}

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
  const Recipe recipe = recipe_of(arguments);
  std::vector<int> indices = indices_of(arguments.shard, arguments.draw.count);
  const Site site = load_for_grids(arguments.terrain);
  const Terrain terrain = terrain_of(site);
  validate(recipe, terrain);
  refuse_other_scenes(arguments.folder, terrain, recipe);

  std::vector<std::string> warnings = empty_split_warnings(recipe, arguments.draw.count);
  if (!arguments.pixel_size_m) {
    std::ranges::copy(cell_size_warnings(site.frame.cell_m(), "--pixel-size-m"), std::back_inserter(warnings));
  }
  warn(warnings);

  const std::vector<std::size_t> counts = count_by_split(recipe, indices);
  const fs::path size = fs::path(arguments.folder) / std::to_string(recipe.side);
  const std::set<int> finished = run_with_progress(finished_among(indices, size, recipe));
  std::erase_if(indices, [&](int index) { return finished.contains(index); });
  DiskFolder folder(arguments.folder);
  const Batch batch = run_with_progress(write_scenes(terrain, recipe, indices, folder));
  const std::vector<std::string> found = batch_warnings(recipe, indices, batch, "--min-relief-m");
  warn(found);
  std::ranges::copy(found, std::back_inserter(warnings));

  const std::vector<Split>& shares = recipe.splits.shares;
  Json json = {{"scenes", indices.size() + finished.size()},
               {"written", indices.size()},
               {"redrawn", batch.redrawn},
               {"flat", batch.flat},
               {"folder", ((shares.empty() ? size / default_split : size) / "").string()},
               {"warnings", warnings}};
  for (std::size_t own = 0; own < shares.size(); ++own) json["splits"][shares[own].name] = counts[own];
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
  std::string report = fmt::format("{}\n  Written        {}\n  Already there  {}\n  Draws rejected {}\n",
                                   scenes["folder"].get<std::string>(), with_thousands(number(scenes["written"])),
                                   with_thousands(number(scenes["scenes"]) - number(scenes["written"])),
                                   with_thousands(number(scenes["redrawn"])));
  const Json splits = scenes.value("splits", Json::object());
  for (const auto& entry : splits.items()) {
    report += fmt::format("  {:<14} {}\n", "In " + entry.key(), with_thousands(number(entry.value())));
  }
  return report;
}

}  // namespace cairn::cli
