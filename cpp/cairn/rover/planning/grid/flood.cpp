#include "cairn/rover/planning/grid/flood.hpp"

#include <algorithm>

namespace cairn {
namespace {

class Flood {
 public:
  Flood(Grid<std::uint8_t>& marks, std::uint8_t mark, MovesInRow moves_in_row)
      : marks_(marks), mark_(mark), moves_in_row_(std::move(moves_in_row)) {}

  [[nodiscard]] bool is_done() const { return open_.empty(); }
  [[nodiscard]] double marked_share() const { return marked_ / static_cast<double>(marks_.size().cell_count()); }

  /// Marks a cell, and as far as it leads east and west.
  void add_run(Cell cell) {
    constexpr unsigned east = 1U;
    constexpr unsigned west = 1U << opposite_of(0);
    const MoveSet* const allowed = moves_in_row_(cell.row).data();
    std::uint8_t* const row = marks_.row(cell.row).data();
    int first = cell.col;
    int last = cell.col;
    while (first > 0 && (allowed[first] & west) != 0 && row[first - 1] == 0) --first;
    while (last + 1 < marks_.size().cols && (allowed[last] & east) != 0 && row[last + 1] == 0) ++last;
    std::fill(row + first, row + last + 1, mark_);
    marked_ += last + 1 - first;
    open_.push_back({cell.row, first, last});
  }

  void spread_some() {
    constexpr int runs_per_pause = 256;
    for (int count = 0; count < runs_per_pause && !is_done(); ++count) {
      const Run run = open_.back();
      open_.pop_back();
      const MoveSet* const allowed = moves_in_row_(run.row).data();
      for (std::size_t move = 0; move < moves.size(); ++move) spread(run, allowed, move);
    }
  }

 private:
  struct Run {
    int row;
    int first_col;
    int last_col;
  };

  void spread(Run run, const MoveSet* allowed, std::size_t move) {
    const Cell step = moves[move];
    const int first = std::max(run.first_col + step.col, 0);
    const int last = std::min(run.last_col + step.col, marks_.size().cols - 1);
    if (step.row == 0 || first > last || !marks_.contains({0, run.row + step.row})) return;
    const std::uint8_t* const row = marks_.row(run.row + step.row).data();
    const std::uint8_t* const end = row + last + 1;
    for (const std::uint8_t* next = row + first; next != end; ++next) {
      if (*next != 0) next = std::find(next, end, std::uint8_t{0});
      if (next == end) return;
      const auto col = static_cast<int>(next - row);
      if ((allowed[col - step.col] >> move & 1U) != 0) add_run({col, run.row + step.row});
    }
  }

  Grid<std::uint8_t>& marks_;
  std::uint8_t mark_;
  MovesInRow moves_in_row_;
  /// Marked, but not yet spread from.
  std::vector<Run> open_;
  double marked_ = 0;
};

}  // namespace

Job<> flood(Grid<std::uint8_t>& marks, Cell seed, std::uint8_t mark, MovesInRow moves_in_row) {
  Flood water(marks, mark, std::move(moves_in_row));
  for (water.add_run(seed); !water.is_done(); water.spread_some())
    co_yield Progress{"Finding what is in the way", water.marked_share()};
}

}  // namespace cairn
