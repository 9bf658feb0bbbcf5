#include "cairn/rover/planning/grid/move_rows.hpp"

#include <bit>
#include <map>

#include "cairn/rover/cost/margin_cost.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

/// A run of 2^`doublings` cells along a row, from an offset.
struct Window {
  Cell offset;
  int doublings = 0;

  friend auto operator<=>(Window, Window) = default;
};

/// The ground that each move sweeps, as windows with the moves that cover them. Any run of cells is two windows that
/// overlap, so the work grows with the sweep's width and not with its area.
using Stencil = std::map<Window, MoveSet>;

Stencil stencil_for(double half_width_m, Vec2 cell_m) {
  Stencil stencil;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    Sweep(centre_of({}), centre_of(moves[move]), 2 * half_width_m, cell_m)
        .for_each_row([&](int row, int first, int last) {
          const int doublings = std::bit_width(static_cast<unsigned>(last - first + 1)) - 1;
          for (const int col : {first, last + 1 - (1 << doublings)}) stencil[{{col, row}, doublings}] |= 1U << move;
        });
  }
  return stencil;
}

/// The headings that are legal throughout each window, for the rows around one that moves north. Off the grid there are
/// none.
class WindowRows {
 public:
  /// No stencil reaches further than `reach`.
  WindowRows(const Grid<MoveSet>& headings, Cell reach, int first_row)
      : headings_(headings),
        reach_(reach),
        sizes_(std::bit_width(2U * static_cast<unsigned>(reach.col) + 1)),
        ring_({headings.size().cols + 2 * reach.col, (2 * reach.row + 1) * sizes_}),
        next_row_(first_row - reach.row) {}

  /// The moves from each cell of `row` whose sweep is legal. Rows must be asked for in order.
  void sweep(int row, const Stencil& stencil, std::span<MoveSet> legal) {
    while (next_row_ <= row + reach_.row) add_row(next_row_++);
    std::ranges::fill(legal, every_move);
    for (const auto& [window, sweeping] : stencil) {
      const MoveSet* const from =
          windows(row + window.offset.row, window.doublings).data() + reach_.col + window.offset.col;
      MoveSet* __restrict const to = legal.data();
      const auto others = static_cast<MoveSet>(~sweeping);
      for (std::size_t col = 0; col < legal.size(); ++col) to[col] &= from[col] | others;
    }
  }

 private:
  std::span<MoveSet> windows(int row, int doublings) {
    return ring_.row((row + reach_.row) % (2 * reach_.row + 1) * sizes_ + doublings);
  }

  void add_row(int row) {
    std::ranges::fill(windows(row, 0), 0);
    if (headings_.contains({0, row})) std::ranges::copy(headings_.row(row), windows(row, 0).begin() + reach_.col);
    for (int doublings = 1; doublings < sizes_; ++doublings) {
      const std::span<const MoveSet> halves = windows(row, doublings - 1);
      MoveSet* __restrict const wholes = windows(row, doublings).data();
      const std::size_t half = std::size_t{1} << (doublings - 1);
      for (std::size_t col = 0; col + half < halves.size(); ++col) wholes[col] = halves[col] & halves[col + half];
    }
  }

  const Grid<MoveSet>& headings_;
  Cell reach_;
  int sizes_;
  Grid<MoveSet> ring_;
  int next_row_;
};

/// A move's grade is the number of stencils that it fails. Failing one means failing every wider one, so each bit of
/// the grade is the XOR of the failures at fixed intervals.
void grade_row(WindowRows& windows, int row, std::span<const Stencil> widest_first, std::span<MoveGrades> grades) {
  std::vector<MoveSet> legal(grades.size());
  Grid<MoveSet> bits({static_cast<int>(grades.size()), 3});
  for (int count = 1; const Stencil& stencil : widest_first) {
    windows.sweep(row, stencil, legal);
    for (int bit = 0; count % (1 << bit) == 0; ++bit) {
      MoveSet* __restrict const flipped = bits.row(bit).data();
      for (std::size_t col = 0; col < legal.size(); ++col) flipped[col] ^= ~legal[col];
    }
    ++count;
  }
  for (int col = 0; MoveGrades& grade : grades) {
    grade.bits = {bits[{col, 0}], bits[{col, 1}], bits[{col, 2}]};
    ++col;
  }
}

