#include "cairn/rover/planning/blockage.hpp"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "cairn/base/text.hpp"

namespace cairn {
namespace {

constexpr std::string_view stage = "Finding what is in the way";
constexpr std::size_t items_per_pause = 65'536;
constexpr std::array sides{Cell{1, 0}, Cell{0, 1}, Cell{-1, 0}, Cell{0, -1}};

/// Floods outward from the target until it meets reachable ground.
Job<std::vector<Blockage::Barrier>> facing_edge(const Site& site, const BarrierBetween& barrier,
                                                const Grid<std::uint8_t>& reachable, Cell target,
                                                bool crosses_unknown) {
  std::vector<Blockage::Barrier> edge;
  Grid<std::uint8_t> is_flooded(site.size());
  std::deque<Cell> shore{target};
  is_flooded[target] = 1;
  for (std::size_t count = 1; !shore.empty(); ++count, shore.pop_front()) {
    const Cell cell = shore.front();
    for (const Cell side : sides) {
      const Cell next = cell + side;
      if (is_flooded.value_or(next, 1) != 0) continue;
      if (reachable[next] != 0) {
        edge.push_back({cell, barrier(next, cell)});
      } else if (crosses_unknown || site.is_known(next)) {
        is_flooded[next] = 1;
        shore.push_back(next);
      }
    }
    if (count % items_per_pause == 0) {
      co_yield Progress{stage, static_cast<double>(count) / static_cast<double>(site.size().cell_count())};
    }
  }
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
  co_await for_each_cell(stage, site.size(), [&](Cell cell) {
    if (blockage.reachable[cell] == 0) return;
    blockage.reachable_m2 += cell_m.x * cell_m.y;
    const double gap_m = norm((centre_of(cell) - target) * cell_m);
    if (gap_m < blockage.gap_m) std::tie(blockage.closest, blockage.gap_m) = std::pair(cell, gap_m);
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
