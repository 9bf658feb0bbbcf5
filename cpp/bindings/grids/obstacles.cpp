#include <numeric>

#include "bindings/grids/obstacle_json.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/obstacles/route_file.hpp"
#include "cairn/obstacles/score_output.hpp"
#include "cairn/obstacles/warnings.hpp"

namespace cairn::bindings {
namespace {

using namespace obstacles;

/// An archive is built in memory.
constexpr int max_archive_scenes = 5000;
constexpr int max_archive_cells = 1024 * 256 * 256;

/// The terrain, and its last crop, which stays the same while an endpoint is dragged or a setting changed.
struct Source {
  Terrain terrain = Terrain::built_in();
  std::optional<Vec2> cell_m;
  Cell origin;
  Grid<float> crop;
};

/// Each job shares the one that it began with.
std::shared_ptr<Source>& current_source() {
  static auto source = std::make_shared<Source>();
  return source;
}

val use_terrain(const val& ground) {
  return answer([&] {
    current_source() = std::make_shared<Source>(
        Source{ground.isUndefined() ? Terrain::built_in()
                                    : Terrain(grid_from_js<float>("height_m", ground["cells"], ground["height_m"])),
               ground.isUndefined() ? std::nullopt : cell_m_from_js(ground["cell_m"])});
    const Terrain& terrain = current_source()->terrain;
    return to_js({{"id", fmt::format("{:x}", terrain.fingerprint())}, {"largest_size", terrain.largest_usable_side()}});
  });
}

ObstacleOptions scene_options(const val& request, bool has_count = false) {
  std::vector<std::string_view> keys{"size",    "seed",         "index",  "start",       "goal",        "obstacles",
                                     "corners", "pixel_size_m", "splits", "guard_cells", "block_cells", "min_relief_m"};
  if (has_count) keys.emplace_back("count");
  return {request, keys};
}

std::vector<std::string> scale_warnings(std::optional<Vec2> cell_m, const ObstacleOptions& options) {
  if (!cell_m || options.has("pixel_size_m")) return {};
  return cell_size_warnings(*cell_m, "pixel_size_m");
}

Job<Scene> find_scene(std::shared_ptr<Source> source, ObstacleOptions options) {
  const Recipe recipe = options.recipe();
  validate(recipe, source->terrain);
  Layout layout = co_await draw_layout(source->terrain, recipe, options.whole("index", 0, {0, max_count}));
  if (source->origin != layout.origin || source->crop.size() != layout.field.mask.size()) {
    source->crop = co_await source->terrain.crop(layout.origin, recipe.side);
    source->origin = layout.origin;
  }
  PathSearch search;
  co_return co_await solve_scene(search, recipe, std::move(layout), source->crop);
}

Job<val> make_scene(std::shared_ptr<Source> source, val request) {
  const ObstacleOptions options = scene_options(request);
  const Recipe recipe = options.recipe();
  const Scene scene = co_await find_scene(source, options);

  Json json = layout_json(scene.layout);
  json["split"] = recipe.split_of(scene.layout.index);
  json["relief_m"] = relief_m(scene.encoded_heights);
  json["warnings"] = scale_warnings(source->cell_m, options);
  if (json["relief_m"] < flat_relief_m && recipe.min_relief_m == 0) {
    json["warnings"].push_back("The scene is flat, like the sea. To draw such crops again, set min_relief_m.");
  }
  json["pixel_size_m"] = recipe.rules.pixel_size_m;
  for (const auto& [objective, has_obstacles, route] : scene.solutions) {
    Json entry = {{"objective", objective.name}, {"variant", variant_name(has_obstacles)}};
    entry.update(grid_route_json(route, scene.layout.field.mask));
    json["routes"].push_back(std::move(entry));
  }
  val result = to_js(json);
  result.set("height_m", array_to_js<double>(decode_heights(scene.encoded_heights).values()));
  result.set("mask", array_to_js<std::uint8_t>(scene.layout.field.mask.values()));
  result.set("placed_by",
             array_to_js<std::uint32_t>(placed_by(scene.layout.candidates, scene.encoded_heights.size()).values()));
  co_return result;
}

Job<val> score_route(std::shared_ptr<Source> source, val given, val request) {
  const std::vector<Cell> route = ObstacleOptions(given, {"route"}).cells("route");
  const ObstacleOptions options = scene_options(request);
  const Recipe recipe = options.recipe();
  const Scene scene = co_await find_scene(source, options);

  const Course course{decode_heights(scene.encoded_heights), scene.layout.field.mask, scene.layout.ends};
  Json scores;
  for (const auto& [objective, has_obstacles, exact] : scene.solutions) {
    const Problem problem{std::string(objective.solver), objective, has_obstacles, recipe.rules,
                          recipe.settings.penalty_m()};
    const Outcome outcome = judge(course, problem, route, exact.value_or(GridRoute{}).cells);
    Json entry = {{"objective", objective.name}, {"variant", variant_name(has_obstacles)}};
    entry.update(outcome_json(outcome));
    entry["fault"] = outcome.fault ? cell_json(*outcome.fault) : Json();
    scores.push_back(std::move(entry));
  }
  co_return to_js(scores);
}

Job<val> make_archive(std::shared_ptr<Source> source, val request) {
  const ObstacleOptions options = scene_options(request, true);
  const Recipe recipe = options.recipe();
  validate(recipe, source->terrain);
  const int count = options.whole("count", 1, {1, max_count});
  if (const int most = std::min(max_archive_scenes, max_archive_cells / (recipe.side * recipe.side)); count > most) {
    throw Error(ErrorCode::too_large,
                "count is {}, and an archive holds {} scenes of this size. For more, use cairn scenes.", count, most);
  }
  std::vector<int> indices(static_cast<std::size_t>(count));
  std::iota(indices.begin(), indices.end(), options.whole("index", 0, {0, max_count - count + 1.0}));
  MemoryFolder folder;
  const Batch batch = co_await write_scenes(source->terrain, recipe, indices, folder);
  MemorySink archive;
  write_zip(folder.files, archive);

  std::vector<std::string> warnings = scale_warnings(source->cell_m, options);
  if (count > 1) std::ranges::copy(empty_split_warnings(recipe, indices.back() + 1), std::back_inserter(warnings));
  std::ranges::copy(batch_warnings(recipe, indices, batch, "min_relief_m"), std::back_inserter(warnings));
  val result = to_js({{"warnings", warnings}});
  result.set("data", bytes_to_js(archive.bytes));
  co_return result;
}

Job<val> solve_grid(val grid, val request) {
  const ObstacleOptions options(request, {"start", "goal", "objective", "corners", "pixel_size_m", "penalty_m"});
  World world(grid_from_js<double>("height_m", grid["cells"], grid["height_m"]), options.rules());
  const Mask mask =
      grid["mask"].isUndefined() ? Mask(world.size()) : grid_from_js<std::uint8_t>("mask", grid["cells"], grid["mask"]);
  world.add_obstacles(
      mask, options.has("penalty_m") ? std::optional(options.number("penalty_m", 0, penalties_m)) : std::nullopt);
  const Endpoints ends{options.cell("start"), options.cell("goal")};
  check_on_grid("start", ends.start, world.size());
  check_on_grid("goal", ends.goal, world.size());
  PathSearch search;
  const Objective objective = objective_named(options.text("objective", "elevation"));
  Json json = grid_route_json(co_await find_route(search, world, objective, ends), mask);
  json["warnings"] = scale_warnings(cell_m_from_js(grid["cell_m"]), options);
  co_return to_js(json);
}

val rasterise(const val& request, const val& size) {
  return answer([&] {
    const ObstacleOptions options(request, {"center", "a", "b", "angle_deg", "n"});
    constexpr Interval sizes{0.01, 1e6};
    const Superellipse shape{options.cell("center"),
                             {options.number("a", NAN, sizes), options.number("b", NAN, sizes)},
                             to_radians(options.number("angle_deg", 0, {-720, 720})),
                             options.number("n", 2, sizes)};
    const auto side = static_cast<int>(whole_number("size", size.isNumber() ? size.as<double>() : NAN, {1, max_side}));
    Mask mask({side, side});
    for (const Run run : Rasteriser(shape).runs(mask.size())) std::ranges::fill(cells_of(mask, run), 1);
    return array_to_js<std::uint8_t>(mask.values());
  });
}

val read_route_file(const val& file) {
  return answer([&] {
    const std::string text = bytes_from_js(file);
    return to_js(cells_json(read_route_csv(MemorySource(text).read_all(max_route_file_bytes))));
  });
}

val read_config(const std::string& text) {
  return answer([&] { return to_js(Json::parse(as_config(read_settings(text)))["obstacles"]); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(obstacles) {
  using emscripten::function;
  const emscripten::return_value_policy::take_ownership owned;

  function("obstacleTerrain", &use_terrain);
  function("obstacleScene", +[](const val& request) { return JsJob(make_scene(current_source(), request)); }, owned);
  function(
      "obstacleArchive", +[](const val& request) { return JsJob(make_archive(current_source(), request)); }, owned);
  function(
      "obstacleRoute", +[](const val& grid, const val& request) { return JsJob(solve_grid(grid, request)); }, owned);
  function(
      "obstacleRouteScore",
      +[](const val& given, const val& request) { return JsJob(score_route(current_source(), given, request)); },
      owned);
  function("obstacleRouteFile", &read_route_file);
  function("obstacleShape", &rasterise);
  function("obstacleConfig", &read_config);
}

}  // namespace cairn::bindings
