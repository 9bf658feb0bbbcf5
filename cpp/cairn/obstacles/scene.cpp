#include "cairn/obstacles/scene.hpp"

#include "cairn/base/error.hpp"
#include "cairn/obstacles/draw.hpp"

namespace cairn::obstacles {
namespace {

constexpr std::size_t max_disconnected_draws = 100;

Job<> fill_with_obstacles(Layout& layout, const Recipe& recipe, Random random) {
  layout.candidates.clear();
  layout.field = co_await draw_field(recipe.settings, {recipe.side, recipe.side}, layout.ends, random,
                                     [&](const Candidate& candidate) { layout.candidates.push_back(candidate); });
}

}  // namespace

void validate(const Recipe& recipe) {
  validate(recipe.settings);
  validate(recipe.splits);
  check_range("pixel_size_m", recipe.rules.pixel_size_m, pixel_sizes_m);
  check_range("size", recipe.side, {min_scene_side, max_side});
  check_range("min_relief_m", recipe.min_relief_m, {0, calibration_m.size()});
  if (recipe.start) check_on_grid("start", *recipe.start, {recipe.side, recipe.side});
  if (recipe.goal) check_on_grid("goal", *recipe.goal, {recipe.side, recipe.side});
}

void validate(const Recipe& recipe, const Terrain& terrain) {
  validate(recipe);
  if (!recipe.splits.shares.empty()) check_room(terrain.size(), recipe.splits, recipe.side);
  terrain.check_fits(recipe.side);
}

Job<Layout> draw_layout(const Terrain& terrain, Recipe recipe, int index) {
  const Crops crops = co_await Crops::survey(terrain, recipe.side, recipe.splits, recipe.min_relief_m);
  co_return co_await draw_layout(crops, recipe, index);
}

Job<Layout> draw_layout(const Crops& crops, Recipe recipe, int index) {
  Layout layout{.index = index, .sample_seed = sample_seed(recipe.seed, recipe.side, index, recipe.split_of(index))};
  for (; layout.redrawn_no_path < max_disconnected_draws; ++layout.redrawn_no_path) {
    // Separate streams keep the endpoints and obstacles the same on any terrain.
    const Random attempt = Random(layout.sample_seed).fork(layout.redrawn_no_path);
    Random endpoints = attempt.fork(1);
    const Random shapes = attempt.fork(2);

    layout.ends = draw_endpoints({recipe.side, recipe.side}, endpoints);
    co_await fill_with_obstacles(layout, recipe, shapes);
    if (!are_connected(layout.field.mask, layout.ends, recipe.rules.corners)) continue;

    const Crops::Drawn crop = co_await crops.draw(split_of_scene(recipe.splits.shares, index), attempt.fork(0));
    layout.origin = crop.origin;
    layout.redrawn_no_data = crop.no_data;
    layout.redrawn_too_flat = crop.too_flat;
    if (recipe.start || recipe.goal) {
      layout.ends = {recipe.start.value_or(layout.ends.start), recipe.goal.value_or(layout.ends.goal)};
      if (layout.ends.start == layout.ends.goal) {
        throw Error(ErrorCode::bad_setting, "start and goal are the same cell. Move one of them.");
      }
      co_await fill_with_obstacles(layout, recipe, shapes);
    }
    co_return layout;
  }
  throw Error(ErrorCode::no_route,
              "In scene {}, obstacles cut the start off from the goal in {} draws running. Lower obstacles.ratio_max.",
              index, max_disconnected_draws);
}

Job<Scene> solve_scene(PathSearch& search, Recipe recipe, Layout layout, Grid<float> encoded_heights) {
  Scene scene{.layout = std::move(layout), .encoded_heights = std::move(encoded_heights)};
  World world(decode_heights(scene.encoded_heights), recipe.rules);
  for (const bool has_obstacles : {false, true}) {
    if (has_obstacles) world.add_obstacles(scene.layout.field.mask, recipe.settings.penalty_m());
    for (const Objective& objective : scene_objectives) {
      Job<std::optional<GridRoute>> finding = find_route(search, world, objective, scene.layout.ends);
      while (!finding.step({})) {
        const double done = static_cast<double>(scene.solutions.size()) + finding.progress().fraction;
        co_yield Progress{solving_stage, done / (2 * scene_objectives.size())};
      }
      scene.solutions.push_back({objective, has_obstacles, finding.finish()});
    }
  }
  co_return scene;
}

Grid<double> decode_heights(const Grid<float>& encoded, Interval range_m) {
  Grid<double> height_m(encoded.size());
  std::ranges::transform(encoded.values(), height_m.values().begin(),
                         [&](double share) { return decode_height(share, range_m); });
  return height_m;
}

}  // namespace cairn::obstacles
