#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>

#include "cairn/rover/surface.hpp"
#include "cairn/search/path_search.hpp"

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

  template <class Visit>
  void for_each_edge(Node from, Visit visit, MoveSet among = every_move) const {
    const std::span<const float> height_m = surface_.site().height_m.values();
    for (unsigned rest = moves_from_.values()[from] & among; rest != 0; rest &= rest - 1) {
      const auto move = static_cast<std::size_t>(std::countr_zero(rest));
      const Node to = from + node_offsets_[move];
      visit(to, surface_.cost(runs_m_[move], double{height_m[to]} - height_m[from]));
    }
  }

  [[nodiscard]] double least_cost(Node from, Node to) const {
    const std::span<const float> height_m = surface_.site().height_m.values();
    const Vec2 offset_m = as_vector(size().cell_of(to) - size().cell_of(from)) * surface_.cell_m();
    return surface_.least_cost(norm(offset_m), double{height_m[to]} - height_m[from]);
  }

 private:
  explicit MoveGraph(Surface surface) : surface_(std::move(surface)) {}

  [[nodiscard]] Job<Grid<MoveSet>> moves_on_ground() const;

  Surface surface_;
  Grid<MoveSet> headings_;
  Grid<MoveSet> moves_from_;
  std::array<double, moves.size()> runs_m_{};
  /// Backward offsets wrap around, as unsigned numbers do.
  std::array<Node, moves.size()> node_offsets_{};
};

}  // namespace cairn
