#include "cairn/rover/move_graph.hpp"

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
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Sweep sweep(centre_of({}), centre_of(moves[move]), ground.rover().width_m, ground.cell_m());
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

  graph.moves_from_ = co_await graph.moves_on_ground();
  co_return graph;
}

std::map<Cell, MoveSet> MoveGraph::moves_sweeping() const {
  std::map<Cell, MoveSet> by_offset;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Sweep sweep(centre_of({}), centre_of(moves[move]), surface_.rover().width_m, surface_.cell_m());
    sweep.for_each_cell([&](Cell offset) { by_offset[offset] |= 1U << move; });
  }
  return by_offset;
}

Job<Grid<MoveSet>> MoveGraph::moves_on_ground() const {
  const std::map<Cell, MoveSet> by_offset = moves_sweeping();
  Grid<MoveSet> allowed(headings_.size(), every_move);
  co_await for_each_index(stage, headings_.size().rows, [&](int row) {
    for (const auto& [offset, sweeping] : by_offset) restrict_row(allowed.row(row), row, headings_, offset, sweeping);
  });
  co_return allowed;
}

Job<> MoveGraph::avoid(std::vector<Zone> zones) {
  if (zones == surface_.keepout().zones()) co_return;
  Keepout keepout(std::move(zones), surface_.site().frame, size());
  Grid<MoveSet> allowed = co_await moves_on_ground();
  const double half_width_m = surface_.rover().width_m / 2;
  co_await keepout.survey(
      half_width_m + std::ranges::max(runs_m_), [&](Cell cell) { allowed[cell] = 0; },
      [&](Cell cell, const Keepout::SideTest& touches) {
        for (std::size_t move = 0; move < moves.size() && allowed[cell] != 0; ++move) {
          if (touches(centre_of(cell), centre_of(cell + moves[move]), half_width_m)) allowed[cell] &= ~(1U << move);
        }
      });
  moves_from_ = std::move(allowed);
  surface_.set_keepout(std::move(keepout));
}

}  // namespace cairn
