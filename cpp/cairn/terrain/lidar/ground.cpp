#include "cairn/terrain/lidar/ground.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/lidar/gap.hpp"
#include "cairn/terrain/lidar/ground_filter.hpp"
#include "cairn/terrain/lidar/interpolate.hpp"

namespace cairn {
namespace {

constexpr std::string_view stage = "Building the ground";

/// Ground is known this near a point, or within 1.5 point spacings if that is more, but never beyond the second limit.
constexpr double least_reach_m = 1.5;
constexpr double greatest_reach_m = 10;

class SiteBuilder {
 public:
  SiteBuilder(PointBins bins, const Binning& binning, const Placement& placement)
      : bins_(std::move(bins)),
        cell_m_(binning.cell_m),
        first_(cell_at(bins_.totals.bounds.low() / binning.cell_size)),
        size_(size_through(cell_at(bins_.totals.bounds.high() / binning.cell_size))),
        site_{.frame = placement.frame(
                  {as_vector(first_) * binning.cell_size, {binning.cell_size.x, 0}, {0, binning.cell_size.y}}, size_),
              .cover = Grid<Cover>(size_),
              .facts = placement.facts},
        is_seen_(size_) {}

  Job<Site> build() {
    const PointTotals& totals = bins_.totals;
    Grid<Sample> ground(size_);
    co_await for_each_bin(bins_.ground, [&](Cell cell, const GroundBin& bin) {
      ground[cell] = bin.centroid();
      if (bin.count() > 0) is_seen_[cell] = 1;
    });
    co_await for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (!bin.empty()) is_seen_[cell] = 1;
      if (bin.has(ObjectBin::water)) site_.cover[cell] = Cover::water;
      if (bin.has(ObjectBin::building)) site_.cover[cell] = Cover::structure;
    });
    const double surveyed_cells = count_surveyed_cells();
    const auto seen_cells = static_cast<double>(std::ranges::count(is_seen_.values(), 1));
    const double seen_spacing_cells = std::sqrt(surveyed_cells / seen_cells);

    PointFacts points{.total = totals.points, .ground = totals.ground, .dropped = totals.dropped};
    site_.facts.bounds = totals.bounds;
    site_.facts.height_m = totals.ground_height_m;
    if (totals.ground == 0) {
      ground = co_await estimate_ground(seen_spacing_cells);
      points.ground = static_cast<std::uint64_t>(std::ranges::count_if(ground.values(), &Sample::exists));
    }
    if (points.ground == 0) {
      throw Error(ErrorCode::no_ground, "The points are too few or too scattered to show any ground.");
    }
    points.ground_spacing_m = cell_m_ * std::sqrt(surveyed_cells / static_cast<double>(points.ground));
    site_.facts.points = points;

    const double reach_m = std::clamp(1.5 * points.ground_spacing_m, least_reach_m, greatest_reach_m);
    site_.height_m = co_await interpolate(ground, std::max(reach_m / cell_m_, 1.5));
    if (cell_m_ <= widest_fine_cell_m) {
      co_await measure_detail();
      // Where ground points are sparser than this, one return from a tree would wall off metres of ground.
      const bool is_dense = totals.ground > 0 && points.ground_spacing_m <= widest_fine_cell_m;
      if (is_dense) co_await find_unclassed_solids(ground, points.ground_spacing_m / cell_m_);
    }
    co_await spread_cover(seen_spacing_cells);
    if (totals.ground > 0 && site_.known_share() < 0.2 * surveyed_cells / static_cast<double>(size_.cell_count())) {
      site_.facts.warnings.emplace_back(
          "The points classed as ground cover little of the survey. To have the ground estimated instead, ignore their "
          "classes (--ignore-classes 2,8,11).");
    }
    co_return std::move(site_);
  }

 private:
  [[nodiscard]] GridSize size_through(Cell last) const {
    return {last.col - first_.col + 1, last.row - first_.row + 1};
  }

  template <class Bin, class Work>
  Job<> for_each_bin(const Blocks<Bin>& bins, Work work) const {
    double done = 0;
    for (const auto& [corner, block] : bins.blocks) {
      for (std::size_t index = 0; index < block.size(); ++index) {
        const Cell cell = corner - first_ + Blocks<Bin>::block_size().cell_of(index);
        if (size_.contains(cell)) work(cell, block[index]);
      }
      co_yield Progress{stage, ++done / static_cast<double>(bins.blocks.size())};
    }
  }

  /// The cells of every 10 m patch that holds a point, so that lakes and a ragged outline do not dilute the density.
  [[nodiscard]] double count_surveyed_cells() const {
    const int side = std::max(1, static_cast<int>(std::lround(10 / cell_m_)));
    Grid<std::uint8_t> patches({size_.cols / side + 1, size_.rows / side + 1});
    double count = 0;
    for (int row = 0; row < size_.rows; ++row) {
      for (int col = 0; col < size_.cols; ++col) {
        const Cell patch{col / side, row / side};
        if (is_seen_[{col, row}] == 0 || std::exchange(patches[patch], 1) != 0) continue;
        count += std::min(side, size_.cols - patch.col * side) * std::min(side, size_.rows - patch.row * side);
      }
    }
    return count;
  }

