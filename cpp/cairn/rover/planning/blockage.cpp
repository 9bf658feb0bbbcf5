#include "cairn/rover/planning/blockage.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/planning/grid/flood.hpp"

namespace cairn {
namespace {

constexpr std::string_view stage = "Finding what is in the way";

/// Floods outward from the target until it meets reachable ground.
Job<std::vector<Blockage::Barrier>> facing_edge(const Site& site, const BarrierBetween& barrier,
                                                const Grid<std::uint8_t>& reachable, Cell target,
                                                bool crosses_unknown) {
  // No other two marks add up to the same as the first and the last.
  constexpr std::uint8_t reached = 1;
  constexpr std::uint8_t unknown = 2;
  constexpr std::uint8_t flooded = 4;
  const int rows = site.size().rows;
  Grid<std::uint8_t> marks = reachable;
  co_await for_each_index(stage, crosses_unknown ? 0 : rows, [&](int row) {
    std::ranges::transform(
        marks.row(row), site.height_m.row(row), marks.row(row).begin(),
        [=](std::uint8_t mark, float height_m) { return mark == 0 && std::isnan(height_m) ? unknown : mark; });
  });
  const std::vector<MoveSet> to_the_sides(static_cast<std::size_t>(site.size().cols), straight_moves);
  co_await flood(marks, target, flooded, [&](int /*row*/) { return std::span(to_the_sides); });

  std::vector<Blockage::Barrier> edge;
  const auto add_edges = [&](int row, Cell side) {
    const std::span<const std::uint8_t> here = marks.row(row);
    const std::span<const std::uint8_t> beside = marks.row(row + side.row).subspan(static_cast<std::size_t>(side.col));
    for (std::size_t col = 0; col < beside.size(); ++col) {
      if (here[col] + beside[col] != reached + flooded) continue;
      Cell from{static_cast<int>(col), row};
      Cell to = from + side;
      if (here[col] == flooded) std::swap(from, to);
      edge.push_back({to, barrier(from, to)});
    }
  };
  co_await for_each_index(stage, rows, [&](int row) {
    add_edges(row, {1, 0});
    if (row > 0) add_edges(row - 1, {0, 1});
  });
  co_return edge;
}

std::vector<Blockage::Share> shares_of(const std::vector<Blockage::Barrier>& edge) {
  std::vector<Blockage::Share> shares;
  for (std::size_t kind = 0; kind < hazard_words.size(); ++kind) {
    const auto hazard = static_cast<Hazard>(kind);
    const auto count = static_cast<double>(std::ranges::count(edge, hazard, &Blockage::Barrier::hazard));
    if (count > 0) shares.push_back({hazard, count / static_cast<double>(edge.size())});
  }
  std::ranges::stable_sort(shares, std::greater{}, &Blockage::Share::share);
  return shares;
}

}  // namespace

Job<Blockage> find_blockage(const Site& site, Grid<std::uint8_t> reachable, Vec2 target, BarrierBetween barrier) {
  const Vec2 cell_m = site.frame.cell_m();
  Blockage blockage{.reachable = std::move(reachable), .gap_m = HUGE_VAL};
  // The closest cell of a row is the first one to the west of the target, or the first to the east.
  const auto first_east = static_cast<int>(std::clamp(std::ceil(target.x - 0.5), 0.0, 1.0 * site.size().cols));
  co_await for_each_index(stage, site.size().rows, [&](int row) {
    const std::span<const std::uint8_t> cells = blockage.reachable.row(row);
    const auto count = static_cast<double>(std::ranges::count(cells, 1));
    if (count == 0) return;
    blockage.reachable_m2 += count * cell_m.x * cell_m.y;
    const auto east = cells.begin() + first_east;
    const auto after_west = std::find(std::reverse_iterator(east), cells.rend(), 1).base();
    for (const auto col : {after_west - cells.begin() - 1, std::find(east, cells.end(), 1) - cells.begin()}) {
      const Cell cell{static_cast<int>(col), row};
      const double gap_m = site.size().contains(cell) ? norm((centre_of(cell) - target) * cell_m) : HUGE_VAL;
      if (gap_m < blockage.gap_m) std::tie(blockage.closest, blockage.gap_m) = std::pair(cell, gap_m);
    }
  });
  const Cell target_cell = cell_at(Box{{0, site.size().cols - 1.0}, {0, site.size().rows - 1.0}}.nearest_to(target));
  // The unknown margin of a survey runs all round it, and is to blame only if nothing else is.
  for (const bool crosses_unknown : {false, true}) {
    if (!blockage.edge.empty()) break;
    blockage.edge = co_await facing_edge(site, barrier, blockage.reachable, target_cell, crosses_unknown);
  }
  blockage.shares = shares_of(blockage.edge);
  co_return blockage;
}

std::string describe(const Blockage& blockage) {
  std::string reach = fmt::format("The rover can reach {} m², and gets within {}.",
                                  with_thousands(blockage.reachable_m2), describe_distance(blockage.gap_m));
  if (blockage.shares.empty()) return reach;
  const auto [hazard, share] = blockage.shares.front();
  const HazardWords& words = words_for(hazard);
  return fmt::format("{} Along {:.0f}% of the edge that cuts it off, it is stopped by {}{}.", reach, 100 * share,
                     words.phrase, words.setting.empty() ? "" : fmt::format(" ({})", words.setting));
}

}  // namespace cairn
