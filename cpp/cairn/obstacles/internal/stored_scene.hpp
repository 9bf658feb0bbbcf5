#pragma once

#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/obstacles/judge.hpp"
#include "cairn/obstacles/scene_files.hpp"

namespace cairn::obstacles {

/// A scene as Cairn or PASSAGE wrote it.
struct StoredScene : Course {
  /// Only those that have a reference route.
  std::vector<Problem> problems;
};

StoredScene read_scene(const FileTree& files, const ScenePaths& paths);

}  // namespace cairn::obstacles
