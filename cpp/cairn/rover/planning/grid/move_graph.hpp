#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "cairn/rover/cost/ground_cost.hpp"
#include "cairn/rover/cost/margin_cost.hpp"
#include "cairn/rover/cost/pace.hpp"
#include "cairn/rover/planning/grid/moves.hpp"
#include "cairn/rover/traversability/surface.hpp"
#include "cairn/rover/vehicle/motion.hpp"
#include "cairn/search/path_search.hpp"
#include "cairn/search/steps.hpp"

namespace cairn {

struct MoveRows;

/// Cell centres, joined by each move for which every cell that the rover sweeps is legal at that heading. A
/// move costs for its slope, and for any margin that it lacks, times the factor of its ground. Turns between moves are
/// not the graph's concern.
class MoveGraph {
 public:
  static Job<MoveGraph> build(Surface surface);
  /// Leaves out the moves that would touch these zones, and brings back those that earlier ones took.
  Job<> avoid(std::vector<Zone> zones);
  /// Works out again only what the change affects. The ground is assessed again for other limits, but not for other
  /// costs.
  Job<> set_rover(Rover rover);
  void set_ground_cost(GroundCost cost);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const SlopeCost& slope_cost() const { return slope_cost_; }
  [[nodiscard]] const MarginCost& margin_cost() const { return margin_cost_; }
  [[nodiscard]] const GroundCost& ground_cost() const { return ground_cost_; }
  [[nodiscard]] Pace pace() const { return {surface_.site(), ground_cost_.soft(), surface_.rover()}; }
  [[nodiscard]] GridSize size() const { return moves_from_.size(); }
  [[nodiscard]] Node node_at(Cell cell) const { return static_cast<Node>(size().index_of(cell)); }

  /// The headings at which the cell itself is legal.
  [[nodiscard]] MoveSet headings_in(Cell cell) const { return headings_.value_or(cell, 0); }
  [[nodiscard]] bool allows(Cell from, std::size_t move) const {
    return (moves_from_.value_or(from, 0) >> move & 1U) != 0;
  }
  /// By cell. Bit k stands for the move to, or from, the cell at `moves[k]`.
  [[nodiscard]] const Grid<MoveSet>& moves_from() const { return moves_from_; }
  [[nodiscard]] const Grid<MoveSet>& moves_into() const { return moves_into_; }
  /// See `MarginCost`.
  [[nodiscard]] std::size_t margin_grade(std::size_t from, std::size_t move) const {
    return margin_cost_.is_free() ? 0 : grades_.values()[from].of(move);
  }
  /// Of a move that is allowed.
  [[nodiscard]] double move_cost(std::size_t from, std::size_t move) const {
    const std::span<const float> height_m = surface_.site().height_m.values();
    return on_ground(slope_cost_.of(runs_m_[move], double{height_m[steps_.to(from, move)]} - height_m[from]) +
                         runs_m_[move] * MarginCost::per_m[margin_grade(from, move)],
                     from, move);
  }
  /// Of a straight drive between any two points of the grid, for its slope and its ground.
  [[nodiscard]] double drive_cost(Vec2 from, Vec2 to) const;
  [[nodiscard]] double cost_along(std::span<const Vertex> line) const;
  /// For each cell near the one that a move leaves, as an offset from it, the moves that sweep it.
  [[nodiscard]] std::map<Cell, MoveSet> moves_sweeping() const;

  [[nodiscard]] std::size_t node_count() const { return size().cell_count(); }

  [[nodiscard]] double bucket_width() const { return runs_m_[0] / 2; }
  /// Its earlier name, which programs may still use.
  [[nodiscard]] double grain() const { return bucket_width(); }

  template <class Visit>
  [[gnu::always_inline]] void for_each_edge(Node from, Visit visit, MoveSet among = every_move) const {
    for_each_move<false>(from, moves_from_.values()[from] & among, visit);
  }

  /// The graph with every move turned round, for a search from the goal.
  struct Reversed {
    const MoveGraph& graph;

    [[nodiscard]] std::size_t node_count() const { return graph.node_count(); }
    [[nodiscard]] double bucket_width() const { return graph.bucket_width(); }
    [[nodiscard]] double least_cost(Node first, Node last) const { return graph.least_cost(last, first); }
    [[gnu::always_inline]] void for_each_edge(Node to, auto visit) const {
      graph.for_each_move<true>(to, graph.moves_into_.values()[to], visit);
    }
  };

  /// The cost from a path's start to each of its nodes, without the search's rounding.
  [[nodiscard]] std::vector<double> costs_along(std::span<const Node> nodes) const;

  [[nodiscard]] double least_cost(Node from, Node to) const {
    const std::span<const float> height_m = surface_.site().height_m.values();
    const Vec2 offset_m = as_vector(size().cell_of(to) - size().cell_of(from)) * surface_.cell_m();
    return slope_cost_.least(norm(offset_m), double{height_m[to]} - height_m[from]);
  }

 private:
  explicit MoveGraph(Surface surface);

  void set_moves(MoveRows rows);

  /// A move lies in four cells by equal parts, of which two may be its ends again. The sum is the same from either end.
  [[nodiscard, gnu::always_inline]] double on_ground(double cost, std::size_t from, std::size_t move) const {
    if (factors_ == nullptr) return cost;
    const std::size_t to = steps_.to(from, move);
    const double ends = double{factors_[from]} + factors_[to];
    return cost * ((ends + (double{factors_[from + first_parts_[move]]} + factors_[to - first_parts_[move]])) / 4);
  }

  /// Each cost is rounded to a multiple of one small power of two. Sums are then exact, and so the same from either end
  /// of a path.
  template <bool is_reversed, class Visit>
  [[gnu::always_inline]] void for_each_move(Node node, MoveSet existing, Visit& visit) const {
    const float* const height_m = surface_.site().height_m.values().data();
    const auto rise_m = [&, here_m = double{height_m[node]}](std::size_t other) {
      return is_reversed ? here_m - height_m[other] : height_m[other] - here_m;
    };
    steps_.for_each(
        node, existing, visit,
        [&](std::size_t move, std::size_t other) {
          return short_runs_m_[move] + slope_cost_.least_for_rise(rise_m(other));
        },
        [&](std::size_t move, std::size_t other) {
          const std::size_t grade = is_reversed ? margin_grade(other, opposite_of(move)) : margin_grade(node, move);
          const double cost = slope_cost_.of(runs_m_[move], rise_m(other)) + runs_m_[move] * MarginCost::per_m[grade];
          return (on_ground(cost, node, move) + rounder_) - rounder_;
        });
  }

  Surface surface_;
  SlopeCost slope_cost_;
  MarginCost margin_cost_;
  GroundCost ground_cost_;
  /// Its factors, by node. Null if it has none.
  const float* factors_ = nullptr;
  /// The stride to the cell that holds each move's second quarter.
  std::array<std::size_t, moves.size()> first_parts_{};
  Grid<MoveSet> headings_;
  Grid<MoveSet> moves_from_;
  /// Empty if margin costs nothing.
  Grid<MoveGrades> grades_;
  Grid<MoveSet> moves_into_;
  Steps<moves> steps_;
  std::array<double, moves.size()> runs_m_{};
  /// The moves' lengths, shortened so that they stay lower bounds after rounding.
  std::array<double, moves.size()> short_runs_m_{};
  /// A power of two above the cost of any likely route. Adding it and taking it away again does the rounding.
  double rounder_ = 0;
};

}  // namespace cairn
