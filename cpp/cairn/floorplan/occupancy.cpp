#include "cairn/floorplan/occupancy.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/regions.hpp"

namespace cairn::floorplan {
namespace {

constexpr int border_cells = 25;
constexpr double most_cells = 64e6;

/// The map's pixels, and the way from the world to them.
class Canvas {
 public:
  explicit Canvas(const Layout& layout) {
    for (const Floor& floor : layout.floors) bounds_m_.include(box_around(floor.outline_m));
    const Vec2 cells = bounds_m_.size() / map_cell_m + Vec2{2 * border_cells, 2 * border_cells};
    if (cells.x * cells.y > most_cells) {
      throw layout.place.error(ErrorCode::too_large, "{} spans {} by {}. A map may have at most {} cells of {} m.",
                               layout.name, describe_distance(bounds_m_.x.size()),
                               describe_distance(bounds_m_.y.size()), with_thousands(most_cells), map_cell_m);
    }
    const Cell inner = cell_at(bounds_m_.size() / map_cell_m);
    size_ = {inner.col + 2 * border_cells, inner.row + 2 * border_cells};
  }

  [[nodiscard]] GridSize size() const { return size_; }
  [[nodiscard]] Vec2 origin_m() const { return bounds_m_.low() - Vec2{border_cells, border_cells} * map_cell_m; }

  /// Corners snap to pixels, and the pixels of the boundary are painted too.
  template <class T>
  void paint(Grid<T>& grid, Polygon outline, T value) const {
    for (Vec2& corner : outline) {
      const Vec2 pixel = (corner - bounds_m_.low()) / map_cell_m + Vec2{border_cells, border_cells};
      corner = {std::floor(pixel.x), size_.rows - 1 - std::floor(pixel.y)};
    }
    const Interval rows = box_around(outline).y.within({0, size_.rows - 1.0});
    if (rows.empty()) return;
    for (int row = static_cast<int>(rows.low); row <= rows.high; ++row) {
      for (const Interval span : spans_in_row(outline, row)) {
        const Interval cols = Interval{std::round(span.low), std::round(span.high)}.within({0, size_.cols - 1.0});
        if (cols.empty()) continue;
        std::fill_n(&grid[{static_cast<int>(cols.low), row}], static_cast<int>(cols.size()) + 1, value);
      }
    }
  }

 private:
  static std::vector<Interval> spans_in_row(const Polygon& outline, double row) {
    std::vector<Interval> spans;
    std::vector<double> crossings;
    for_each_edge_of(outline, [&](Vec2 from, Vec2 to) {
      if (from.y > to.y) std::swap(from, to);
      if (row < from.y || row > to.y) return;
      if (from.y == to.y) {
        spans.push_back({std::min(from.x, to.x), std::max(from.x, to.x)});
        return;
      }
      const double col = from.x + (to.x - from.x) * (row - from.y) / (to.y - from.y);
      if (row < to.y) crossings.push_back(col);
      // The edge itself, without gaps where it is shallow: a wall thinner than a pixel must still be closed.
      const double reach = std::max(std::abs(to.x - from.x) / (to.y - from.y) - 1, 0.0) / 2;
      spans.push_back(Interval{col - reach, col + reach}.within({std::min(from.x, to.x), std::max(from.x, to.x)}));
    });
    std::ranges::sort(crossings);
    for (std::size_t index = 1; index < crossings.size(); index += 2) {
      spans.push_back({crossings[index - 1], crossings[index]});
    }
    return spans;
  }

