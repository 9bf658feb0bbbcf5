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

void validate(const Recipe& recipe, const Terrain& terrain) {
  validate(recipe.settings);
  check_range("pixel_size_m", recipe.rules.pixel_size_m, pixel_sizes_m);
  check_range("size", recipe.side, {min_scene_side, max_side});
  terrain.check_fits(recipe.side);
  if (recipe.start) check_on_grid("start", *recipe.start, {recipe.side, recipe.side});
  if (recipe.goal) check_on_grid("goal", *recipe.goal, {recipe.side, recipe.side});
}

Job<Layout> draw_layout(const Terrain& terrain, Recipe recipe, int index) {
  Layout layout{.index = index, .sample_seed = sample_seed(recipe.seed, recipe.side, index)};
  const GridSize origins{terrain.size().cols - recipe.side + 1, terrain.size().rows - recipe.side + 1};
  for (; layout.redrawn_no_path < max_disconnected_draws; ++layout.redrawn_no_path) {
    // Separate streams keep the endpoints and obstacles the same on any terrain.
    const Random attempt = Random(layout.sample_seed).fork(layout.redrawn_no_path);
    Random crops = attempt.fork(0);
    Random endpoints = attempt.fork(1);
    const Random shapes = attempt.fork(2);

    layout.ends = draw_endpoints({recipe.side, recipe.side}, endpoints);
    co_await fill_with_obstacles(layout, recipe, shapes);
    if (!are_connected(layout.field.mask, layout.ends, recipe.rules.corners)) continue;

    while (!terrain.is_usable(layout.origin = draw_cell(origins, crops), recipe.side)) ++layout.redrawn_no_data;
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
  const Settings& settings = recipe.settings;
  for (const bool has_obstacles : {false, true}) {
    if (has_obstacles) {
      world.add_obstacles(scene.layout.field.mask,
                          settings.impassable ? std::nullopt : std::optional(settings.obstacle_penalty));
    }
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
                         [&](double share) { return share * range_m.size() + range_m.low; });
  return height_m;
}

}  // namespace cairn::obstacles
