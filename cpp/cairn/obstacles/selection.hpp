#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/obstacles/scene_files.hpp"

namespace cairn::obstacles {

/// The part of a dataset to score. Whatever is empty narrows nothing.
struct Selection {
  std::vector<std::string> splits;
  std::optional<int> side;
  std::vector<Interval> indices;
  /// Such as "astar_energy" or "astar_energy/obstacles". If there are none, those that have any route.
  std::vector<std::string> solvers;
};

/// Reads "0-99,250".
std::vector<Interval> read_indices(std::string_view text);

/// Reads "validation,test".
std::vector<std::string> read_names(std::string_view key, std::string_view text);

/// Throws `bad_setting` for a split, a size or a range of indices that has no scene.
std::vector<ScenePaths> select_scenes(std::vector<ScenePaths> scenes, const Selection& selection);

}  // namespace cairn::obstacles
