#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/search/path_search.hpp"

namespace cairn::variation {

/// The root of two to 32 binary places, so that costs add up without rounding and equal paths tie exactly.
inline constexpr double diagonal =
    static_cast<double>(static_cast<std::int64_t>(std::numbers::sqrt2 * 0x1p32)) / 0x1p32;

/// The length of the shortest path over open ground, in cells.
inline double octile(Cell offset) {
  const int across = std::abs(offset.col);
  const int down = std::abs(offset.row);
  return std::abs(across - down) + diagonal * std::min(across, down);
}

inline Cell step_towards(Cell from, Cell to) {
  return {std::clamp(to.col - from.col, -1, 1), std::clamp(to.row - from.row, -1, 1)};
}

/// The exact lengths of shortest paths over eight neighbours, for a small part of the work of a search of the cells.
/// Some shortest path always runs from corner to corner of the closed ground, with each piece as short as if all were
/// open, so only corners are searched. This is the simple subgoal graph of Uras, Koenig and Hernández (2013), for a
/// robot that may cut corners.
class CornerGraph {
 public:
  /// The cells on the edge of `open` must be 0.
  explicit CornerGraph(const Grid<std::uint8_t>& open);

  /// In cells, between open ones. Nothing if there is no path as short as `most`.
  Job<std::optional<double>> length(Cell from, Cell to, double most);
  /// What is known of that length without a search. It narrows as searches go by.
  [[nodiscard]] Interval bounds(Cell from, Cell to) const;
  /// How many corners all its searches have expanded.
  [[nodiscard]] std::size_t expansions() const { return expansions_; }

 private:
  enum Kind : std::uint8_t { closed, plain, corner };
  struct Edge {
    Node to = 0;
    double length = 0;
  };
  struct Query;

  void measure_runs();
  /// How many steps it is to the first cell that is not plain.
  [[nodiscard]] int run(Cell from, std::size_t side) const;
  [[nodiscard]] bool is_clear(Cell from, Cell to) const;
  /// To the corners that have no other corner, and nothing closed, between them and `from`.
  [[nodiscard]] std::vector<Edge> edges_from(Cell from) const;
  [[nodiscard]] Node node_at(Cell corner_cell) const;

  Grid<Kind> kinds_;
  /// For each side, the run, or 255 if it is longer.
  Grid<std::array<std::uint8_t, 4>> runs_;
  /// Row by row.
  std::vector<Cell> corners_;
  /// Of each corner, once a search has come by.
  std::vector<std::optional<std::vector<Edge>>> edges_;
  /// Of each corner's edge to the goal at hand.
  std::vector<double> lengths_to_goal_;
  /// For each of a few corners that paths have passed, the length from there to every corner.
  std::vector<std::vector<double>> landmarks_;
  PathSearch search_;
  std::size_t expansions_ = 0;
};

}  // namespace cairn::variation
