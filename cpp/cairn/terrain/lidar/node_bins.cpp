#include "cairn/terrain/lidar/node_bins.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "cairn/base/random.hpp"

namespace cairn {
namespace {

using Point = NodeBins::Point;

constexpr int block_side = 16;
constexpr std::size_t candidates_per_node = 3;

Cell cell_of(const Point& point, const NodeBinning& binning) {
  return cell_at(Vec2{point[0], point[1]} / binning.cell_size);
}

std::size_t most_candidates(const NodeBinning& binning) {
  return candidates_per_node * static_cast<std::size_t>(binning.thinning.points_per_cell);
}

/// Leaves each cell's candidates together, lowest lot first.
void cull(NodeBins::Block& block, const NodeBinning& binning) {
  std::vector<std::tuple<Cell, std::uint64_t, Point>> ranked;
  ranked.reserve(block.points.size());
  for (const Point& point : block.points) ranked.emplace_back(cell_of(point, binning), lot_of(point), point);
  std::ranges::sort(ranked);
  ranked.erase(std::ranges::unique(ranked).begin(), ranked.end());
  block.points.clear();
  const std::size_t most = most_candidates(binning);
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    const auto& [cell, lot, point] = ranked[index];
    if (index < most || std::get<Cell>(ranked[index - most]) != cell) block.points.push_back(point);
  }
  block.points.shrink_to_fit();
  block.culled_size = block.points.size();
}

void cull_if_swollen(NodeBins::Block& block, const NodeBinning& binning) {
  constexpr std::size_t cells = std::size_t{block_side} * block_side;
  if (block.points.size() > std::max(2 * block.culled_size, cells * most_candidates(binning))) cull(block, binning);
}

/// Moves the `count` best spread to the front: the nearest to `centre`, then always the farthest from those taken.
void spread(std::span<Point> candidates, std::size_t count, Vec2 centre, const NodeBinning& binning) {
  const auto gap_squared = [&](const Point& point, Vec2 other) {
    const Vec2 offset = (Vec2{point[0], point[1]} - other) / binning.cell_size;
    return dot(offset, offset);
  };
  std::iter_swap(candidates.begin(), std::ranges::min_element(candidates, {}, [&](const Point& point) {
                   return gap_squared(point, centre);
                 }));
  for (std::size_t taken = 1; taken < count; ++taken) {
    const auto gap_to_taken = [&](const Point& point) {
      double least = HUGE_VAL;
      for (const Point& other : candidates.first(taken))
        least = std::min(least, gap_squared(point, {other[0], other[1]}));
      return least;
    };
    std::swap(candidates[taken], *std::ranges::max_element(candidates.subspan(taken), {}, gap_to_taken));
  }
}

void thin(NodeBins::Block& block, const NodeBinning& binning) {
  cull(block, binning);
  const auto wanted = static_cast<std::size_t>(binning.thinning.points_per_cell);
  std::vector<Point> kept;
  for (auto first = block.points.begin(); first != block.points.end();) {
    const Cell cell = cell_of(*first, binning);
    const auto end =
        std::find_if(first, block.points.end(), [&](const Point& point) { return cell_of(point, binning) != cell; });
    const std::span candidates(first, end);
    if (candidates.size() > wanted) spread(candidates, wanted, centre_of(cell) * binning.cell_size, binning);
    std::ranges::copy(candidates.first(std::min(wanted, candidates.size())), std::back_inserter(kept));
    first = end;
  }
  block.points = std::vector(kept.begin(), kept.end());
}

}  // namespace

std::uint64_t lot_of(const Point& point) {
  std::uint64_t lot = 0;
  for (const double ordinate : point) lot = Random(lot ^ std::bit_cast<std::uint64_t>(ordinate)).bits();
  return lot;
}

void NodeBins::add(const Point& point, const NodeBinning& binning) {
  const Cell cell = cell_of(point, binning);
  Block& block = blocks[{cell.col & -block_side, cell.row & -block_side}];
  block.points.push_back(point);
  cull_if_swollen(block, binning);
}

void NodeBins::merge(NodeBins other, const NodeBinning& binning) {
  blocks.merge(other.blocks);
  for (const auto& [corner, more] : other.blocks) {
    Block& block = blocks.at(corner);
    block.points.insert(block.points.end(), more.points.begin(), more.points.end());
    cull_if_swollen(block, binning);
  }
}

Job<Nodes> NodeBins::finish(NodeBinning binning, Vec2 shift) {
  std::size_t count = 0;
  double done = 0;
  for (auto& [corner, block] : blocks) {
    thin(block, binning);
    count += block.points.size();
    co_yield Progress{"Thinning the points", ++done / static_cast<double>(blocks.size())};
  }
  Nodes nodes{.thinning = binning.thinning, .metres_per_unit = binning.metres_per_unit};
  nodes.points.reserve(count);
  while (!blocks.empty()) {
    const auto block = blocks.extract(blocks.begin());
    for (const auto& [x, y, z] : block.mapped().points) nodes.points.push_back({x + shift.x, y + shift.y, z});
  }
  co_return nodes;
}

}  // namespace cairn
