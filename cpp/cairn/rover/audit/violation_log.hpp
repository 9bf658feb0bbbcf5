#pragma once

#include <array>
#include <optional>
#include <vector>

#include "cairn/rover/route.hpp"
#include "cairn/rover/traversability/traversability.hpp"

namespace cairn {

/// Faults of one kind that are nearer than this along a route are one stretch of bad ground.
inline constexpr double joining_gap_m = 3;

/// Gathers faults, in their order along a route, into violations.
class ViolationLog {
 public:
  explicit ViolationLog(const Surface& surface) : surface_(surface) {}

  /// `point` is in grid coordinates.
  void note(const Fault& fault, Vec2 point, Interval along_m);
  std::vector<Violation> finish() &&;

 private:
  const Surface& surface_;
  std::vector<Violation> violations_;
  /// For each kind, the latest violation, which the next fault may prolong.
  std::array<std::optional<std::size_t>, hazard_words.size()> latest_;
};

/// "From 12 m along, for 3 m, at ...: a step of 0.40 m, past max_step_m (0.22 m)."
std::string describe(const Violation& violation, const Keepout& keepout);

}  // namespace cairn
