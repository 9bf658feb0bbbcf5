#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "cairn/rover/rover.hpp"

namespace cairn::test {

/// docs/rover-model.md written out plainly for 1 m cells, sharing no code with the planner. It leaves out the two cells
/// at the edge, so give it terrain with a wall there.
class Reference {
 public:
  Reference(const Grid<float>& height_m, const Rover& rover) : height_m_(height_m), rover_(rover) {}

  [[nodiscard]] bool can_drive(Vec2 from, Vec2 to) const {
    const Vec2 heading = (to - from) / norm(to - from);
    for (int row = static_cast<int>(std::min(from.y, to.y)) - 2; row <= std::max(from.y, to.y) + 2; ++row) {
      for (int col = static_cast<int>(std::min(from.x, to.x)) - 2; col <= std::max(from.x, to.x) + 2; ++col) {
        if (gap_m({col, row}, from, to) < rover_.width_m / 2 - 1e-5 && !is_legal({col, row}, heading)) return false;
      }
    }
    return true;
  }

  /// Dijkstra's algorithm, to every cell.
  [[nodiscard]] Grid<double> costs_from(Cell start) const {
    Grid<double> costs(height_m_.size(), HUGE_VAL);
    std::priority_queue<std::pair<double, Cell>, std::vector<std::pair<double, Cell>>, std::greater<>> queue;
    for (queue.emplace(0, start); !queue.empty();) {
      const auto [cost, cell] = queue.top();
      queue.pop();
      if (std::isfinite(costs[cell])) continue;
      costs[cell] = cost;
      for (int index = 0; index < 25; ++index) {
        const Cell move{index % 5 - 2, index / 5 - 2};
        const Cell next = cell + move;
        if (std::gcd(move.col, move.row) != 1 || !std::isinf(costs.value_or(next, 0)) ||
            !can_drive(centre_of(cell), centre_of(next))) {
          continue;
        }
        const double run_m = std::hypot(move.col, move.row);
        const double rise_m = z(next) - z(cell);
        const double share = rise_m > 0 ? rover_.slope_multiplier / rover_.max_climb_deg
                                        : -rover_.downhill_multiplier / rover_.max_descent_deg;
        queue.emplace(cost + std::hypot(run_m, rise_m) * (1 + share * degrees(rise_m / run_m)), next);
      }
    }
    return costs;
  }

 private:
  static double degrees(double gradient) { return std::atan(gradient) * 180 / std::numbers::pi; }

  /// Between a cell and a segment, by ternary search along the segment.
  static double gap_m(Cell cell, Vec2 from, Vec2 to) {
    const auto gap_at = [&](double share) {
      const Vec2 offset = from + (to - from) * share - centre_of(cell);
      return norm({std::max(std::abs(offset.x) - 0.5, 0.0), std::max(std::abs(offset.y) - 0.5, 0.0)});
    };
    const double across_m = std::abs(cross(to - from, centre_of(cell) - from)) / norm(to - from);
    if (across_m > 2) return across_m;
    Interval shares{0, 1};
    while (shares.size() > 1e-7) {
      const double third = shares.size() / 3;
      if (gap_at(shares.low + third) < gap_at(shares.high - third)) {
        shares.high -= third;
      } else {
        shares.low += third;
      }
    }
    return gap_at(shares.low);
  }

  [[nodiscard]] double z(Cell cell) const { return height_m_.value_or(cell, NAN); }

  [[nodiscard]] bool is_within_limits(Vec2 uphill, Vec2 heading, double allowance_deg) const {
    const double pitch_deg = degrees(dot(uphill, heading));
    return pitch_deg <= rover_.max_climb_deg + allowance_deg && -pitch_deg <= rover_.max_descent_deg + allowance_deg &&
           std::abs(degrees(cross(uphill, heading))) <= rover_.max_side_tilt_deg + allowance_deg;
  }

  [[nodiscard]] bool is_legal(Cell cell, Vec2 heading) const {
    for (const Cell axis : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
      const auto rise = [&](int step) { return z(cell + axis * (step + 1)) - z(cell + axis * step); };
      if (!(std::abs(rise(0) - (rise(-1) + rise(1)) / 2) <= rover_.max_step_m)) return false;
    }
    const auto across = [&](int side) {
      return Vec2{z(cell + Cell{1, side}) - z(cell + Cell{-1, side}),
                  z(cell + Cell{side, 1}) - z(cell + Cell{side, -1})} /
             2;
    };
    return is_within_limits((across(-1) + across(0) + across(1)) / 3, heading, 0) &&
           is_within_limits(across(0), heading, 1);
  }

  const Grid<float>& height_m_;
  Rover rover_;
};

}  // namespace cairn::test
