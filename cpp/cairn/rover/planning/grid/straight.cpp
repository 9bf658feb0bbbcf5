#include "cairn/rover/planning/grid/straight.hpp"

#include <algorithm>

#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

/// As long as the longest move. Finer pieces would count bumps that the search does not, to a shortcut's loss.
constexpr double cells_per_costed_piece = 2.25;

Sweep sweep_of(const Surface& surface, Vec2 from, Vec2 to) {
  return {from, to, surface.rover().width_m, surface.cell_m()};
}

double known_rise_m(double from_m, double to_m) { return std::isnan(to_m - from_m) ? 0 : to_m - from_m; }

int piece_count(Vec2 from, Vec2 to, double cells_per_piece) {
  return static_cast<int>(std::ceil(norm(to - from) / cells_per_piece));
}

}  // namespace

bool can_drive(const Surface& surface, Vec2 from, Vec2 to) {
  const Sweep sweep = sweep_of(surface, from, to);
  return sweep.all_cells(surface.easy(), [&](Cell cell) {
    return surface.hazard(cell, sweep.heading()) == Hazard::none;
  }) && !surface.zone_in_the_way(from, to);
}

double drive_cost(const Surface& surface, Vec2 from, Vec2 to) {
  const int pieces = piece_count(from, to, cells_per_costed_piece);
  const double run_m = norm((to - from) * surface.cell_m()) / pieces;
  double cost = 0;
  double height_m = height_at(surface.site().height_m, from);
  for (int piece = 1; piece <= pieces; ++piece) {
    const double next_m = height_at(surface.site().height_m, lerp(from, to, 1.0 * piece / pieces));
    cost += surface.cost(run_m, known_rise_m(height_m, next_m));
    height_m = next_m;
  }
  return cost;
}

Interval drive_cost_bounds(const Surface& surface, Vec2 from, Vec2 to, int stride) {
  constexpr Interval unknown{0, HUGE_VAL};
  const GridSize size = surface.site().size();
  const Box inner{{1, size.cols - 1.0}, {1, size.rows - 1.0}};
  if (!inner.contains(from) || !inner.contains(to) || from == to) return unknown;
  const int pieces = piece_count(from, to, cells_per_costed_piece);
  const double run_m = norm((to - from) * surface.cell_m()) / pieces;
  // `height_at`, without its care for edges and unknown ground.
  const auto height_m = [heights = surface.site().height_m.values().data(), cols = size.cols,
                         first = from - Vec2{0.5, 0.5}, step = (to - from) / pieces](int piece) {
    const Vec2 point = first + step * piece;
    const Cell corner{static_cast<int>(point.x), static_cast<int>(point.y)};
    const Vec2 share = point - as_vector(corner);
    const float* const south = heights + (corner.row * cols + corner.col);
    const Vec2 sides = Vec2{south[0], south[1]} * (1 - share.y) + Vec2{south[cols], south[cols + 1]} * share.y;
    return sides.x + (sides.y - sides.x) * share.x;
  };
  double least = 0;
  double excess = 0;
  double before_m = height_m(0);
  for (int piece = 0; piece < pieces;) {
    const int count = std::min(stride, pieces - piece);
    piece += count;
    const double rise_m = height_m(piece) - before_m;
    before_m += rise_m;
    least += surface.least_cost(count * run_m, rise_m);
    // d·s is at most the rise times d/run, and that is at most 1 + (rise/run)²/2.
    excess += surface.least_slope_cost(rise_m) * rise_m * rise_m;
  }
  if (std::isnan(least)) return unknown;
  constexpr double rounding = 1e-7;
  return {least * (1 - rounding), stride > 1 ? HUGE_VAL : (least + excess / (2 * run_m * run_m)) * (1 + rounding)};
}

std::vector<Stretch> measure_drive(const Surface& surface, Vec2 from, Vec2 to) {
  const int pieces = piece_count(from, to, 1);
  const Vec2 heading = sweep_of(surface, from, to).heading();
  std::vector<Stretch> stretches;
  double height_m = height_at(surface.site().height_m, from);
  for (int piece = 1; piece <= pieces; ++piece) {
    const Vec2 end = lerp(from, to, 1.0 * piece / pieces);
    const Sweep sweep = sweep_of(surface, lerp(from, to, (piece - 1.0) / pieces), end);
    Stretch stretch{.end = end, .end_height_m = height_at(surface.site().height_m, end)};
    stretch.length_m = norm({sweep.run_m(), known_rise_m(height_m, stretch.end_height_m)});
    sweep.for_each_cell([&](Cell cell) {
      const Tilt tilt = tilt_on(surface.gradient(cell), heading);
      stretch.pitch.include(tilt.pitch);
      stretch.side_tilt = std::max(stretch.side_tilt, tilt.side);
    });
    height_m = stretch.end_height_m;
    stretches.push_back(stretch);
  }
  return stretches;
}

double turning_tilt(const Surface& surface, Vec2 from, Vec2 corner, Vec2 to) {
  const Vec2 arriving = sweep_of(surface, from, corner).heading();
  const Vec2 leaving = sweep_of(surface, corner, to).heading();
  double worst = 0;
  sweep_of(surface, corner, corner).for_each_cell([&](Cell cell) {
    const Gradient gradient = surface.gradient(cell);
    const Tilt before = tilt_on(gradient, arriving);
    const Tilt after = tilt_on(gradient, leaving);
    // Between nose up and nose down, the rover stands square across the slope.
    const bool goes_broadside = before.pitch * after.pitch <= 0;
    worst = std::max({worst, before.side, after.side, goes_broadside ? gradient.steepness() : 0});
  });
  return worst;
}

}  // namespace cairn
