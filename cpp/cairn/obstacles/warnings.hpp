#pragma once

#include <span>
#include <string>
#include <vector>

#include "cairn/obstacles/scene_files.hpp"

// What would spoil an experiment in silence. Each takes the name that its caller has for the cure: a flag, or a key.
namespace cairn::obstacles {

/// For a caller that was given no cell size, and so takes PASSAGE's. Empty if the terrain's own cells are about that.
std::vector<std::string> cell_size_warnings(Vec2 cell_m, std::string_view cure);

/// How many of the scenes each split has.
std::vector<std::size_t> count_by_split(const Recipe& recipe, std::span<const int> indices);

/// Of flat scenes, and of splits with fewer crops than scenes. `indices` are those that were written.
std::vector<std::string> batch_warnings(const Recipe& recipe, std::span<const int> indices, const Batch& batch,
                                        std::string_view relief_cure);

/// Of the splits that get none of the first `count` scenes.
std::vector<std::string> empty_split_warnings(const Recipe& recipe, int count);

}  // namespace cairn::obstacles