  Job<Grid<Sample>> estimate_ground(double spacing_cells) {
    Grid<Sample> lowest(size_);
    co_await for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (!bin.empty()) lowest[cell] = bin.lowest();
    });
    Grid<Sample> ground = co_await filter_ground(std::move(lowest), cell_m_, spacing_cells);
    co_await for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      if (ground[cell].exists()) {
        site_.facts.height_m.include(ground[cell].z_m);
      } else if (!bin.empty() && !bin.has(ObjectBin::see_through) && site_.cover[cell] == Cover::open) {
        // With no classes, the top of a boulder or a roof would otherwise pass for canopy.
        site_.cover[cell] = Cover::structure;
      }
    });
    site_.facts.warnings.emplace_back(
        "No points are classed as ground, so the ground was estimated with a filter (SMRF). It can take a low rock for "
        "ground, or a sharp ridge for an object.");
    co_return ground;
  }

  /// Sparse points miss cells of a roof or a lake. A cell that no point hit is covered if one near it is.
  Job<> spread_cover(double spacing_cells) {
    const int reach = static_cast<int>(std::lround(spacing_cells));
    return for_each_cell(stage, size_, [this, reach](Cell cell) {
      if (is_seen_[cell] == 0 || site_.cover[cell] == Cover::open) return;
      size_.for_each_near(cell, {reach, reach}, [&](Cell near) {
        if (is_seen_[near] == 0 && norm(as_vector(near - cell)) <= reach) site_.cover[near] = site_.cover[cell];
      });
    });
  }

  Job<> measure_detail() {
    site_.roughness_m = Grid<float>(size_);
    co_await for_each_bin(bins_.ground, [&](Cell cell, const GroundBin& bin) {
      if (bin.count() > 1) {
        site_.roughness_m[cell] = static_cast<float>(bin.detrended_range_m(rise_per_cell(site_.height_m, cell)));
      }
    });
    co_await for_each_bin(bins_.objects, [&](Cell cell, const ObjectBin& bin) {
      Interval near_ground_m;
      bin.for_each_voxel([&](const Sample& voxel, bool or_higher) {
        const double height_m = above_ground_m(cell, voxel);
        if (height_m < 0.3 && !or_higher) near_ground_m.include(height_m);
        if (!(height_m <= Clutter::highest_m) || (height_m < 0.1 && !or_higher)) return;
        site_.clutter.push_back({static_cast<std::uint32_t>(size_.index_of(cell)),
                                 static_cast<std::int16_t>(std::lround(100 * std::max(height_m, 0.0))), or_higher});
      });
      if (bins_.totals.ground > 0 || near_ground_m.empty()) return;
      // Without classes the voxels stand in for ground points, less what a voxel's own size accounts for. The ground
      // cuts through the middle of a ledge, so points below it show half of one.
      const Vec2 rise = rise_per_cell(site_.height_m, cell);
      const double range_m = std::max(near_ground_m.size(), -2 * near_ground_m.low);
      site_.roughness_m[cell] =
          static_cast<float>(std::max(0.0, range_m - 0.1 - (std::abs(rise.x) + std::abs(rise.y)) / 4));
    });
  }

  [[nodiscard]] double above_ground_m(Cell cell, const Sample& point) const {
    return point.z_m - height_at(site_.height_m, centre_of(cell) + point.offset());
  }

  /// Many surveys class only the ground. A wall or a ditch then shows as returns that stopped every pulse, where ground
  /// is missing; the ground would be interpolated straight through it, and a wall's top pass for canopy.
  Job<> find_unclassed_solids(const Grid<Sample>& ground, double ground_spacing_cells) {
    // A gap with room for seven ground points is empty by chance once in a thousand times.
    const double least_gap_cells = 7 * ground_spacing_cells * ground_spacing_cells;
    return for_each_bin(bins_.objects, [this, &ground, least_gap_cells](Cell cell, const ObjectBin& bin) {
      if (bin.empty() || bin.has(ObjectBin::see_through) || site_.cover[cell] != Cover::open) return;
      const double height_m = above_ground_m(cell, bin.lowest());
      const auto gap = height_m > 1.2 || height_m < -0.3 ? gap_around(ground, cell, least_gap_cells) : std::nullopt;
      if (!gap) return;
      // Cells of the gap that no pulse hit are part of the same thing.
      std::ignore = gap->all_cells([&](Cell part) {
        if (part == cell || is_seen_[part] == 0) site_.cover[part] = Cover::structure;
        return true;
      });
    });
  }

  PointBins bins_;
  double cell_m_;
  /// The lattice cell that is the site's cell (0, 0).
  Cell first_;
  GridSize size_;
  Site site_;
  /// 1 where any point fell.
  Grid<std::uint8_t> is_seen_;
};

}  // namespace

Job<Site> build_site(PointBins bins, Binning binning, Placement placement) {
  if (bins.totals.bounds.empty()) {
    throw Error(ErrorCode::no_ground,
                "No points are left: {} lie within the bounds, and {} of those are noise, withheld or ignored.",
                with_thousands(bins.totals.points), with_thousands(bins.totals.dropped));
  }
  std::optional<Nodes> nodes;
  if (binning.nodes.thinning.points_per_cell > 0) nodes = co_await bins.nodes.finish(binning.nodes, placement.shift);
  const std::vector<LasPoint> shown = std::move(bins.cloud);
  SiteBuilder builder(std::move(bins), binning, placement);
  Site site = co_await builder.build();
  site.nodes = std::move(nodes);
  site.cloud.reserve(shown.size());
  for (const LasPoint& point : shown) {
    const Vec2 at = site.frame.lattice().to_grid(point.xy + placement.shift);
    site.cloud.push_back({static_cast<float>(at.x), static_cast<float>(at.y),
                          static_cast<float>(point.z * binning.metres_per_height_unit), point.classification});
  }
  std::ranges::sort(site.cloud);
  site.facts.bounds = site.facts.bounds.moved_by(placement.shift);
  co_return site;
}

}  // namespace cairn
