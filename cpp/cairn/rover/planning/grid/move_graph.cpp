#include "cairn/rover/planning/grid/move_graph.hpp"

#include "cairn/rover/planning/grid/move_rows.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

Job<Grid<MoveSet>> legal_headings(const Surface& surface) {
  std::array<Vec2, moves.size()> headings;
  for (std::size_t move = 0; move < moves.size(); ++move) headings[move] = heading_of(move, surface.cell_m());
  Grid<MoveSet> legal_at(surface.site().size());
  co_await for_each_cell("Finding where the rover fits", legal_at.size(), [&](Cell cell) {
    if (surface.hazard(cell) != Hazard::none) return;
    unsigned legal = surface.easy()[cell] != 0 ? every_move : 0;
    for (std::size_t move = 0; move < moves.size() && legal != every_move; ++move) {
      legal |= (surface.hazard(cell, headings[move]) == Hazard::none ? 1U : 0U) << move;
    }
    legal_at[cell] = static_cast<MoveSet>(legal);
  });
  co_return legal_at;
}

/// Overwrites as many rows of `whole` as there are in `rows`.
template <class T>
void paste(Grid<T> rows, int first_row, GridSize size, Grid<T>& whole) {
  if (rows.size() == size || rows.values().empty()) {
    whole = std::move(rows);
  } else {
    std::ranges::copy(rows.values(), whole.row(first_row).data());
  }
}

}  // namespace

MoveGraph::MoveGraph(Surface surface)
    : surface_(std::move(surface)),
      slope_cost_(surface_.rover()),
      margin_cost_(surface_.rover()),
      steps_(surface_.site().size()) {
  for (std::size_t move = 0; move < moves.size(); ++move) {
    runs_m_[move] = norm(as_vector(moves[move]) * surface_.cell_m());
    short_runs_m_[move] = runs_m_[move] * (1 - 1e-6);
    const int stride = moves[move].row / 2 * surface_.site().size().cols + moves[move].col / 2;
    first_parts_[move] = static_cast<std::size_t>(stride);
  }
  const GridSize whole = surface_.site().size();
  rounder_ = std::ldexp(32.0, std::ilogb(runs_m_[2] * (whole.cols + whole.rows)));
}

Job<MoveGraph> MoveGraph::build(Surface surface) {
  MoveGraph graph(std::move(surface));
  const Surface& ground = graph.surface_;
  graph.headings_ = co_await legal_headings(ground);
  graph.set_moves(co_await find_moves(graph.headings_, ground.keepout(), ground.cell_m(), ground.rover()));
  co_return graph;
}

Job<> MoveGraph::avoid(std::vector<Zone> zones) {
  if (zones == surface_.keepout().zones()) co_return;
  Keepout keepout(std::move(zones), surface_.site().frame, size());
  const Interval changed = keepout.rows_unlike(surface_.keepout());
  set_moves(co_await find_moves(headings_, keepout, surface_.cell_m(), surface_.rover(), changed));
  surface_.set_keepout(std::move(keepout));
}

Job<> MoveGraph::set_rover(Rover rover) {
  validate(rover);
  if (!surface_.holds_for(rover)) {
    Surface surface = co_await Surface::assess(surface_.site(), rover);
    surface.set_keepout(surface_.keepout());
    MoveGraph graph = co_await build(std::move(surface));
    graph.set_ground_cost(ground_cost_);
    *this = std::move(graph);
    co_return;
  }
  if (MarginCost(rover) != margin_cost_) {
    set_moves(co_await find_moves(headings_, surface_.keepout(), surface_.cell_m(), rover));
  }
  surface_.set_rover(rover);
  slope_cost_ = SlopeCost(rover);
  margin_cost_ = MarginCost(rover);
}

void MoveGraph::set_ground_cost(GroundCost cost) {
  ground_cost_ = std::move(cost);
  factors_ = ground_cost_.factors() != nullptr ? ground_cost_.factors()->values().data() : nullptr;
}

double MoveGraph::drive_cost(Vec2 from, Vec2 to) const {
  if (factors_ == nullptr) return slope_cost_.of_drive(surface_.site(), from, to);
  const int pieces = SlopeCost::piece_count(from, to);
  double cost = 0;
  for (int piece = 0; piece < pieces; ++piece) {
    const Vec2 start = lerp(from, to, 1.0 * piece / pieces);
    const Vec2 end = lerp(from, to, (piece + 1.0) / pieces);
    cost += slope_cost_.of_drive(surface_.site(), start, end) * ground_cost_.factor_along(start, end);
  }
  return cost;
}

double MoveGraph::cost_along(std::span<const Vertex> line) const {
  double cost = 0;
  for (std::size_t index = 1; index < line.size(); ++index)
    cost += drive_cost(line[index - 1].point, line[index].point);
  return cost;
}

std::map<Cell, MoveSet> MoveGraph::moves_sweeping() const {
  const Rover& rover = surface_.rover();
  std::map<Cell, MoveSet> by_offset;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Sweep sweep(centre_of({}), centre_of(moves[move]), rover.width_m + 2 * rover.min_margin_m, surface_.cell_m());
    sweep.for_each_cell([&](Cell offset) { by_offset[offset] |= 1U << move; });
  }
  return by_offset;
}

void MoveGraph::set_moves(MoveRows rows) {
  if (rows.allowed.values().empty()) return;
  if (moves_into_.values().empty()) moves_into_ = Grid<MoveSet>(headings_.size());
  paste(std::move(rows.allowed), rows.first_row, headings_.size(), moves_from_);
  paste(std::move(rows.grades), rows.first_row, headings_.size(), grades_);
  std::ranges::fill(moves_into_.values(), 0);
  // No move leaves the grid, so none wraps from one row to another.
  for (std::size_t move = 0; move < moves.size() / 2; ++move) {
    const std::size_t stride = steps_.to(0, move);
    const std::size_t back = opposite_of(move);
    const MoveSet* const from = moves_from_.values().data();
    MoveSet* __restrict const into = moves_into_.values().data();
    const std::size_t count = node_count() - std::min(stride, node_count());
    for (std::size_t node = 0; node < count; ++node) into[node] |= (from[node + stride] & 1U << back) >> 8U;
    for (std::size_t node = 0; node < count; ++node) into[node + stride] |= (from[node] & 1U << move) << 8U;
  }
}

std::vector<double> MoveGraph::costs_along(std::span<const Node> nodes) const {
  std::vector<double> costs{0};
  for (std::size_t next = 1; next < nodes.size(); ++next) {
    const auto move = std::ranges::find(moves, size().cell_of(nodes[next]) - size().cell_of(nodes[next - 1]));
    costs.push_back(costs.back() + move_cost(nodes[next - 1], static_cast<std::size_t>(move - moves.begin())));
  }
  return costs;
}

}  // namespace cairn
