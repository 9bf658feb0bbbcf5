#include "cairn/rover/audit/auditor.hpp"

#include <fmt/format.h>

#include "cairn/base/text.hpp"

namespace cairn {
namespace {

constexpr double forgiven_m = 0.01;
constexpr double forgiven_share_of_radius = 0.01;
/// Where a steered rover starts or changes gear, it cannot turn at all.
constexpr double forgiven_standing_turn_deg = 1;

/// Nine decimals of a degree move each end of a line by a fraction of a millimetre, which turns a short line
/// noticeably.
double forgiven_deg(double run_m) { return run_m > 0 ? std::min(0.05 + to_degrees(0.0003 / run_m), 0.5) : 0.05; }

std::string narrow_warning(const std::vector<Narrow>& narrow, double wanted_m) {
  const Narrow& worst = *std::ranges::min_element(narrow, {}, &Narrow::margin_m);
  double length_m = 0;
  for (const Narrow& stretch : narrow) length_m += stretch.along_m.size();
  return fmt::format(
      "The route is narrow in {}: for {} it has less than the {:g} m of margin wanted. The least is {:.2f} m, from {}, "
      "at {}.",
      narrow.size() == 1 ? "one place" : fmt::format("{} places", narrow.size()), describe_distance(length_m), wanted_m,
      worst.margin_m, words_for(worst.hazard).phrase, describe(worst.position));
}

}  // namespace

std::vector<double> Auditor::inspect(const Motion& run, std::span<const double> ends_m) {
  const double run_m = run.length_m(surface_.cell_m());
  if (run_m > 0) last_run_m_ = run_m;
  const Traversability ground(surface_, forgiven_deg(run_m));
  const auto parts = static_cast<int>(ends_m.size()) - 1;
  std::vector<double> margins_m;
  for (const Margin& margin : ground.margins_along(run, parts, margin_range_m(surface_.rover()))) {
    const std::size_t part = margins_m.size();
    const Motion piece = run.part(static_cast<double>(part) / parts, static_cast<double>(part + 1) / parts);
    margins_m.push_back(inspect(ground, piece, margin, {ends_m[part], ends_m[part + 1]}));
  }
  return margins_m;
}

double Auditor::fitting_radius_m(const Corner& corner, double next_run_m) const {
  if (corner.is_cusp || last_run_m_ == 0) return corner.angle_deg() > forgiven_standing_turn_deg ? 0 : HUGE_VAL;
  return std::min(last_run_m_ / (last_tangent_ + corner.tangent_m(1)), next_run_m / corner.tangent_m(1));
}

double Auditor::inspect(const Corner& corner, const Motion& run, double distance_m) {
  const double run_m = run.length_m(surface_.cell_m());
  const double slack_deg = std::max(forgiven_deg(last_run_m_), forgiven_deg(run_m));
  const double range_m = margin_range_m(surface_.rover());
  const bool is_straight = corner.is_straight(2 * slack_deg);
  const double fitting_m = is_straight ? HUGE_VAL : fitting_radius_m(corner, run_m);
  last_tangent_ = is_straight || corner.is_cusp || last_run_m_ == 0 ? 0 : corner.tangent_m(1);
  if (is_straight) return range_m;

  const double radius_m = surface_.rover().min_turn_radius_m;
  if (fitting_m < radius_m * (1 - forgiven_share_of_radius)) {
    violations_.note({Hazard::turn_radius, fitting_m}, corner.point, {distance_m, distance_m});
  }
  const Traversability ground(surface_, slack_deg);
  const double driven_radius_m = std::min(radius_m, fitting_m);
  const double half_m = last_run_m_ > 0 ? corner.tangent_m(driven_radius_m) : 0;
  double least_m = range_m;
  for (const Motion& motion : corner.motions(driven_radius_m, surface_.cell_m())) {
    least_m = std::min(
        least_m, inspect(ground, motion, ground.margin(motion, range_m), {distance_m - half_m, distance_m + half_m}));
  }
  return least_m;
}

double Auditor::inspect(const Traversability& ground, const Motion& motion, Margin margin, Interval along_m) {
  const Rover& rover = surface_.rover();
  const Vec2 here = lerp(motion.start.point, motion.end.point, 0.5);
  // To a millimetre, so that a route which just keeps its margin still does once a file has rounded it.
  const double width_m = round_to(std::max(margin.width_m, 0.0), 1000);
  if (margin.width_m < rover.min_margin_m - forgiven_m) {
    const std::vector<Fault> faults = ground.faults(motion, -forgiven_m);
    for (const Fault& fault : faults) violations_.note(fault, here, along_m);
    if (faults.empty() && rover.min_margin_m > 0) violations_.note({Hazard::margin, width_m}, here, along_m);
  }
  if (width_m >= round_to(rover.wanted_margin_m(), 1000)) return width_m;

  if (narrow_.empty() || along_m.low > narrow_.back().along_m.high + joining_gap_m)
    narrow_.push_back({.margin_m = HUGE_VAL});
  Narrow& narrow = narrow_.back();
  // A turn has no length of its own, so it takes the rover's.
  const double half_m = motion.is_turn ? rover.length_m / 2 : 0;
  narrow.along_m.include({std::max(along_m.low - half_m, 0.0), along_m.high + half_m});
  if (width_m < narrow.margin_m)
    narrow = {narrow.along_m, width_m, surface_.site().frame.position_of(here), margin.hazard};
  return width_m;
}

void Auditor::finish(Route& route) && {
  route.violations = std::move(violations_).finish();
  for (Narrow& narrow : narrow_) narrow.along_m.high = std::min(narrow.along_m.high, route.profile.distance_m.back());
  if (!narrow_.empty()) route.warnings.push_back(narrow_warning(narrow_, surface_.rover().wanted_margin_m()));
  route.narrow = std::move(narrow_);
}

}  // namespace cairn
