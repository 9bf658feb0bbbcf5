#include "cairn/rover/move_graph.hpp"

#include <map>

#include "cairn/rover/sweep.hpp"

namespace cairn {
namespace {

constexpr std::string_view stage = "Finding where the rover fits";

/// Leaves in `allowed` only the moves that either miss the cell at `offset` or find it legal.
void restrict_row(std::span<MoveSet> allowed, int row, const Grid<MoveSet>& headings, Cell offset, MoveSet sweeping) {
  const auto others = static_cast<MoveSet>(~sweeping);
  const bool is_on_grid = headings.contains({0, row + offset.row});
  const int cols = headings.size().cols;
  const int first = is_on_grid ? std::clamp(-offset.col, 0, cols) : cols;
  const int end = std::clamp(cols - offset.col, first, cols);
  MoveSet* const to = allowed.data();
  for (int col = 0; col < first; ++col) to[col] &= others;
  if (first < end) {
    const MoveSet* const from = headings.row(row + offset.row).data();
    for (int col = first; col < end; ++col) to[col] &= from[col + offset.col] | others;
  }
  for (int col = end; col < cols; ++col) to[col] &= others;
}

}  // namespace

Job<MoveGraph> MoveGraph::build(Surface surface) {
  MoveGraph graph(std::move(surface));
  const Surface& ground = graph.surface_;
  const GridSize size = ground.site().size();

  std::array<Vec2, moves.size()> unit_headings;
  std::map<Cell, MoveSet> moves_sweeping;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Sweep sweep(centre_of({}), centre_of(moves[move]), ground.rover().width_m, ground.cell_m());
    sweep.for_each_cell([&](Cell offset) { moves_sweeping[offset] |= 1U << move; });
    unit_headings[move] = sweep.heading();
    graph.runs_m_[move] = sweep.run_m();
    graph.node_offsets_[move] = static_cast<Node>(moves[move].row * size.cols + moves[move].col);
  }

  graph.headings_ = Grid<MoveSet>(size);
  co_await for_each_cell(stage, size, [&](Cell cell) {
    if (ground.hazard(cell) != Hazard::none) return;
    unsigned legal = 0;
    for (std::size_t move = 0; move < moves.size(); ++move) {
      legal |= (ground.hazard(cell, unit_headings[move]) == Hazard::none ? 1U : 0U) << move;
    }
    graph.headings_[cell] = static_cast<MoveSet>(legal);
  });

  graph.moves_from_ = Grid<MoveSet>(size, every_move);
  co_await for_each_index(stage, size.rows, [&](int row) {
    for (const auto& [offset, sweeping] : moves_sweeping) {
      restrict_row(graph.moves_from_.row(row), row, graph.headings_, offset, sweeping);
    }
  });
  co_return graph;
}

}  // namespace cairn
