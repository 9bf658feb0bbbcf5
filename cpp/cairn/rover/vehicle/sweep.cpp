#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

int whole(double cells) { return static_cast<int>(std::floor(cells)); }

}  // namespace

Sweep::Sweep(Vec2 from, Vec2 to, double width_m, Vec2 cell_m)
    : origin_(cell_at(from)),
      cell_m_(cell_m),
      from_m_((from - as_vector(origin_)) * cell_m),
      to_m_((to - as_vector(origin_)) * cell_m),
      radius_m_(width_m / 2 - graze_m),
      run_m_(norm((to - from) * cell_m)),
      heading_(run_m_ > 0 ? (to - from) * cell_m / run_m_ : Vec2{}),
      first_row_(whole((std::min(from_m_.y, to_m_.y) - radius_m_) / cell_m.y)),
      last_row_(whole((std::max(from_m_.y, to_m_.y) + radius_m_) / cell_m.y)) {}

// The sweep is convex, so within one row it reaches furthest on one of its round ends or straight sides.
std::pair<int, int> Sweep::columns_in(int row) const {
  const Interval band{row * cell_m_.y, (row + 1) * cell_m_.y};
  Interval reached;
  for (const Vec2 end : {from_m_, to_m_}) {
    const double gap = std::clamp(end.y, band.low, band.high) - end.y;
    if (std::abs(gap) > radius_m_) continue;
    const double half_chord = std::sqrt(radius_m_ * radius_m_ - gap * gap);
    reached.include({end.x - half_chord, end.x + half_chord});
  }
  if (heading_.y != 0) {
    for (const double offset : {-radius_m_, radius_m_}) {
      const Vec2 start = from_m_ + Vec2{-heading_.y, heading_.x} * offset;
      for (const double y : {band.low, band.high}) {
        const double along = (y - start.y) / heading_.y;
        if (along >= 0 && along <= run_m_) reached.include(start.x + along * heading_.x);
      }
    }
  }
  if (reached.empty()) return {0, -1};
  return {whole(reached.low / cell_m_.x), whole(reached.high / cell_m_.x)};
}

}  // namespace cairn
