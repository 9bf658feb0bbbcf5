#include "cairn/rover/audit/violation_log.hpp"

#include <fmt/format.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/audit/excess.hpp"

namespace cairn {
namespace {

/// Its limit is the least that is allowed, and not the most.
bool is_shortfall(Hazard hazard) { return hazard == Hazard::turn_radius || hazard == Hazard::margin; }

double limit_of(Hazard hazard, const Rover& rover) {
  if (hazard == Hazard::turn_tilt) return rover.turn_tilt_limit_deg();
  return rover.*std::ranges::find(rover_settings, words_for(hazard).setting, &RoverSetting::key)->value;
}

}  // namespace

void ViolationLog::note(const Fault& fault, Vec2 point, Interval along_m) {
  std::optional<std::size_t>& latest = latest_.at(static_cast<std::size_t>(fault.hazard));
  const bool is_new = !latest || violations_[*latest].zone != fault.zone ||
                      along_m.low > violations_[*latest].along_m.high + joining_gap_m;
  if (is_new) {
    latest = violations_.size();
    violations_.push_back({.hazard = fault.hazard,
                           .limit = fault.value ? limit_of(fault.hazard, surface_.rover()) : 0,
                           .zone = fault.zone});
  }
  Violation& violation = violations_[*latest];
  violation.along_m.include(along_m);
  const bool is_worse = is_shortfall(fault.hazard) ? fault.value < violation.value : fault.value > violation.value;
  if (!is_new && !is_worse) return;
  violation.value = fault.value;
  violation.position = surface_.site().frame.position_of(point);
}

std::vector<Violation> ViolationLog::finish() && {
  for (Violation& violation : violations_) violation.message = describe(violation, surface_.keepout());
  return std::move(violations_);
}

std::string describe(const Violation& violation, const Keepout& keepout) {
  const HazardWords& words = words_for(violation.hazard);
  std::string what = violation.zone ? keepout.area_of(*violation.zone) : std::string(words.phrase);
  if (violation.value) {
    const bool is_length = words.setting.ends_with("_m");
    what += fmt::format(" of {0}{1}, {2} {3} ({4:g}{1})",
                        describe_excess(*violation.value, violation.limit, is_length ? 2 : 1), is_length ? " m" : "°",
                        is_shortfall(violation.hazard) ? "under" : "past", words.setting, violation.limit);
  }
  const std::string extent =
      violation.along_m.size() > 0 ? fmt::format(" for {},", describe_distance(violation.along_m.size())) : "";
  return fmt::format("From {:.0f} m along,{} at {}: {}.", violation.along_m.low, extent, describe(violation.position),
                     what);
}

}  // namespace cairn
