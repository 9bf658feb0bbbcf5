#pragma once

#include <vector>

#include "cairn/terrain/lidar/draft.hpp"

namespace cairn {

struct Return {
  /// From the centre of the cell that was asked about.
  float x_m = 0;
  float y_m = 0;
  float z_m = 0;
  ReturnKind kind = ReturnKind::solid;
  /// No other lies close to it, yet it is not a stray: it may be on a wire or a twig.
  bool is_lone = false;

  [[nodiscard]] Vec2 at_m() const { return {x_m, y_m}; }
};

/// The returns that a dense survey's bins have kept, by cell. The bins must outlive it.
class Returns {
 public:
  Returns(const PointBins& bins, const SiteDraft& draft);

  /// Leaves out, from here on, the returns that hang alone above or below a well-sampled surface.
  Job<> drop_strays();

  /// Replaces `found` by the returns of `cell` and then of the cells up to `reach` from it. Returns how many are the
  /// cell's own.
  std::size_t gather(Cell cell, int reach, std::vector<Return>& found) const;

  /// Strays included.
  [[nodiscard]] int count_in(Cell cell) const { return ground_[cell].size() + objects_[cell].size(); }

  /// A reach of at least a quarter of a metre, which holds some fifty returns.
  [[nodiscard]] int near_reach() const { return near_reach_; }

 private:
  /// A bit for each return of a cell, in the order of `for_each_in`.
  using Marks = std::uint32_t;
  static_assert(2 * SampleBin::capacity <= 32);

  /// Calls `visit(Return, its mark)`, for strays too.
  template <class Visit>
  void for_each_in(Cell source, Cell origin, Visit visit) const;
  [[nodiscard]] Marks find_lone(Cell cell, std::vector<Return>& scratch) const;
  [[nodiscard]] Marks find_strays(Cell cell) const;

  GridSize size_;
  double cell_m_;
  int near_reach_;
  BinGrid<SampleBin> ground_;
  BinGrid<SampleBin> objects_;
  Grid<Marks> lone_;
  Grid<Marks> strays_;
};

}  // namespace cairn
