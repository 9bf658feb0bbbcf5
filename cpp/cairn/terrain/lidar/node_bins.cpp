#include "cairn/terrain/lidar/node_bins.hpp"

#include <algorithm>
#include <bit>

#include "cairn/base/groups.hpp"
#include "cairn/base/random.hpp"

namespace cairn {
namespace {

using Point = NodeBins::Point;
/// A point, after its lot.
using Ranked = std::pair<std::uint64_t, const Point*>;

constexpr int block_side = 16;

/// Looks random, and depends on nothing but the point.
std::uint64_t lot_of(const Point& point) {
  std::uint64_t lot = 0;
  for (const double ordinate : point) lot = Random(lot ^ std::bit_cast<std::uint64_t>(ordinate)).bits();
  return lot;
}

Cell cell_of(const Point& point, const NodeBinning& binning) {
  return cell_at(Vec2{point[0], point[1]} / binning.cell_size);
}

std::size_t most_candidates(const NodeBinning& binning) {
  return NodeBins::candidates_per_node * static_cast<std::size_t>(binning.thinning.points_per_cell);
}

Cell corner_of(Cell cell) { return {cell.col & -block_side, cell.row & -block_side}; }

/// Sets `points` to the `most` with the lowest lots, in order, and each once.
void by_lot(std::span<const Ranked> ranked, std::size_t most, std::vector<Point>& points) {
  // For a few, counting the lower lots is quicker than any sort, which has to guess at each comparison.
  if (ranked.size() <= std::min<std::size_t>(most, 32)) {
    points.resize(ranked.size());
    std::uint64_t filled = 0;
    for (const auto& [lot, point] : ranked) {
      std::size_t rank = 0;
      for (const auto& other : ranked) rank += other.first < lot ? 1 : 0;
      points[rank] = *point;
      filled |= std::uint64_t{1} << rank;
    }
    if (filled + 1 == std::uint64_t{1} << ranked.size()) return;
  }
  std::vector sorted(ranked.begin(), ranked.end());
  std::ranges::sort(sorted, [](const Ranked& a, const Ranked& b) {
    return a.first != b.first ? a.first < b.first : *a.second < *b.second;
  });
  points.clear();
  for (const auto& [lot, point] : sorted) {
    if (points.size() < most && (points.empty() || points.back() != *point)) points.push_back(*point);
  }
}

/// Calls `visit(cell, candidates)` for each cell of a block that has any, in order, and lowest lot first.
template <class Visit>
void for_each_cell_of(const NodeBins::Block& block, const NodeBinning& binning, Visit visit) {
  if (block.points.empty()) return;
  const Cell corner = corner_of(cell_of(block.points.front(), binning));
  std::vector<std::uint8_t> places(block.points.size());
  std::ranges::transform(block.points, places.begin(), [&](const Point& point) {
    const Cell within = cell_of(point, binning) - corner;
    return static_cast<std::uint8_t>(within.col * block_side + within.row);
  });
  const Groups<Ranked> by_place(std::size_t{block_side} * block_side, [&](auto add) {
    for (std::size_t index = 0; const Point& point : block.points) add(places[index++], {lot_of(point), &point});
  });

  std::vector<Point> candidates;
  for (int place = 0; place < block_side * block_side; ++place) {
    const std::span here = by_place[static_cast<std::size_t>(place)];
    if (here.empty()) continue;
    by_lot(here, most_candidates(binning), candidates);
    visit(corner + Cell{place / block_side, place % block_side}, std::span(candidates));
  }
}

void cull(NodeBins::Block& block, const NodeBinning& binning) {
  std::vector<Point> kept;
  for_each_cell_of(block, binning, [&](Cell /*cell*/, std::span<const Point> candidates) {
    kept.insert(kept.end(), candidates.begin(), candidates.end());
  });
  block.points = std::vector(kept.begin(), kept.end());
  block.culled_size = kept.size();
}

void cull_if_swollen(NodeBins::Block& block, const NodeBinning& binning) {
  constexpr std::size_t cells = std::size_t{block_side} * block_side;
  if (block.points.size() > std::max(2 * block.culled_size, cells * most_candidates(binning))) cull(block, binning);
}

/// Moves the `count` best spread to the front: the nearest to `centre`, then always the farthest from those taken.
void spread(std::span<Point> candidates, std::size_t count, Vec2 centre, const NodeBinning& binning) {
  const auto gap_squared = [size = binning.cell_size](const Point& point, Vec2 other) {
    const Vec2 offset = (Vec2{point[0], point[1]} - other) / size;
    return dot(offset, offset);
  };
  std::array<double, NodeBins::candidates_per_node* static_cast<std::size_t>(Thinning::points_range.high)> gaps;
  // The first of the greatest, by arithmetic on whole numbers, for which a compiler needs no branch.
  const auto take_greatest = [&](std::size_t taken, std::int64_t sign) {
    std::size_t best = taken;
    std::int64_t greatest = INT64_MIN;
    for (std::size_t index = taken; index < candidates.size(); ++index) {
      const std::int64_t gap = sign * std::bit_cast<std::int64_t>(gaps[index]);
      best += (index - best) * static_cast<std::size_t>(gap > greatest);
      greatest = std::max(greatest, gap);
    }
    std::swap(candidates[taken], candidates[best]);
    std::swap(gaps[taken], gaps[best]);
  };
  for (std::size_t index = 0; index < candidates.size(); ++index) gaps[index] = gap_squared(candidates[index], centre);
  take_greatest(0, -1);
  for (std::size_t taken = 1; taken < count; ++taken) {
    const Vec2 latest{candidates[taken - 1][0], candidates[taken - 1][1]};
    for (std::size_t index = taken; index < candidates.size(); ++index) {
      gaps[index] = lesser(taken == 1 ? HUGE_VAL : gaps[index], gap_squared(candidates[index], latest));
    }
    take_greatest(taken, 1);
  }
}

void thin(NodeBins::Block& block, const NodeBinning& binning) {
  const auto wanted = static_cast<std::size_t>(binning.thinning.points_per_cell);
  std::vector<Point> kept;
  kept.reserve(block.points.size());
  for_each_cell_of(block, binning, [&](Cell cell, std::span<Point> candidates) {
    if (candidates.size() > wanted) spread(candidates, wanted, centre_of(cell) * binning.cell_size, binning);
    kept.insert(kept.end(), candidates.begin(),
                candidates.begin() + std::min(std::ssize(candidates), static_cast<std::ptrdiff_t>(wanted)));
  });
  block.points.assign(kept.begin(), kept.end());
}

}  // namespace

void NodeBins::add(const Point& point, const NodeBinning& binning) { add(std::span(&point, 1), binning); }

void NodeBins::add(std::span<const Point> points, const NodeBinning& binning) {
  // Scan lines stay in one block for many points.
  for (auto first = points.begin(); first != points.end();) {
    const Cell corner = corner_of(cell_of(*first, binning));
    const auto end = std::find_if(first + 1, points.end(),
                                  [&](const Point& point) { return corner_of(cell_of(point, binning)) != corner; });
    Block& block = blocks[corner];
    block.points.insert(block.points.end(), std::exchange(first, end), end);
    cull_if_swollen(block, binning);
  }
}

void NodeBins::merge(NodeBins other, const NodeBinning& binning) {
  blocks.merge(other.blocks);
  for (const auto& [corner, more] : other.blocks) {
    Block& block = blocks.at(corner);
    // Growing by doubling would leave hundreds of megabytes unused.
    block.points.reserve(block.points.size() + more.points.size());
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