Job<> avoid_zones(MoveRows& found, const Keepout& keepout, Vec2 cell_m, Rover rover, double reach_m) {
  constexpr double rounding_m = 1e-6;
  const MarginCost cost(rover);
  const Cell first{0, found.first_row};
  const auto avoid_side = [&](Cell cell, const Keepout::Side& side) {
    MoveSet& allowed = found.allowed[cell - first];
    const Vec2 centre_m = centre_of(cell) * cell_m;
    const Vec2 to_side_m = lerp(side.line_m.from, side.line_m.to, side.line_m.share_at(centre_m)) - centre_m;
    const double centre_gap_m = norm(to_side_m) - side.radius_m;
    if (centre_gap_m > reach_m) return;
    // The side lies wholly beyond its nearest point, so a move gets no nearer to it than it goes in that direction.
    const Vec2 nearer_m = to_side_m * cell_m / std::max(norm(to_side_m), rounding_m);
    const MoveGrades grades = cost.is_free() ? MoveGrades{} : found.grades[cell - first];
    const double centre_margin_m = centre_gap_m - rover.width_m / 2 - rounding_m;
    unsigned could_change = 0;
#pragma GCC unroll 16
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const double least_margin_m = centre_margin_m - greater(dot(nearer_m, as_vector(moves[move])), 0.0);
      could_change |= unsigned{least_margin_m <= cost.least_margin_m(grades.of(move))} << move;
    }
    for (unsigned left = allowed & could_change; left != 0; left &= left - 1) {
      const auto move = static_cast<std::size_t>(std::countr_zero(left));
      const std::size_t grade = grades.of(move);
      const double gap_m = side.gap_m(Segment{centre_m, centre_of(cell + moves[move]) * cell_m});
      if (gap_m < rover.width_m / 2 + rover.min_margin_m) {
        allowed &= ~(1U << move);
      } else if (!cost.is_free()) {
        found.grades[cell - first].set(
            move, std::clamp(cost.grade_of(gap_m - rover.width_m / 2), grade, MarginCost::grade_count - 1));
      }
    }
  };
  const auto block = [&](Keepout::Run run) {
    for (Cell cell{run.first_col, run.row}; cell.col <= run.last_col; ++cell.col) found.allowed[cell - first] = 0;
  };
  const Interval rows{1.0 * found.first_row, 1.0 * found.first_row + found.allowed.size().rows};
  co_await keepout.for_each_run_near(rows, reach_m, block, [&](Keepout::Run run, const Keepout::Side& side) {
    for (Cell cell{run.first_col, run.row}; cell.col <= run.last_col; ++cell.col) {
      if (found.allowed[cell - first] != 0) avoid_side(cell, side);
    }
  });
}

}  // namespace

Job<MoveRows> find_moves(const Grid<MoveSet>& headings, const Keepout& keepout, Vec2 cell_m, Rover rover,
                         Interval changed_rows) {
  const MarginCost cost(rover);
  const double widest_m = rover.width_m / 2 + cost.least_margin_m(0);
  const Cell reach = cell_at(Vec2{widest_m, widest_m} / cell_m) + Cell{4, 4};
  const Interval rows =
      Interval{changed_rows.low - reach.row, changed_rows.high + reach.row}.within(headings.size().box().y);
  if (rows.size() < 1) co_return {};

  const auto first_row = static_cast<int>(rows.low);
  const GridSize size{headings.size().cols, static_cast<int>(std::ceil(rows.high)) - first_row};
  MoveRows found{first_row, Grid<MoveSet>(size), Grid<MoveGrades>(cost.is_free() ? GridSize{} : size)};
  std::array<Stencil, MarginCost::grade_count> stencils;
  for (std::size_t grade = 0; grade < MarginCost::grade_count; ++grade) {
    stencils[grade] = stencil_for(rover.width_m / 2 + cost.least_margin_m(grade), cell_m);
  }
  WindowRows windows(headings, reach, first_row);
  co_await for_each_index("Finding where the rover fits", size.rows, [&](int row) {
    windows.sweep(first_row + row, stencils.back(), found.allowed.row(row));
    if (!cost.is_free())
      grade_row(windows, first_row + row, std::span(stencils).first(stencils.size() - 1), found.grades.row(row));
  });
  co_await avoid_zones(found, keepout, cell_m, rover, widest_m + 2 * norm(cell_m));
  co_return found;
}

}  // namespace cairn
