#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/obstacles/terrain.hpp"

// Splits of a dataset that share no ground. docs/obstacles.md describes them.
namespace cairn::obstacles {

struct Split {
  std::string name;
  /// Of the scenes, and as nearly as whole blocks allow, of the ground.
  double percent = 0;
};

/// Of a guard or a block, in cells.
inline constexpr Interval split_lengths{0, 100'000};

struct Splits {
  /// Empty for one split that may use all the ground.
  std::vector<Split> shares;
  /// The least gap between two scenes of different splits.
  int guard_cells = 32;
  /// The least side of a block. With 0, blocks are as large as the shares allow.
  int block_cells = 0;
};

/// Reads "train=80,test=20". The largest comes first, so that the order in which they were typed does not matter.
std::vector<Split> read_splits(std::string_view text);

/// As `read_splits` reads them.
std::string splits_text(std::span<const Split> shares);

/// Throws `bad_setting`, naming the key.
void validate(const Splits& splits);

/// Which of the shares a scene belongs to. They take turns, so a run of any length has them in proportion.
std::size_t split_of_scene(std::span<const Split> shares, int index);

/// Throws `bad_setting`, with the size of terrain that it would take, unless each split has a block that holds a crop.
void check_room(GridSize terrain, const Splits& splits, int side);

/// The terrain in blocks, each of which belongs to one split. It depends on neither the scenes' size nor their seed, so
/// scenes of any sizes and seeds can be mixed.
///
/// A crop claims the guard to its east and south too, and all that it claims must lie in its own split's blocks. The
/// blocks therefore cover the terrain and one more guard.
class SplitMap {
 public:
  /// The terrain must pass `check_room`.
  SplitMap(const Terrain& terrain, const Splits& splits);

  [[nodiscard]] bool holds(std::size_t split, Cell origin, int side) const;
  [[nodiscard]] std::size_t split_at(Cell cell) const { return owners_[block_at(cell)]; }

 private:
  [[nodiscard]] Cell block_at(Cell cell) const;

  int guard_cells_;
  GridSize extent_;
  Grid<std::uint8_t> owners_;
};

}  // namespace cairn::obstacles
