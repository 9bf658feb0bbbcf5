#include "cairn/rover/audit/auditor.hpp"

#include <fmt/format.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/vehicle/sweep.hpp"

namespace cairn {
namespace {

constexpr double forgiven_m = 0.01;
constexpr double forgiven_deg = 0.05;
/// Nine decimals of a degree move each end of a line by up to half this, which turns a short line noticeably.
constexpr double rounding_m = 0.0003;
constexpr double most_forgiven_deg = 0.5;
/// Faults of one kind that are nearer than this are one stretch of bad ground.
constexpr double joining_gap_m = 3;

}  // namespace

void Auditor::inspect(Vec2 from, Vec2 to, Interval along_m, double line_run_m) {
  here_ = lerp(from, to, 0.5);
  along_m_ = along_m;
  const double half_width_m = surface_.rover().width_m / 2 - forgiven_m;
  const Sweep sweep(from, to, 2 * half_width_m, surface_.cell_m());
  const double slack_deg =
      line_run_m > 0 ? std::min(forgiven_deg + to_degrees(rounding_m / line_run_m), most_forgiven_deg) : 0;
  sweep.for_each_cell([&](Cell cell) { inspect_cell(cell, sweep.heading(), slack_deg); });
  if (const auto zone = surface_.keepout().zone_near(from, to, half_width_m)) note(Hazard::zone, {}, 0, zone);
}

void Auditor::inspect_cell(Cell cell, Vec2 heading, double slack_deg) {
  if (surface_.easy().value_or(cell, 0) != 0) return;
  const Rover& rover = surface_.rover();
  const Hazard fixed = surface_.hazard(cell);
  if (fixed == Hazard::step) {
    note(fixed, surface_.step_m(cell), rover.max_step_m);
  } else if (fixed != Hazard::none) {
    note(fixed);
  }
  if (std::isnan(surface_.gradient(cell).x)) return;
  for (const auto& [gradient, allowance_deg] : {std::pair{surface_.gradient(cell), slack_deg},
                                                {surface_.crest_gradient(cell), slack_deg + crest_allowance_deg}}) {
    const Tilt tilt = tilt_on(gradient, heading);
    for (const auto& [hazard, value_deg, limit_deg] :
         {std::tuple{Hazard::climb, slope_deg(tilt.pitch), rover.max_climb_deg},
          {Hazard::descent, slope_deg(-tilt.pitch), rover.max_descent_deg},
          {Hazard::side_tilt, slope_deg(tilt.side), rover.max_side_tilt_deg}}) {
      if (value_deg > limit_deg + allowance_deg) note(hazard, value_deg, limit_deg);
    }
  }
}

void Auditor::note(Hazard hazard, std::optional<double> value, double limit, std::optional<std::size_t> zone) {
  std::optional<std::size_t>& latest = latest_.at(static_cast<std::size_t>(hazard));
  const bool is_new =
      !latest || violations_[*latest].zone != zone || along_m_.low > violations_[*latest].along_m.high + joining_gap_m;
  if (is_new) {
    latest = violations_.size();
    violations_.push_back({.hazard = hazard, .limit = limit, .zone = zone});
  }
  Violation& violation = violations_[*latest];
  violation.along_m.include(along_m_);
  if (!is_new && value <= violation.value) return;
  violation.value = value;
  violation.position = surface_.site().frame.position_of(here_);
}

std::string Auditor::sentence(const Violation& violation) const {
  const HazardWords& words = words_for(violation.hazard);
  std::string what(words.phrase);
  if (violation.zone) what = "no-go " + surface_.keepout().name_of(*violation.zone);
  if (violation.value) {
    const bool is_step = violation.hazard == Hazard::step;
    what += fmt::format(" of {0:.{1}f}{2}, past {3} ({4:g}{2})", *violation.value, is_step ? 2 : 1,
                        is_step ? " m" : "°", words.setting, violation.limit);
  }
  return fmt::format("From {:.0f} m along, for {}, at {}: {}.", violation.along_m.low,
                     describe_distance(violation.along_m.size()), describe(violation.position), what);
}

std::vector<Violation> Auditor::finish() && {
  for (Violation& violation : violations_) violation.message = sentence(violation);
  return std::move(violations_);
}

}  // namespace cairn
