#include "cairn/rover/cost/slope_cost.hpp"

#include <algorithm>

namespace cairn {

double SlopeCost::of_drive(const Site& site, Vec2 from, Vec2 to) const {
  const int pieces = piece_count(from, to);
  const double run_m = norm((to - from) * site.frame.cell_m()) / pieces;
  double cost = 0;
  double height_m = height_at(site.height_m, from);
  for (int piece = 1; piece <= pieces; ++piece) {
    const double next_m = height_at(site.height_m, lerp(from, to, 1.0 * piece / pieces));
    cost += of(run_m, std::isnan(next_m - height_m) ? 0 : next_m - height_m);
    height_m = next_m;
  }
  return cost;
}

Interval SlopeCost::bounds_of_drive(const Site& site, Vec2 from, Vec2 to, int stride) const {
  constexpr Interval unknown{0, HUGE_VAL};
  const GridSize size = site.size();
  const Box inner{{1, size.cols - 1.0}, {1, size.rows - 1.0}};
  if (!inner.contains(from) || !inner.contains(to) || from == to) return unknown;
  const int pieces = piece_count(from, to);
  const double run_m = norm((to - from) * site.frame.cell_m()) / pieces;
  // `height_at`, without its care for edges and unknown ground.
  const auto height_m = [heights = site.height_m.values().data(), cols = size.cols, first = from - Vec2{0.5, 0.5},
                         step = (to - from) / pieces](int piece) {
    const Vec2 point = first + step * piece;
    const Cell corner{static_cast<int>(point.x), static_cast<int>(point.y)};
    const Vec2 share = point - as_vector(corner);
    const float* const south = heights + (corner.row * cols + corner.col);
    const Vec2 sides = Vec2{south[0], south[1]} * (1 - share.y) + Vec2{south[cols], south[cols + 1]} * share.y;
    return sides.x + (sides.y - sides.x) * share.x;
  };
  double lower = 0;
  double excess = 0;
  double before_m = height_m(0);
  for (int piece = 0; piece < pieces;) {
    const int count = std::min(stride, pieces - piece);
    piece += count;
    const double rise_m = height_m(piece) - before_m;
    before_m += rise_m;
    lower += least(count * run_m, rise_m);
    // d·s is at most the rise times d/run, and that is at most 1 + (rise/run)²/2.
    excess += least_for_rise(rise_m) * rise_m * rise_m;
  }
  if (std::isnan(lower)) return unknown;
  constexpr double rounding = 1e-7;
  return {lower * (1 - rounding), stride > 1 ? HUGE_VAL : (lower + excess / (2 * run_m * run_m)) * (1 + rounding)};
}

}  // namespace cairn
