#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cairn/obstacles/scene_files.hpp"

namespace cairn::obstacles {

/// Matches a planner's files to scenes. A task is a solver and a variant, such as "astar_energy/free".
class RouteFiles {
 public:
  /// `selected` are those of the `scenes` that will be asked about.
  RouteFiles(const std::vector<std::string>& paths, std::span<const ScenePaths> scenes,
             std::span<const ScenePaths> selected);

  /// Those that have any file.
  [[nodiscard]] const std::set<std::string>& tasks() const { return tasks_; }
  /// Files that are laid out as routes, but bear the name of no scene.
  [[nodiscard]] const std::vector<std::string>& strays() const { return strays_; }

  /// Indices start again in each size, so where two selected scenes have one name, a path must hold its own size and
  /// split. Throws `bad_usage` if two files could be meant.
  [[nodiscard]] std::optional<std::string> find(const std::string& task, const ScenePaths& scene) const;

 private:
  struct File {
    std::string path;
    /// The size and split of some scenes, such as "/256/train/", if the path holds them.
    std::string folders;
  };

  std::set<std::string> tasks_;
  std::vector<std::string> strays_;
  std::multiset<std::string> selected_stems_;
  /// By task and stem.
  std::multimap<std::string, File> files_;
};

}  // namespace cairn::obstacles
