#pragma once

#include <optional>
#include <vector>

#include "cairn/base/random.hpp"
#include "cairn/obstacles/splits.hpp"

namespace cairn::obstacles {

/// A crop with less relief is flat: the sea, a lake, or a gap that was filled with one height.
inline constexpr double flat_relief_m = 0.5;

/// From the lowest cell to the highest, as a reader of the scene's tensor finds it.
double relief_m(const Grid<float>& encoded_heights);

/// Where the scenes of one size may be cropped: on ground with heights, in their own split, and with enough relief.
class Crops {
 public:
  struct Drawn {
    Cell origin;
    /// The crops that were rejected first.
    std::size_t no_data = 0;
    std::size_t too_flat = 0;
  };

  /// Throws `bad_setting` if some split has no such crop, so that no draw is hopeless. The terrain must fit the size
  /// and the splits, and outlive the result.
  static Job<Crops> survey(const Terrain& terrain, int side, Splits splits, double min_relief_m);

  /// Each crop of the split is as likely as any other.
  [[nodiscard]] Job<Drawn> draw(std::size_t split, Random random) const;

  /// How many different crops each split has. Empty if nothing narrowed them, or the terrain is the built-in one.
  [[nodiscard]] const std::vector<std::size_t>& counts() const { return counts_; }

 private:
  Crops(const Terrain& terrain, int side, double min_relief_m)
      : terrain_(&terrain), side_(side), min_relief_m_(min_relief_m) {}

  [[nodiscard]] GridSize origins() const {
    return {terrain_->size().cols - side_ + 1, terrain_->size().rows - side_ + 1};
  }
  [[nodiscard]] bool is_in(std::size_t split, Cell origin) const { return !map_ || map_->holds(split, origin, side_); }
  [[nodiscard]] double relief_at(Cell origin) const;

  const Terrain* terrain_;
  int side_;
  double min_relief_m_;
  std::optional<SplitMap> map_;
  /// The lowest and the highest encoded height of the crop at each origin, if relief matters.
  Grid<float> lows_;
  Grid<float> highs_;
  std::vector<std::size_t> counts_;
};

}  // namespace cairn::obstacles
