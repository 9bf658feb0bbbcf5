#include "cairn/obstacles/scene_files.hpp"

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/obstacles/internal/blake2b.hpp"
#include "cairn/obstacles/route_file.hpp"

namespace cairn::obstacles {
namespace {

constexpr int compression_level = 12;
/// Of a scene's time. Most of the rest compresses its tensor, which cannot pause.
constexpr double solving_share = 0.25;
constexpr std::size_t index_digits = 10;

/// PROJ's last digits differ between platforms.
std::optional<Degrees> place_of(const Terrain& terrain, const Layout& layout, Vec2 crop_point) {
  const std::optional<Degrees> place = terrain.locate(as_vector(layout.origin) + crop_point);
  return place ? std::optional(Degrees{round_to(place->lat, 1e7), round_to(place->lon, 1e7)}) : std::nullopt;
}

/// The south-west corner of the one-degree tile that holds the start. Terrain with no place is filed under 0, 0.
std::pair<int, int> tile_of(const Terrain& terrain, const Layout& layout) {
  const Degrees start = place_of(terrain, layout, centre_of(layout.ends.start)).value_or(Degrees{});
  return {static_cast<int>(std::floor(start.lat)), static_cast<int>(std::floor(start.lon))};
}

std::string tensor_bytes(const Scene& scene) {
  Grid<TensorCell> tensor(scene.encoded_heights.size());
  std::ranges::transform(scene.encoded_heights.values(), scene.layout.field.mask.values(), tensor.values().begin(),
                         [](float height, float obstacle) { return TensorCell{height, -1, obstacle}; });
  tensor[scene.layout.ends.start].marker = 0;
  tensor[scene.layout.ends.goal].marker = 1;
  return zstd_compress(bytes_of(tensor.values()), compression_level);
}

/// Plain, unless YAML 1.1 would read it as something other than text.
std::string split_name_yaml(std::string_view name) {
  constexpr auto words = std::to_array<std::string_view>({"y", "n", "yes", "no", "on", "off", "true", "false", "null"});
  return std::ranges::find(words, name) == words.end() ? std::string(name) : yaml_string(name);
}

/// What narrows the crops, as more keys of `provenance`. Empty if nothing does.
std::string crop_rules_yaml(const Terrain& terrain, const Recipe& recipe) {
  const Splits& splits = recipe.splits;
  std::string yaml;
  if (!splits.shares.empty()) {
    yaml += fmt::format("  splits: \"{}\"\n  guard_cells: {}\n  block_cells: {}\n  {}: \"{}\"\n",
                        splits_text(splits.shares), splits.guard_cells, splits.block_cells, split_map_key,
                        split_map_id(terrain, splits));
  }
  if (recipe.min_relief_m > 0) yaml += fmt::format("  min_relief_m: {}\n", yaml_float(recipe.min_relief_m));
  return yaml;
}

std::string layout_yaml(const Terrain& terrain, const Recipe& recipe, const Layout& layout) {
  const auto place = [&](double share) {
    const std::optional<Degrees> found = place_of(terrain, layout, Vec2{share, share} * recipe.side);
    return fmt::format("{{lat: {}, lon: {}}}", found ? yaml_float(found->lat) : "null",
                       found ? yaml_float(found->lon) : "null");
  };
  const auto marker = [](Cell cell) { return fmt::format("{{i: {}, j: {}}}", cell.row, cell.col); };
  const auto [lat, lon] = tile_of(terrain, layout);
  const std::string window = fmt::format("[{{lat: {}, lon: {}, row: {}, col: {}, rows: {}, cols: {}}}]", lat, lon,
                                         layout.origin.row, layout.origin.col, recipe.side, recipe.side);
  return fmt::format(R"(index: {}
resolution: {}
split: {}
dataset_version: passage-successor-v1
units: metres
calibration: {{min: {}, max: {}}}
markers:
  start_point: {}
  end_point: {}
tile:
  source: {{lat: {}, lon: {}}}
  used: {}
  overlapping: {}
crop:
  top_left: {}
  bottom_right: {}
  center: {}
obstacles:
  enabled: {}
  ratio_actual: {}
  ratio_target: {}
provenance:
  generator: cairn-scenes-v1
  generation_seed: {}
  sample_seed: {}
  provenance_id: "{}"
  source_windows: {}
  config: {}
)",
                     layout.index, recipe.side, split_name_yaml(recipe.split_of(layout.index)),
                     yaml_float(calibration_m.low), yaml_float(calibration_m.high), marker(layout.ends.start),
                     marker(layout.ends.goal), lat, lon, window, window, place(0), place(1), place(0.5),
                     recipe.settings.enabled, yaml_float(layout.field.ratio_actual),
                     yaml_float(layout.field.ratio_target), recipe.seed, layout.sample_seed,
                     provenance_id(terrain, recipe), window, yaml_string(as_config(recipe.settings)));
}

std::string solver_yaml(const Recipe& recipe, const Objective& objective) {
  const Settings& settings = recipe.settings;
  return fmt::format(
      R"(  {0}:
    name: {0}
    cost_model: {1}
    weight: {2}
    reference_engine: cairn
    arithmetic_precision: float64
    graph_spec:
      connectivity: 8
      diagonal_policy: {3}
      obstacle_policy: {4}
      pixel_size_m: {5}
      coordinate_order: row_col
      cost_model: {1}
      cost_weight: {2}
      rtol: 1.0e-07
      atol: 1.0e-06
)",
      objective.solver, objective.name, yaml_float(objective.weight),
      recipe.rules.corners == Corners::cut ? "destination_only" : "strict",
      settings.impassable ? "blocked" : "penalty\n      obstacle_penalty: " + yaml_float(settings.obstacle_penalty),
      yaml_float(recipe.rules.pixel_size_m));
}

