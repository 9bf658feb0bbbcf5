#pragma once

#include <array>
#include <cstdint>

#include "cairn/base/grid.hpp"

namespace cairn {

/// The sixteen moves, anticlockwise from east, so that move k + 8 is move k backwards.
inline constexpr auto moves = std::to_array<Cell>({
    // clang-format off
    {1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1},
    {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2}, {0, -1}, {1, -2}, {1, -1}, {2, -1},
    // clang-format on
});

constexpr std::size_t opposite_of(std::size_t move) { return (move + moves.size() / 2) % moves.size(); }
inline Vec2 heading_of(std::size_t move, Vec2 cell_m) {
  const Vec2 run_m = as_vector(moves[move]) * cell_m;
  return run_m / norm(run_m);
}

/// Bit k stands for `moves[k]`.
using MoveSet = std::uint16_t;
inline constexpr MoveSet every_move = 0xFFFF;
/// East, north, west and south.
inline constexpr MoveSet straight_moves = 0x1111;

/// A grade of `MarginCost` for each move from one cell.
struct MoveGrades {
  /// The moves whose grade has bit 0, 1 and 2 set.
  std::array<MoveSet, 3> bits{};

  [[nodiscard]] std::size_t of(std::size_t move) const {
    return (bits[0] >> move & 1U) | (bits[1] >> move & 1U) << 1U | (bits[2] >> move & 1U) << 2U;
  }
  void set(std::size_t move, std::size_t grade) {
    for (MoveSet& bit : bits) {
      bit = static_cast<MoveSet>((bit & ~(1U << move)) | (grade & 1U) << move);
      grade >>= 1U;
    }
  }
};

}  // namespace cairn
