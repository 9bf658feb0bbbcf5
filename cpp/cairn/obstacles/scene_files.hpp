#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cairn/files/folder.hpp"
#include "cairn/obstacles/scene.hpp"

// PASSAGE's files. docs/obstacles.md describes them.
namespace cairn::obstacles {

inline std::string_view variant_name(bool has_obstacles) { return has_obstacles ? "obstacles" : "free"; }

/// Where the files of one scene are.
struct ScenePaths {
  /// Such as "256/train/".
  std::string split_folder;
  /// Such as "N061/E081/0000000024".
  std::string stem;
  int index = 0;

  /// Nothing for any other file.
  static std::optional<ScenePaths> of_metadata(std::string_view path);

  [[nodiscard]] std::string metadata() const { return split_folder + "metadata/" + stem + ".yaml"; }
  [[nodiscard]] std::string tensor() const { return split_folder + "tensors/" + stem + ".npy.zst"; }
  [[nodiscard]] std::string route(std::string_view solver, bool has_obstacles) const;
};

std::string split_folder(int side);

/// The three channels of one cell of a tensor.
struct TensorCell {
  float encoded_height = 0;
  /// 0 at the start and 1 at the goal.
  float marker = -1;
  float obstacle = 0;
};

/// In every scene's metadata. It is the same only for scenes of one terrain and one recipe.
std::string provenance_id(const Terrain& terrain, const Recipe& recipe);

/// One `row,col` a line.
std::string route_csv(std::span<const Cell> route);

/// Makes the scenes of `indices` and puts their files in `folder`. A scene's metadata comes last, so a scene that has
/// it is whole. Returns how many draws were rejected.
Job<std::size_t> write_scenes(const Terrain& terrain, Recipe recipe, std::vector<int> indices, FolderSink& folder);

}  // namespace cairn::obstacles
