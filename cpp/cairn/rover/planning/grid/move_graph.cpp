#include "cairn/rover/planning/grid/move_graph.hpp"

#include "cairn/rover/vehicle/sweep.hpp"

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
    graph.short_runs_m_[move] = sweep.run_m() * (1 - 1e-6);
  }
  graph.steps_ = Steps<moves>(size);
  graph.rounder_ = std::ldexp(32.0, std::ilogb(graph.runs_m_[2] * (size.cols + size.rows)));

  graph.headings_ = Grid<MoveSet>(size);
  co_await for_each_cell(stage, size, [&](Cell cell) {
    if (ground.hazard(cell) != Hazard::none) return;
    unsigned legal = ground.easy()[cell] != 0 ? every_move : 0;
    for (std::size_t move = 0; move < moves.size() && legal != every_move; ++move) {
      legal |= (ground.hazard(cell, unit_headings[move]) == Hazard::none ? 1U : 0U) << move;
    }
    graph.headings_[cell] = static_cast<MoveSet>(legal);
  });

  graph.set_moves(co_await graph.moves_on_ground());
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

void MoveGraph::set_moves(Grid<MoveSet> moves_from) {
  moves_from_ = std::move(moves_from);
  moves_into_ = Grid<MoveSet>(size());
  // No move leaves the grid, so none wraps from one row to another.
  for (std::size_t move = 0; move < moves.size() / 2; ++move) {
    const std::size_t stride = steps_.to(0, move);
    const std::size_t back = move + moves.size() / 2;
    const MoveSet* const from = moves_from_.values().data();
    MoveSet* __restrict const into = moves_into_.values().data();
    const std::size_t count = node_count() - std::min(stride, node_count());
    for (std::size_t node = 0; node < count; ++node) into[node] |= (from[node + stride] & 1U << back) >> 8U;
    for (std::size_t node = 0; node < count; ++node) into[node + stride] |= (from[node] & 1U << move) << 8U;
  }
}

std::vector<double> MoveGraph::costs_along(std::span<const Node> nodes) const {
  const std::span<const float> height_m = surface_.site().height_m.values();
  std::vector<double> costs{0};
  for (std::size_t next = 1; next < nodes.size(); ++next) {
    const auto move = std::ranges::find(moves, size().cell_of(nodes[next]) - size().cell_of(nodes[next - 1]));
    const double rise_m = double{height_m[nodes[next]]} - height_m[nodes[next - 1]];
    costs.push_back(costs.back() + surface_.cost(runs_m_.at(static_cast<std::size_t>(move - moves.begin())), rise_m));
  }
  return costs;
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
  set_moves(std::move(allowed));
  surface_.set_keepout(std::move(keepout));
}

}  // namespace cairn
