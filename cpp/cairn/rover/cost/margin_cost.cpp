#include "cairn/rover/cost/margin_cost.hpp"

#include "cairn/rover/vehicle/footprint.hpp"

namespace cairn {

// It jumps where the full margin is lost, so that a route takes a real detour to keep it. Then it rises ever more
// steeply, so that a route keeps to the middle of a gap.
const std::array<double, MarginCost::grade_count> MarginCost::per_m{0, 0.25, 4, 6, 9, 14, 22, 36};

MarginCost::MarginCost(const Rover& rover) : is_free_(rover.position_error_m <= rover.min_margin_m) {
  constexpr double narrow_grades = grade_count - 1 - last_full_grade;
  const double span_m = rover.wanted_margin_m() - rover.min_margin_m;
  for (std::size_t grade = last_full_grade; grade < grade_count; ++grade) {
    least_m_[grade] = rover.min_margin_m + span_m * static_cast<double>(grade_count - 1 - grade) / narrow_grades;
  }
  least_m_[0] = rover.wanted_margin_m() + (is_free_ ? 0 : Footprint(rover).overhang_m());
}

}  // namespace cairn