std::string solution_yaml(const Solution& solution, const Mask& mask, std::string_view scene_id) {
  const std::string_view variant = variant_name(solution.has_obstacles);
  const GridRoute route = solution.route.value_or(GridRoute{});
  return fmt::format(R"(    {0}:
      status: {1}
      reference_status: {2}
      cost: {3}
      length: {4}
      expansions: {5}
      considered_area: {5}
      crosses_obstacles: {6}
      graph_id: "{7:016x}"
)",
                     variant, solution.route ? "ok" : "infeasible", solution.route ? "exact" : "no_path",
                     solution.route ? yaml_float(route.cost) : "null", route.cells.size(), route.expansions,
                     solution.has_obstacles && touches(route.cells, mask),
                     blake2b_64(fmt::format("{} {} {}", scene_id, solution.objective.name, variant)));
}

std::string metadata_yaml(const Terrain& terrain, const Recipe& recipe, const Scene& scene) {
  const std::string scene_id = fmt::format("{} {}", provenance_id(terrain, recipe), scene.layout.index);
  std::string solvers = "solvers:\n";
  std::string paths = "paths:\n";
  for (const Objective& objective : scene_objectives) {
    solvers += solver_yaml(recipe, objective);
    paths += fmt::format("  {}:\n", objective.solver);
    for (const Solution& solution : scene.solutions) {
      if (solution.objective.model != objective.model) continue;
      paths += solution_yaml(solution, scene.layout.field.mask, scene_id);
    }
  }
  return layout_yaml(terrain, recipe, scene.layout) + crop_rules_yaml(terrain, recipe) + solvers + paths;
}

Job<Scene> draw_and_solve(PathSearch& search, const Terrain& terrain, const Crops& crops, const Recipe& recipe,
                          int index) {
  Layout layout = co_await draw_layout(crops, recipe, index);
  Grid<float> heights = co_await terrain.crop(layout.origin, recipe.side);
  co_return co_await solve_scene(search, recipe, std::move(layout), std::move(heights));
}

