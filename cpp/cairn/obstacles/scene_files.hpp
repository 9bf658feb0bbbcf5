#pragma once

#include <optional>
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

  /// The last two of the folders above, which are "256" and "train" unless they were renamed.
  [[nodiscard]] std::pair<std::string, std::string> size_and_split() const;
  [[nodiscard]] std::string metadata() const { return split_folder + "metadata/" + stem + ".yaml"; }
  [[nodiscard]] std::string tensor() const { return split_folder + "tensors/" + stem + ".npy.zst"; }
  [[nodiscard]] std::string route(std::string_view solver, bool has_obstacles) const;
};

std::string split_folder(int side, std::string_view split = default_split);

/// The three channels of one cell of a tensor.
struct TensorCell {
  float encoded_height = 0;
  /// 0 at the start and 1 at the goal.
  float marker = -1;
  float obstacle = 0;
};

/// In every scene's metadata. It is the same only for scenes of one terrain and one recipe.
std::string provenance_id(const Terrain& terrain, const Recipe& recipe);

/// In the metadata of scenes with splits, after `split_map_key`. It is the same only where the ground is divided alike.
std::string split_map_id(const Terrain& terrain, const Splits& splits);
inline constexpr std::string_view split_map_key = "split_map_id";

/// What `write_scenes` made.
struct Batch {
  /// How many draws were rejected.
  std::size_t redrawn = 0;
  /// How many scenes have less than `flat_relief_m`.
  std::size_t flat = 0;
  /// For each split, if they were counted: how many different crops it has.
  std::vector<std::size_t> crops;
};

/// Makes the scenes of `indices` and puts their files in `folder`. A scene's metadata comes last, so a scene that has
/// it is whole.
Job<Batch> write_scenes(const Terrain& terrain, Recipe recipe, std::vector<int> indices, FolderSink& folder);

}  // namespace cairn::obstacles
