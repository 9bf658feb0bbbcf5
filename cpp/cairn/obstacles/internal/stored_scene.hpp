#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/obstacles/scene_files.hpp"

namespace cairn::obstacles {

/// One of a stored scene's planning problems.
struct Problem {
  std::string solver;
  Objective objective;
  bool has_obstacles = false;
  Rules rules;
  /// Nothing if the obstacles are blocked.
  std::optional<double> penalty_m;
};

/// A scene as Cairn or PASSAGE wrote it.
struct StoredScene {
  Grid<double> height_m;
  Mask mask;
  Endpoints ends;
  /// Only those that have a reference route.
  std::vector<Problem> problems;
};

StoredScene read_scene(const FileTree& files, const ScenePaths& paths);

inline constexpr std::size_t max_route_file_bytes = 64'000'000;

/// Reads `row,col` lines, with or without that heading. Throws `corrupt_file`.
std::vector<Cell> read_route_csv(std::string_view text);

}  // namespace cairn::obstacles
