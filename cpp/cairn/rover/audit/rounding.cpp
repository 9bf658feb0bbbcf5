#include "cairn/rover/audit/rounding.hpp"

#include "cairn/rover/route.hpp"
#include "cairn/rover/vehicle/s_curve.hpp"

namespace cairn {
namespace {

/// Every curve is a little inside its corner, so with no allowance the rover would stop at them all.
constexpr double kept_share_of_margin = 0.85;
constexpr int curve_pieces = 8;

/// The parts of a corner's two runs that the rover skips when it cuts across.
class Cut {
 public:
  Cut(const Traversability& ground, const Motion& before, const Motion& after, double before_m, double after_m)
      : ground_(ground),
        before_(before.part(1 - share_of(before, before_m), 1)),
        after_(after.part(0, share_of(after, after_m))) {}

  /// The margin that a way across the corner must keep.
  [[nodiscard]] double margin_m() const {
    double least_m = ground_.rover().wanted_margin_m();
    for (const Motion& motion : {before_, Corner(before_.approach(), after_).turn(), after_}) {
      least_m = ground_.margin(motion, least_m).width_m;
      if (least_m <= 0) break;
    }
    return std::max(kept_share_of_margin * least_m, ground_.rover().min_margin_m);
  }

  /// Whether it is safe to cut across in one straight line, with a turn at each end.
  [[nodiscard]] bool is_safe(double margin_m) const {
    const Motion across = ground_.run(before_.start.point, after_.end.point, after_.is_reversed);
    return ground_.check(across, margin_m) == Hazard::none &&
           ground_.allows(Corner(before_.approach(), across).turn()) &&
           ground_.allows(Motion::turn(across.end.point, across.end.heading, after_.end.heading));
  }

 private:
  [[nodiscard]] double share_of(const Motion& run, double length_m) const {
    return std::min(1.0, length_m / run.length_m(ground_.surface().cell_m()));
  }

  const Traversability& ground_;
  Motion before_;
  Motion after_;
};

bool is_curve_safe(const Traversability& ground, const Motion& before, const Motion& after, double radius_m) {
  const Vec2 cell_m = ground.surface().cell_m();
  const SCurve first(before.start.point * cell_m, before.end.point * cell_m, ground.rover().speed_m_s);
  const SCurve second(after.start.point * cell_m, after.end.point * cell_m, ground.rover().speed_m_s);
  const double overlap_s = first.overlap_s(second, radius_m);
  const auto point_at = [&](int piece) {
    const double time_s = overlap_s * piece / curve_pieces;
    return before.start.point +
           (first.offset_m(first.duration_s() - overlap_s + time_s) + second.offset_m(time_s)) / cell_m;
  };
  const auto from_corner_m = [&](int piece) { return norm((point_at(piece) - before.end.point) * cell_m); };
  const double margin_m = Cut(ground, before, after, from_corner_m(0), from_corner_m(curve_pieces)).margin_m();
  for (int piece = 0; piece < curve_pieces; ++piece) {
    if (ground.check(ground.run(point_at(piece), point_at(piece + 1), after.is_reversed), margin_m) != Hazard::none)
      return false;
  }
  return true;
}

}  // namespace

bool can_round(const Traversability& ground, const Motion& before, const Motion& after) {
  const Corner corner(before.approach(), after);
  if (corner.is_cusp) return false;
  if (corner.is_straight(0.1)) return true;
  const double radius_m = std::max(default_waypoint_radius_m, ground.rover().min_turn_radius_m);
  const auto is_legal = [&](double before_m, double after_m) {
    return Cut(ground, before, after, before_m, after_m).is_safe(ground.rover().min_margin_m);
  };
  return is_legal(radius_m, radius_m) && is_legal(radius_m / 2, radius_m / 2) &&
         is_legal(corner_radius_m, corner_radius_m) && is_legal(corner_radius_m, HUGE_VAL) &&
         is_curve_safe(ground, before, after, radius_m);
}

bool can_turn_early(const Traversability& ground, const Motion& before, const Motion& after, double early_m) {
  const Cut cut(ground, before, after, early_m, HUGE_VAL);
  return cut.is_safe(cut.margin_m());
}

}  // namespace cairn
