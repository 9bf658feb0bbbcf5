#include "cairn/terrain/lidar/ground.hpp"

#include <algorithm>
#include <bit>

#include "cairn/base/error.hpp"
#include "cairn/base/groups.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/lidar/dense_ground.hpp"
#include "cairn/terrain/lidar/sparse_ground.hpp"
#include "cairn/terrain/step.hpp"

namespace cairn {
namespace {

/// Joins squares of `group` cells a side. Each takes their mean height and the worst of what they hold.
Job<Site> coarsened(Site fine, int group) {
  const GridSize size{fine.size().cols / group, fine.size().rows / group};
  const Lattice& lattice = fine.frame.lattice();
  Site site{
      .frame = {fine.frame.georeference(), {lattice.origin, lattice.col_step * group, lattice.row_step * group}, size},
      .height_m = Grid<float>(size),
      .roughness_m = Grid<float>(size),
      .cover = Grid<Cover>(size),
      .clutter = std::move(fine.clutter),
      .facts = std::move(fine.facts)};
  const StepGauge gauge(fine.frame.cell_m());
  const GridSize square{group, group};
  co_await for_each_cell(SiteDraft::stage, size, [&](Cell cell) {
    double sum_m = 0;
    for (std::size_t index = 0; index < square.cell_count(); ++index) {
      const Cell part = cell * group + square.cell_of(index);
      sum_m += fine.height_m[part];
      site.roughness_m[cell] = std::max(
          {site.roughness_m[cell], fine.roughness_m[part], static_cast<float>(gauge.step_m(fine.height_m, part))});
      site.cover[cell] = std::max(site.cover[cell], fine.cover[part]);
    }
    site.height_m[cell] = std::isnan(sum_m) ? unknown_height : static_cast<float>(sum_m / (group * group));
  });
  for (Clutter& entry : site.clutter) {
    const Cell part = fine.size().cell_of(entry.cell_index);
    entry.cell_index = static_cast<std::uint32_t>(size.index_of({part.col / group, part.row / group}));
  }
  std::ranges::stable_sort(site.clutter, {}, &Clutter::cell_index);
  co_return site;
}

/// So that it does not depend on the order in which parts were merged. Grouping by place does most of the work.
void sort_cloud(std::vector<CloudPoint>& cloud, GridSize size) {
  const int halvings = std::bit_width(size.cell_count() / (cloud.size() + 1));
  const Groups<CloudPoint> by_place((size.cell_count() >> halvings) + 1, [&](auto add) {
    for (const CloudPoint& point : cloud) {
      const Cell cell{std::clamp(static_cast<int>(point.x), 0, size.cols - 1),
                      std::clamp(static_cast<int>(point.y), 0, size.rows - 1)};
      add(size.index_of(cell) >> halvings, point);
    }
  });
  cloud.clear();
  for (std::size_t place = 0; place < by_place.group_count(); ++place) {
    for (const CloudPoint& point : by_place[place]) cloud.push_back(point);
    if (by_place[place].size() > 1) std::sort(cloud.end() - std::ssize(by_place[place]), cloud.end());
  }
}

}  // namespace

Job<Site> build_site(PointBins bins, Binning binning, Placement placement) {
  if (bins.totals.bounds.empty()) {
    throw Error(ErrorCode::no_ground,
                "No points are left: {} lie within the bounds, and {} of those are noise, withheld or ignored.",
                with_thousands(bins.totals.points), with_thousands(bins.totals.dropped));
  }
  std::optional<Nodes> nodes;
  if (binning.nodes.thinning.points_per_cell > 0) nodes = co_await bins.nodes.finish(binning.nodes, placement.shift);
  std::vector<LasPoint> shown = std::move(bins.cloud);

  SiteDraft draft(bins.totals, binning, placement);
  co_await (binning.is_dense ? build_dense_ground : build_sparse_ground)(std::move(bins), draft);
  co_await draft.spread_cover();
  Site site = std::move(draft.site);
  if (binning.bins_per_cell > 1) site = co_await coarsened(std::move(site), binning.bins_per_cell);

  site.nodes = std::move(nodes);
  site.cloud.reserve(shown.size());
  for (const LasPoint& point : std::exchange(shown, {})) {
    const Vec2 at = site.frame.lattice().to_grid(point.xy + placement.shift);
    site.cloud.push_back({static_cast<float>(at.x), static_cast<float>(at.y),
                          static_cast<float>(point.z * binning.metres_per_height_unit), point.classification});
  }
  sort_cloud(site.cloud, site.size());
  co_return site;
}

}  // namespace cairn
