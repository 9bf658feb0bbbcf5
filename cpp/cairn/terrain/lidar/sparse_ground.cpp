#include "cairn/terrain/lidar/sparse_ground.hpp"

#include <algorithm>

#include "cairn/base/quantile.hpp"
#include "cairn/terrain/lidar/barriers.hpp"
#include "cairn/terrain/lidar/density.hpp"
#include "cairn/terrain/lidar/gap.hpp"

namespace cairn {
namespace {

/// The mean range of `count` draws of unit Gaussian noise.
double expected_range(std::uint32_t count) {
  static constexpr auto ranges = std::to_array({0.0, 0.0, 1.13, 1.69, 2.06, 2.33, 2.53, 2.70, 2.85});
  // Beyond the table, each doubling adds about two thirds.
  return count < ranges.size() ? ranges.at(count) : expected_range(count / 2) + 0.65;
}

class SparseGround {
 public:
  SparseGround(PointBins bins, SiteDraft& draft) : bins_(std::move(bins)), draft_(draft), site_(draft.site) {}

  Job<> build() {
    co_await draft_.take_stock(bins_.ground, bins_.decks, bins_.objects);
    if (draft_.has_ground_class()) {
      ground_ = Grid<Sample>(draft_.size);
      co_await draft_.for_each_bin(bins_.ground,
                                   [&](Cell cell, const GroundBin& bin) { ground_[cell] = bin.centroid(); });
      site_.facts.height_m = draft_.totals.ground_height_m;
    } else {
      co_await estimate_ground();
    }
    co_await draft_.lay_ground(ground_);
    if (draft_.cell_m > widest_fine_cell_m) co_return;

    warn_if_dense();
    co_await measure_roughness();
    co_await find_clutter();
    // Where ground points are sparser than this, one return from a tree would wall off metres of ground.
    if (draft_.has_ground_class() && site_.facts.points.value().ground_spacing_m <= widest_fine_cell_m) {
      co_await find_unclassed_solids();
    }
    co_await close_barriers(bins_, ground_, draft_);
  }

 private:
  void warn_if_dense() {
    const double spacing_m = draft_.cell_m * draft_.spacing_of(draft_.totals.points - draft_.totals.dropped);
    if (spacing_m * spacing_m * least_very_dense_per_m2 > 1) return;
    site_.facts.warnings.emplace_back(
        "The points are dense, but their bounds are too wide for fine cells, so noise may block smooth ground. Load a "
        "smaller area.");
  }

  Job<> estimate_ground() {
    Grid<Sample> lowest(draft_.size);
    co_await draft_.for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (!bin.empty()) lowest[cell] = bin.lowest();
    });
    ground_ = co_await draft_.estimate_ground(std::move(lowest));
    co_await draft_.for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (ground_[cell].exists()) {
        site_.facts.height_m.include(ground_[cell].z_m);
      } else if (!bin.empty() && !bin.has(ObjectBin::see_through) && site_.cover[cell] == Cover::open) {
        // With no classes, the top of a boulder or a roof would otherwise pass for canopy.
        site_.cover[cell] = Cover::structure;
      }
    });
  }

  Job<> measure_roughness() {
    site_.roughness_m = Grid<float>(draft_.size);
    std::vector<float> noises_m;
    std::vector<float> reaches_m;
    const std::size_t stride = draft_.size.cell_count() / 100'000 + 1;
    std::size_t measured = 0;
    co_await draft_.for_each_bin(bins_.ground, [&](Cell cell, const GroundBin& bin) {
      if (bin.count() < 2) return;
      const double range_m = bin.detrended_range_m(rise_per_cell(site_.height_m, cell));
      site_.roughness_m[cell] = static_cast<float>(range_m);
      if (measured++ % stride != 0) return;
      const double expected = expected_range(bin.count());
      noises_m.push_back(static_cast<float>(range_m / expected));
      // Noise alone passes its mean range by two deviations in about one cell in a hundred.
      reaches_m.push_back(static_cast<float>(range_m / expected * (expected + 2)));
    });
    // With less than a point a cell, those that hold two are mostly on cliffs.
    if (noises_m.size() < 30 || draft_.spacing_of(draft_.totals.ground) > 1) co_return;
    site_.facts.points.value().noise_m = median_of(noises_m);
    site_.facts.points.value().smallest_step_m = median_of(reaches_m);
  }

  Job<> find_clutter() {
    return draft_.for_each_bin(bins_.objects, [this](Cell cell, const ObjectBin& bin) {
      Interval near_ground_m;
      bin.for_each_voxel([&](const Sample& voxel, bool or_higher) {
        const double height_m = draft_.above_ground_m(cell, voxel);
        if (height_m < 0.3 && !or_higher) near_ground_m.include(height_m);
        if (!(height_m <= Clutter::highest_m) || (height_m < 0.1 && !or_higher)) return;
        site_.clutter.push_back({static_cast<std::uint32_t>(draft_.size.index_of(cell)),
                                 static_cast<std::int16_t>(std::lround(100 * std::max(height_m, 0.0))), or_higher});
      });
      if (draft_.has_ground_class() || near_ground_m.empty()) return;
      // Without classes the voxels stand in for ground points, less what a voxel's own size accounts for. The ground
      // cuts through the middle of a ledge, so points below it show half of one.
      const Vec2 rise = rise_per_cell(site_.height_m, cell);
      const double range_m = std::max(near_ground_m.size(), -2 * near_ground_m.low);
      site_.roughness_m[cell] =
          static_cast<float>(std::max(0.0, range_m - 0.1 - (std::abs(rise.x) + std::abs(rise.y)) / 4));
    });
  }

  /// Many surveys class only the ground. A wall or a ditch then shows as returns that stopped every pulse, where ground
  /// is missing; the ground would be interpolated straight through it, and a wall's top pass for canopy.
  Job<> find_unclassed_solids() {
    // A gap with room for seven ground points is empty by chance once in a thousand times.
    const double spacing_cells = draft_.spacing_of(draft_.totals.ground);
    const double least_gap_cells = 7 * spacing_cells * spacing_cells;
    return draft_.for_each_bin(bins_.objects, [this, least_gap_cells](Cell cell, const ObjectBin& bin) {
      if (site_.cover[cell] != Cover::open || !could_be_solid(bin, cell, draft_)) return;
      const auto lacks_ground = [&](Cell part) { return ground_.contains(part) && !ground_[part].exists(); };
      const std::optional<Rectangle> gap = gap_around(cell, least_gap_cells, lacks_ground);
      if (!gap) return;
      // Cells of the gap that no pulse hit are part of the same thing.
      std::ignore = gap->all_cells([&](Cell part) {
        if (part == cell || draft_.is_seen[part] == 0) site_.cover[part] = Cover::structure;
        return true;
      });
    });
  }

  PointBins bins_;
  SiteDraft& draft_;
  Site& site_;
  Grid<Sample> ground_;
};

}  // namespace

Job<> build_sparse_ground(PointBins bins, SiteDraft& draft) {
  SparseGround builder(std::move(bins), draft);
  co_await builder.build();
}

}  // namespace cairn
