#pragma once

#include <string_view>

#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/lidar/bins.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// How far from a point the ground counts as known, in a survey with `spacing_m` between its ground points.
double ground_reach_cells(double spacing_m, double cell_m);

/// A layer of bins, addressed by the cells of a site. The blocks must outlive it.
template <class Bin>
class BinGrid {
 public:
  /// `first` is the lattice cell that is the site's cell (0, 0).
  BinGrid(const Blocks<Bin>& bins, Cell first, GridSize size)
      : size_(size),
        inset_(first - Blocks<Bin>::corner_of(first)),
        blocks_({size.cols / side + 2, size.rows / side + 2}) {
    for (const auto& [corner, block] : bins.blocks) {
      const Cell from_first = corner - first + inset_;
      const Cell place{from_first.col / side, from_first.row / side};
      if (blocks_.contains(place)) blocks_[place] = block.bins.data();
    }
  }

  /// An empty bin where there is none.
  const Bin& operator[](Cell cell) const {
    static constexpr Bin none;
    if (!size_.contains(cell)) return none;
    const Cell at = cell + inset_;
    const Bin* const block = blocks_[{at.col / side, at.row / side}];
    return block == nullptr ? none : block[Blocks<Bin>::block_size().index_of({at.col % side, at.row % side})];
  }

 private:
  static constexpr int side = Blocks<Bin>::side;

  GridSize size_;
  Cell inset_;
  Grid<const Bin*> blocks_;
};

/// A site that is being built from a survey, with one cell for each bin.
struct SiteDraft {
  static constexpr std::string_view stage = "Building the ground";

  SiteDraft(const PointTotals& totals, const Binning& binning, const Placement& placement);

  [[nodiscard]] bool has_ground_class() const { return totals.ground > 0; }
  /// In cells, between this many points spread over the survey.
  [[nodiscard]] double spacing_of(std::uint64_t count) const {
    return std::sqrt(surveyed_cells / static_cast<double>(count));
  }
  [[nodiscard]] double above_ground_m(Cell cell, const Sample& point) const {
    return point.z_m - height_at(site.height_m, centre_of(cell) + point.offset());
  }

  template <class Bin, class Work>
  Job<> for_each_bin(const Blocks<Bin>& bins, Work work) const {
    constexpr std::size_t blocks_per_pause = 8;
    std::size_t done = 0;
    for (const auto& [corner, block] : bins.blocks) {
      visit_block(corner - first, block.bins, work);
      if (++done % blocks_per_pause != 0) continue;
      co_yield Progress{stage, static_cast<double>(done) / static_cast<double>(bins.blocks.size())};
    }
  }

  /// The first step: finds where there are points, water and buildings. A bridge's deck replaces the ground below it.
  template <class Ground, class Objects>
  Job<> take_stock(Blocks<Ground>& ground, const Blocks<Ground>& decks, const Blocks<Objects>& objects) {
    for (const auto& [corner, block] : decks.blocks) {
      std::vector<Ground>& below = ground.blocks[corner].bins;
      for (std::size_t index = 0; index < below.size(); ++index) {
        if (!block.bins[index].empty()) below[index] = block.bins[index];
      }
    }
    co_await for_each_bin(ground, [&](Cell cell, const Ground& bin) {
      if (!bin.empty()) is_seen[cell] = 1;
    });
    const BinGrid<Ground> ground_at(ground, first, size);
    const BinGrid<Ground> deck_at(decks, first, size);
    // A cell at the deck's edge is partly over the water, so only those within the edge are dry.
    const auto is_bridged = [&](Cell cell) {
      const auto is_firm = [&](Cell step) { return !ground_at[cell + step].empty(); };
      return !deck_at[cell].empty() &&
             std::ranges::all_of(std::to_array<Cell>({{1, 0}, {0, 1}, {-1, 0}, {0, -1}}), is_firm);
    };
    co_await for_each_bin(objects, [&](Cell cell, const Objects& bin) {
      if (!bin.empty()) is_seen[cell] = 1;
      if (bin.has(ObjectBin::water) && !is_bridged(cell)) site.cover[cell] = Cover::water;
      if (bin.has(ObjectBin::building)) site.cover[cell] = Cover::structure;
    });
    measure_coverage();
  }

  /// Picks the ground from each cell's lowest returns, and warns that it is a guess.
  Job<Grid<Sample>> estimate_ground(Grid<Sample> lowest);
  /// Sets the heights, and the facts about the points. Throws `no_ground` if there is none.
  Job<> lay_ground(const Grid<Sample>& ground);
  /// Sparse points miss cells of a roof or a lake. A cell that no point hit is covered if one near it is.
  Job<> spread_cover();

  PointTotals totals;
  double cell_m;
  /// The lattice cell that is the site's cell (0, 0).
  Cell first;
  GridSize size;
  Site site;
  /// 1 where any point fell.
  Grid<std::uint8_t> is_seen;
  double surveyed_cells = 0;
  /// Between the cells that are seen.
  double seen_spacing_cells = 1;

 private:
  /// Kept out of the coroutine, whose variables live in memory.
  template <class Bin, class Work>
  [[gnu::noinline]] void visit_block(Cell corner, const std::vector<Bin>& bins, Work& work) const {
    for (std::size_t index = 0; index < bins.size(); ++index) {
      const Cell cell = corner + Blocks<Bin>::block_size().cell_of(index);
      if (size.contains(cell)) work(cell, bins[index]);
    }
  }

  void measure_coverage();
};

}  // namespace cairn
