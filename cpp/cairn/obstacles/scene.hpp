#pragma once

#include <optional>
#include <vector>

#include "cairn/obstacles/crops.hpp"
#include "cairn/obstacles/field.hpp"
#include "cairn/obstacles/routes.hpp"
#include "cairn/obstacles/terrain.hpp"

namespace cairn::obstacles {

/// With the terrain and an index, all that a scene depends on.
struct Recipe {
  Settings settings;
  Rules rules;
  int side = 256;
  std::uint64_t seed = 42;
  /// These replace the endpoints drawn. Shapes still avoid them, but nothing makes sure that they are connected.
  std::optional<Cell> start;
  std::optional<Cell> goal;
  Splits splits;
  /// A crop with less between its lowest and highest cells is drawn again.
  double min_relief_m = 0;

  [[nodiscard]] std::string_view split_of(int index) const {
    if (splits.shares.empty()) return default_split;
    return splits.shares[split_of_scene(splits.shares, index)].name;
  }
};

/// Throws `bad_setting`, naming the key.
void validate(const Recipe& recipe);
/// The same, and unless the terrain has room for it.
void validate(const Recipe& recipe, const Terrain& terrain);

/// All that is random in a scene.
struct Layout {
  int index = 0;
  std::uint64_t sample_seed = 0;
  /// Of the crop, in the terrain.
  Cell origin;
  Endpoints ends;
  Field field;
  std::vector<Candidate> candidates;
  /// The draws that were rejected first, and why.
  std::size_t redrawn_no_data = 0;
  std::size_t redrawn_no_path = 0;
  std::size_t redrawn_too_flat = 0;
};

/// The first usable crop whose obstacles leave a way from the start to the goal. The recipe must be valid.
Job<Layout> draw_layout(const Terrain& terrain, Recipe recipe, int index);
/// For many scenes, which share one survey of the recipe's crops.
Job<Layout> draw_layout(const Crops& crops, Recipe recipe, int index);

struct Solution {
  Objective objective;
  bool has_obstacles = false;
  std::optional<GridRoute> route;
};

struct Scene {
  Layout layout;
  Grid<float> encoded_heights;
  /// For each of `scene_objectives` on free ground, and then for each with the obstacles.
  std::vector<Solution> solutions;
};

inline constexpr std::string_view solving_stage = "Finding the routes";

/// Routes are found on the decoded heights, which are all that a reader of the files has.
Job<Scene> solve_scene(PathSearch& search, Recipe recipe, Layout layout, Grid<float> encoded_heights);

Grid<double> decode_heights(const Grid<float>& encoded, Interval range_m = calibration_m);

}  // namespace cairn::obstacles