  Box bounds_m_;
  GridSize size_;
};

/// The stretches of wall where a gap is open at the laser's height.
std::vector<Interval> open_stretches_m(const Gap& gap) {
  const Interval heights_m = box_around(gap.profile_m).y;
  if (!gap.is_entryway || !heights_m.contains(laser_height_m)) return {};
  std::vector<double> crossings_m;
  const bool is_at_top = heights_m.high == laser_height_m;
  const auto is_above = [&](Vec2 point) { return is_at_top ? point.y >= laser_height_m : point.y > laser_height_m; };
  for_each_edge_of(gap.profile_m, [&](Vec2 from, Vec2 to) {
    if (is_above(from) == is_above(to)) return;
    crossings_m.push_back(from.x + (to.x - from.x) * (laser_height_m - from.y) / (to.y - from.y));
  });
  std::ranges::sort(crossings_m);
  std::vector<Interval> stretches;
  for (std::size_t index = 1; index < crossings_m.size(); index += 2) {
    stretches.push_back({crossings_m[index - 1], crossings_m[index]});
  }
  return stretches;
}

/// For each floor, the region that holds most of its free cells, or 0 if it has none.
std::vector<std::uint32_t> main_regions(const Layout& layout) {
  const Grid<std::uint8_t> shades = occupancy_of(layout).shades;
  const auto regions = regions_of(shades.size(), [&](Cell cell) { return shades[cell] == free_shade; });

  // Where rooms nest, a cell belongs to the smallest.
  std::vector<std::uint32_t> order(layout.floors.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::uint32_t floor) { return std::abs(signed_area(layout.floors[floor].outline_m)); });
  Grid<std::uint32_t> owners(shades.size());
  const Canvas canvas(layout);
  for (const std::uint32_t floor : order) canvas.paint(owners, layout.floors[floor].outline_m, floor + 1);

  std::vector<std::map<std::uint32_t, int>> tallies(layout.floors.size());
  for (std::size_t index = 0; const std::uint32_t owner : owners.values()) {
    const std::uint32_t region = regions.values()[index++];
    if (owner != 0 && region != 0) ++tallies[owner - 1][region];
  }
  std::vector<std::uint32_t> result;
  for (const auto& tally : tallies) {
    const auto most = std::ranges::max_element(tally, {}, [](const auto& entry) { return entry.second; });
    result.push_back(tally.empty() ? 0 : most->first);
  }
  return result;
}

}  // namespace

Occupancy occupancy_of(const Layout& layout) {
  const Canvas canvas(layout);
  Grid<std::uint8_t> shades(canvas.size(), unknown_shade);
  for (const Floor& floor : layout.floors) canvas.paint<std::uint8_t>(shades, floor.outline_m, free_shade);
  for (const Prism& prism : layout.prisms) {
    if (prism.height_m >= laser_height_m) canvas.paint<std::uint8_t>(shades, prism.footprint_m, occupied_shade);
  }
  for (const Gap& gap : layout.gaps) {
    for (const Interval stretch_m : open_stretches_m(gap)) {
      const Box threshold{stretch_m, {-map_cell_m, gap.depth_m + map_cell_m}};
      canvas.paint<std::uint8_t>(shades, gap.frame.to_outer(corners_of(threshold)), free_shade);
    }
  }
  return {std::move(shades), canvas.origin_m()};
}

void check_rooms_are_joined(const Layout& layout, Remarks& warnings) {
  const std::vector<std::uint32_t> regions = main_regions(layout);
  std::map<std::uint32_t, int> room_counts;
  std::size_t hub = 0;
  for (const std::uint32_t region : regions) room_counts[region] += region == 0 ? 0 : 1;
  for (std::size_t floor = 0; floor < regions.size(); ++floor) {
    if (room_counts[regions[floor]] > room_counts[regions[hub]]) hub = floor;
  }
  std::vector<std::string_view> names;
  Place place;
  for (std::size_t floor = 0; floor < regions.size(); ++floor) {
    if (regions[floor] == 0 || regions[floor] == regions[hub]) continue;
    if (names.empty()) place = layout.floors[floor].place;
    names.emplace_back(layout.floors[floor].name);
  }
  if (names.empty()) return;
  warnings.push_back({place, fmt::format("The rooms of {} come apart: {} cannot be reached from {}.", layout.name,
                                         fmt::join(names, ", "), layout.floors[hub].name)});
}

}  // namespace cairn::floorplan
