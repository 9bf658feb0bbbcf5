#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <climits>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "cairn/base/grid.hpp"
#include "cairn/terrain/internal/losses.hpp"
#include "cairn/terrain/lidar/las_points.hpp"
#include "cairn/terrain/lidar/node_bins.hpp"

// Few points are kept. Each is folded into its cell's bin by integer sums, minima, maxima, bit unions or a draw by
// hash, so that any split of a survey, merged in any order, gives the same bins.
namespace cairn {

/// A point's place within its cell, in whole steps.
struct CellPoint {
  static constexpr int steps_per_cell = 256;
  /// 24 bits of these span every height on Earth and Mars.
  static constexpr double metres_per_z_step = 0.002;
  static constexpr double lowest_m = -12'000;
  static constexpr std::uint32_t no_z = 1U << 24U;

  std::uint32_t z = no_z;
  std::uint8_t x = 0;
  std::uint8_t y = 0;

  friend auto operator<=>(CellPoint, CellPoint) = default;
  static double height_m(double z_steps) { return lowest_m + z_steps * metres_per_z_step; }
};

/// A point in metres of height, and in cells from its cell's centre.
struct Sample {
  float x = 0;
  float y = 0;
  float z_m = std::numeric_limits<float>::quiet_NaN();

  [[nodiscard]] bool exists() const { return !std::isnan(z_m); }
  [[nodiscard]] Vec2 offset() const { return {x, y}; }
};

Sample to_sample(CellPoint point);

class GroundBin {
 public:
  void add(CellPoint point);
  void merge(const GroundBin& other);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] Sample centroid() const;
  /// The spread of heights left after taking away a slope, given in metres a cell.
  [[nodiscard]] double detrended_range_m(Vec2 rise_per_cell) const;

  /// Calls `visit(Sample)` on the lowest and the highest point of each quarter of the cell.
  template <class Visit>
  void for_each_extreme(Visit visit) const {
    for (std::uint32_t quarter = 0; quarter < 4; ++quarter) {
      if (lowest_[quarter] > highest_[quarter]) continue;
      for (const std::uint32_t packed : {lowest_[quarter], highest_[quarter]}) visit(unpack(quarter, packed));
    }
  }

 private:
  static Sample unpack(std::uint32_t quarter, std::uint32_t packed);

  std::uint64_t sum_z_ = 0;
  std::uint32_t sum_x_ = 0;
  std::uint32_t sum_y_ = 0;
  std::uint32_t count_ = 0;
  // The slope is not known until every point is in, so each quarter of the cell keeps its lowest and highest point:
  // 24 bits of height, then 4 each of x and y within the quarter.
  std::array<std::uint32_t, 4> lowest_{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
  std::array<std::uint32_t, 4> highest_{};
};

/// The points that are not ground. Their height above it is not known until every point is in, so the bin records
/// which voxels they occupy, in 4 by 4 columns that rise 3.2 m from the lowest of them.
class ObjectBin {
 public:
  enum Flag : std::uint8_t { water = 1, building = 2, see_through = 4 };

  void add(CellPoint point, std::uint8_t flags);
  void merge(const ObjectBin& other);

  [[nodiscard]] bool empty() const { return lowest_.z == CellPoint::no_z; }
  [[nodiscard]] bool has(Flag flag) const { return (flags_ & flag) != 0; }
  [[nodiscard]] Sample lowest() const { return to_sample(lowest_); }

  /// Calls `visit(Sample centre, bool or_higher)`. The top voxel of a column stands for everything above it too.
  template <class Visit>
  void for_each_voxel(Visit visit) const {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      for (std::uint32_t rest = columns_[column]; rest != 0; rest &= rest - 1) {
        const int level = std::countr_zero(rest);
        visit(voxel_centre(column, level), level == top_level);
      }
    }
  }

 private:
  static constexpr int columns_per_side = 4;
  static constexpr int top_level = 31;
  static constexpr std::uint32_t z_steps_per_level = 50;

  static std::uint32_t raised(std::uint32_t column, std::uint32_t levels);
  [[nodiscard]] std::uint32_t base_level() const { return lowest_.z / z_steps_per_level; }
  [[nodiscard]] Sample voxel_centre(std::size_t column, int level) const;
  void lower_to(CellPoint point);

  std::array<std::uint32_t, std::size_t{columns_per_side} * columns_per_side> columns_{};
  CellPoint lowest_;
  std::uint8_t flags_ = 0;
};

