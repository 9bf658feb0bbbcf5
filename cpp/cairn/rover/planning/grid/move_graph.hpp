#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "cairn/rover/traversability/surface.hpp"
#include "cairn/search/path_search.hpp"
#include "cairn/search/steps.hpp"

namespace cairn {

/// The sixteen moves, anticlockwise from east, so that move k + 8 is move k backwards.
inline constexpr auto moves = std::to_array<Cell>({
    // clang-format off
    {1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1},
    {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2}, {0, -1}, {1, -2}, {1, -1}, {2, -1},
    // clang-format on
});

/// Bit k stands for `moves[k]`.
using MoveSet = std::uint16_t;
inline constexpr MoveSet every_move = 0xFFFF;

/// Cell centres, joined by each move for which every cell that the rover sweeps is legal at that heading.
class MoveGraph {
 public:
  static Job<MoveGraph> build(Surface surface);
  /// Leaves out the moves that would touch these zones, and brings back those that earlier ones took.
  Job<> avoid(std::vector<Zone> zones);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] GridSize size() const { return moves_from_.size(); }
  [[nodiscard]] Node node_at(Cell cell) const { return static_cast<Node>(size().index_of(cell)); }

  /// The headings at which the cell itself is legal.
  [[nodiscard]] MoveSet headings_in(Cell cell) const { return headings_.value_or(cell, 0); }
  [[nodiscard]] bool allows(Cell from, std::size_t move) const {
    return (moves_from_.value_or(from, 0) >> move & 1U) != 0;
  }
  /// For each cell near the one that a move leaves, as an offset from it, the moves that sweep it.
  [[nodiscard]] std::map<Cell, MoveSet> moves_sweeping() const;

  [[nodiscard]] std::size_t node_count() const { return size().cell_count(); }

  [[nodiscard]] double grain() const { return runs_m_[0] / 2; }

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node from, Visit visit, MoveSet among = every_move) const {
    for_each_move<false>(from, moves_from_.values()[from] & among, visit);
  }

  /// The graph with every move turned round, for a search from the goal.
  struct Reversed {
    const MoveGraph& graph;

    [[nodiscard]] std::size_t node_count() const { return graph.node_count(); }
    [[nodiscard]] double grain() const { return graph.grain(); }
    [[nodiscard]] double least_cost(Node first, Node last) const { return graph.least_cost(last, first); }
    [[gnu::always_inline]] void for_each_edge(Node to, auto visit) const {
      graph.for_each_move<true>(to, graph.moves_into_.values()[to], visit);
    }
  };

  /// Those of a path's moves, added up from its start without the search's rounding.
  [[nodiscard]] std::vector<double> costs_along(std::span<const Node> nodes) const;

  [[nodiscard]] double least_cost(Node from, Node to) const {
    const std::span<const float> height_m = surface_.site().height_m.values();
    const Vec2 offset_m = as_vector(size().cell_of(to) - size().cell_of(from)) * surface_.cell_m();
    return surface_.least_cost(norm(offset_m), double{height_m[to]} - height_m[from]);
  }

 private:
  explicit MoveGraph(Surface surface) : surface_(std::move(surface)) {}

  [[nodiscard]] Job<Grid<MoveSet>> moves_on_ground() const;
  void set_moves(Grid<MoveSet> moves_from);

  /// Costs lose their last few bits, so that they add up exactly, from either end of a path.
  template <bool is_reversed, class Visit>
  [[gnu::always_inline]] void for_each_move(Node node, MoveSet existing, Visit& visit) const {
    const float* const height_m = surface_.site().height_m.values().data();
    const auto rise_m = [&, here_m = double{height_m[node]}](std::size_t other) {
      return is_reversed ? here_m - height_m[other] : height_m[other] - here_m;
    };
    steps_.for_each(
        node, existing, visit,
        [&](std::size_t move, std::size_t other) {
          return short_runs_m_[move] + surface_.least_slope_cost(rise_m(other));
        },
        [&](std::size_t move, std::size_t other) {
          return (surface_.cost(runs_m_[move], rise_m(other)) + rounder_) - rounder_;
        });
  }

  Surface surface_;
  Grid<MoveSet> headings_;
  Grid<MoveSet> moves_from_;
  /// Bit k stands for the move from the cell at `moves[k]`.
  Grid<MoveSet> moves_into_;
  Steps<moves> steps_;
  std::array<double, moves.size()> runs_m_{};
  /// Less than any rounding could take off.
  std::array<double, moves.size()> short_runs_m_{};
  /// A power of two above the cost of any likely route. Adding it and taking it away again does the rounding.
  double rounder_ = 0;
};

}  // namespace cairn
