#include "cairn/rover/planning/grid/pockets.hpp"

#include "cairn/rover/planning/grid/flood.hpp"

namespace cairn {
namespace {

const Grid<MoveSet>& moves_going(const MoveGraph& graph, Direction direction) {
  return direction == Direction::outward ? graph.moves_from() : graph.moves_into();
}

}  // namespace

// Depth first, so that on open ground it leaves in a straight line.
Pocket pocket_within(const MoveGraph& graph, Node node, Direction direction, Vec2 centre, double radius_m) {
  const Vec2 cell_m = graph.surface().cell_m();
  const Cell start = graph.size().cell_of(node);
  const Cell reach = cell_at(Vec2{radius_m, radius_m} / cell_m) + Cell{4, 4};
  const GridSize around{2 * reach.col + 1, 2 * reach.row + 1};
  std::vector<bool> is_seen(around.cell_count());
  is_seen[around.index_of(reach)] = true;
  Pocket pocket;
  for (std::vector<Cell> open{start}; !open.empty();) {
    const Cell cell = open.back();
    open.pop_back();
    pocket.push_back(graph.node_at(cell));
    for (unsigned left = moves_going(graph, direction)[cell]; left != 0; left &= left - 1) {
      const Cell next = cell + moves[static_cast<std::size_t>(std::countr_zero(left))];
      if (norm((centre_of(next) - centre) * cell_m) > radius_m) return {};
      const std::size_t index = around.index_of(next - start + reach);
      if (!is_seen[index]) open.push_back(next);
      is_seen[index] = true;
    }
  }
  std::ranges::sort(pocket);
  return pocket;
}

Pocket small_pocket(const MoveGraph& graph, Node node, Direction direction) {
  // About a hundredth of the site's area.
  const Vec2 site_m = graph.size().box().size() * graph.surface().cell_m();
  return pocket_within(graph, node, direction, centre_of(graph.size().cell_of(node)),
                       std::sqrt(site_m.x * site_m.y) / 16);
}

Job<> mark_reach(const MoveGraph& graph, Cell cell, Direction direction, Grid<std::uint8_t>& marks) {
  return flood(marks, cell, 1, [&allowed = moves_going(graph, direction)](int row) { return allowed.row(row); });
}

}  // namespace cairn