/// What a pulse hit. It went on through the last, and may have through the one before.
enum class ReturnKind : std::uint8_t { ground, solid, vegetation, see_through };

/// A fair sample of the points in one cell of a dense survey: those whose hashes are least.
class SampleBin {
 public:
  static constexpr std::size_t capacity = 16;

  /// `flags` are those of an `ObjectBin`.
  void add(CellPoint point, ReturnKind kind, std::uint8_t flags);
  void merge(const SampleBin& other);

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool has(ObjectBin::Flag flag) const { return (flags_ & flag) != 0; }
  /// Any one of the points.
  [[nodiscard]] Sample any() const { return empty() ? Sample{} : unpack(points_.front()); }

  /// Calls `visit(Sample, ReturnKind)`.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const std::uint32_t packed : std::span(points_).first(size_))
      visit(unpack(packed), static_cast<ReturnKind>(packed & 3U));
  }

 private:
  static Sample unpack(std::uint32_t packed) {
    const auto from_centre = [](std::uint32_t eighths) { return (static_cast<float>(eighths & 7U) - 3.5F) / 8; };
    return {from_centre(packed >> 5U), from_centre(packed >> 2U),
            static_cast<float>(CellPoint::height_m(packed >> 8U))};
  }
  void insert(std::uint32_t packed);

  /// In order of their hashes: 24 bits of height, 3 each of x and y, and 2 of kind.
  std::array<std::uint32_t, capacity> points_{};
  std::uint8_t size_ = 0;
  std::uint8_t flags_ = 0;
};

/// Bins for an unbounded lattice, allocated in blocks as points touch them.
template <class Bin>
struct Blocks {
  static constexpr int side = 16;
  /// The bins lie apart from the map's nodes, so that a lookup touches little memory.
  struct Block {
    std::vector<Bin> bins = std::vector<Bin>(std::size_t{side} * side);
  };

  /// By the block's first cell.
  std::map<Cell, Block> blocks;

  static Cell corner_of(Cell cell) { return {cell.col & -side, cell.row & -side}; }
  static constexpr GridSize block_size() { return {side, side}; }
};

/// How points become cells. The lattice is anchored at the CRS's origin, so every file of a survey shares it.
struct Binning {
  /// A bin's size in the CRS's units, and on the ground.
  Vec2 cell_size;
  double cell_m = 1;
  double metres_per_height_unit = 1;
  Box crop = Box::everywhere();
  std::bitset<256> dropped_classes;
  /// Of the points, how many are kept to show.
  double cloud_share = 0;
  NodeBinning nodes;
  /// Along each side of one of the site's cells.
  int bins_per_cell = 1;
  /// Whether the bins keep samples of their points, and not sums.
  bool is_dense = false;
  /// As in `LasHeader`.
  bool has_extended_classes = true;

  /// For point formats 0 to 5.
  void use_legacy_classes() {
    has_extended_classes = false;
    dropped_classes.set(las_class::road);
  }
};

struct PointTotals {
  std::uint64_t points = 0;
  std::uint64_t ground = 0;
  std::uint64_t dropped = 0;
  /// In the CRS.
  Box bounds;
  Interval ground_height_m;
  /// Of the points that are neither ground nor withheld.
  std::bitset<256> other_classes;

  void merge(const PointTotals& other);
};

/// Some or all of a survey, binned.
struct PointBins {
  PointTotals totals;
  Blocks<GroundBin> ground;
  Blocks<ObjectBin> objects;
  /// In no order.
  std::vector<LasPoint> cloud;
  NodeBins nodes;
  /// Of bridges.
  Blocks<GroundBin> decks;
  /// A dense survey fills these in place of `ground`, `decks` and `objects`.
  Blocks<SampleBin> ground_samples;
  Blocks<SampleBin> deck_samples;
  Blocks<SampleBin> object_samples;
  Losses losses;

  void add(std::span<const LasPoint> points, const Binning& binning);
  void merge(PointBins other, const Binning& binning);

  /// To carry bins between workers that run the same build. It is not a format for storing.
  [[nodiscard]] std::string to_bytes() const;
  static PointBins from_bytes(std::string_view bytes);

 private:
  /// Calls `visit` on a pointer to each member that is made of blocks.
  template <class Visit>
  static void for_each_layer(Visit visit) {
    visit(&PointBins::ground);
    visit(&PointBins::decks);
    visit(&PointBins::objects);
    visit(&PointBins::ground_samples);
    visit(&PointBins::deck_samples);
    visit(&PointBins::object_samples);
  }
};

}  // namespace cairn