void put_scene(const Terrain& terrain, const Recipe& recipe, const Scene& scene, FolderSink& folder) {
  const int index = scene.layout.index;
  const auto [lat, lon] = tile_of(terrain, scene.layout);
  const ScenePaths paths{split_folder(recipe.side, recipe.split_of(index)),
                         fmt::format("{}{:03}/{}{:03}/{:0{}}", lat < 0 ? 'S' : 'N', std::abs(lat), lon < 0 ? 'W' : 'E',
                                     std::abs(lon), index, index_digits),
                         index};
  folder.put(paths.tensor(), tensor_bytes(scene));
  for (const auto& [objective, has_obstacles, route] : scene.solutions) {
    if (route) folder.put(paths.route(objective.solver, has_obstacles), route_csv(route->cells));
  }
  folder.put(paths.metadata(), metadata_yaml(terrain, recipe, scene));
}

}  // namespace

std::optional<ScenePaths> ScenePaths::of_metadata(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, "/");
  if (parts.size() < 4 || parts[parts.size() - 4] != "metadata" || !path.ends_with(".yaml")) return std::nullopt;
  const std::string_view digits = parts.back().substr(0, parts.back().rfind('.'));
  const double index = std::ranges::all_of(digits, is_digit) ? parse_number(digits).value_or(-1) : -1;
  if (digits.size() != index_digits || !Interval{0, max_count}.contains(index)) return std::nullopt;
  const auto tail = std::span(parts).last(3);
  const auto folder_length = static_cast<std::size_t>(parts[parts.size() - 4].data() - path.data());
  return ScenePaths{std::string(path.substr(0, folder_length)), fmt::format("{}/{}/{}", tail[0], tail[1], digits),
                    static_cast<int>(index)};
}

std::pair<std::string, std::string> ScenePaths::size_and_split() const {
  std::vector<std::string_view> folders = split(split_folder, "/");
  folders.insert(folders.begin(), 2, "");
  return {std::string(folders[folders.size() - 2]), std::string(folders.back())};
}

std::string ScenePaths::route(std::string_view solver, bool has_obstacles) const {
  return fmt::format("{}paths/{}/{}/{}.csv", split_folder, solver, variant_name(has_obstacles), stem);
}

std::string split_folder(int side, std::string_view split) { return fmt::format("{}/{}/", side, split); }

std::string provenance_id(const Terrain& terrain, const Recipe& recipe) {
  const Cell start = recipe.start.value_or(Cell{-1, -1});
  const Cell goal = recipe.goal.value_or(Cell{-1, -1});
  const std::array numbers{recipe.side, static_cast<int>(recipe.rules.corners), start.row, start.col, goal.row,
                           goal.col};
  return fmt::format("{:016x}", blake2b_64(fmt::format("{} {} {} {} {}{}", terrain.fingerprint(), recipe.seed,
                                                       recipe.rules.pixel_size_m, fmt::join(numbers, " "),
                                                       as_config(recipe.settings), crop_rules_yaml(terrain, recipe))));
}

std::string split_map_id(const Terrain& terrain, const Splits& splits) {
  return fmt::format("{:016x}", blake2b_64(fmt::format("{} {} {} {}", terrain.fingerprint(), splits_text(splits.shares),
                                                       splits.guard_cells, splits.block_cells)));
}

Job<Batch> write_scenes(const Terrain& terrain, Recipe recipe, std::vector<int> indices, FolderSink& folder) {
  const Crops crops = co_await Crops::survey(terrain, recipe.side, recipe.splits, recipe.min_relief_m);
  Batch batch{.crops = crops.counts()};
  PathSearch search;
  double done = 0;
  for (const int index : indices) {
    Job<Scene> making = draw_and_solve(search, terrain, crops, recipe, index);
    for (double share = 0; !making.step({});) {
      if (making.progress().stage == solving_stage) share = solving_share * making.progress().fraction;
      co_yield Progress{"Making scenes", (done + share) / static_cast<double>(indices.size())};
    }
    const Scene scene = making.finish();
    put_scene(terrain, recipe, scene, folder);
    batch.redrawn += scene.layout.redrawn_no_data + scene.layout.redrawn_no_path + scene.layout.redrawn_too_flat;
    if (relief_m(scene.encoded_heights) < flat_relief_m) ++batch.flat;
    ++done;
  }
  co_return batch;
}

}  // namespace cairn::obstacles
