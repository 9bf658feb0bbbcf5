#include "cairn/terrain/internal/losses.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

/// The first and last corners of the cells that a box of the CRS reaches into.
Box cells_reached_by(const Box& box, const Site& site) {
  Box reached;
  for (const double x : {box.x.low, box.x.high}) {
    for (const double y : {box.y.low, box.y.high}) reached.include(site.frame.lattice().to_grid({x, y}));
  }
  // An edge that lies on a cell's own, but for rounding, does not reach into the next.
  const auto outward = [](Interval range) {
    return Interval{std::floor(range.low + 1e-6), std::ceil(range.high - 1e-6)};
  };
  return site.size().box().within({outward(reached.x), outward(reached.y)});
}

}  // namespace

void Losses::merge(const Losses& other) {
  if (empty()) std::tie(code, cause) = std::tie(other.code, other.cause);
  footprints.insert(footprints.end(), other.footprints.begin(), other.footprints.end());
}

Losses Losses::of(std::string_view name) const { return {footprints, code, fmt::format("{}: {}", name, cause)}; }

std::string Losses::warning() const {
  if (footprints.size() == 1) {
    return fmt::format("1 piece of the terrain is missing or damaged, so its ground is unknown. {}", cause);
  }
  return fmt::format("{} pieces of the terrain are missing or damaged, so their ground is unknown. The first is in {}",
                     with_thousands(footprints.size()), cause);
}

Error Losses::failure() const { return {code, "{} That leaves no known ground here.", cause}; }

void forget_lost_ground(Site& site, const Losses& losses, Vec2 shift) {
  if (losses.empty()) return;
  Grid<std::uint8_t> is_lost(site.size());
  for (const Box& footprint : losses.footprints) {
    const Box cells = cells_reached_by(footprint.moved_by(shift), site);
    if (cells.empty()) continue;
    const Cell first = cell_at(cells.low());
    const Cell end = cell_at(cells.high());
    for (int row = first.row; row < end.row; ++row) {
      for (int col = first.col; col < end.col; ++col) {
        is_lost[{col, row}] = 1;
        site.height_m[{col, row}] = unknown_height;
      }
    }
  }
  if (site.nodes) {
    std::erase_if(site.nodes->points, [&](const std::array<double, 3>& point) {
      return is_lost.value_or(cell_at(site.frame.lattice().to_grid({point[0], point[1]})), 0) != 0;
    });
  }
  if (site.known_share() == 0 || (site.nodes && site.nodes->points.empty())) throw losses.failure();
  // First, since a long list of warnings is cut short.
  site.facts.warnings.insert(site.facts.warnings.begin(), losses.warning());
}

}  // namespace cairn
