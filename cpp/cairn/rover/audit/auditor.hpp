#pragma once

#include <array>
#include <optional>
#include <vector>

#include "cairn/rover/route.hpp"
#include "cairn/rover/traversability/surface.hpp"

namespace cairn {

/// Finds where a route breaks the rules that the `surface` model plans by. It forgives what rounding coordinates for a
/// file can do: a centimetre on each side, and a twentieth of a degree.
class Auditor {
 public:
  explicit Auditor(const Surface& surface) : surface_(surface) {}

  /// One short piece, which lies at `along_m` of the route, of a straight line that is `line_run_m` long.
  void inspect(Vec2 from, Vec2 to, Interval along_m, double line_run_m);
  /// In the order met.
  std::vector<Violation> finish() &&;

 private:
  void inspect_cell(Cell cell, Vec2 heading, double slack_deg);
  void note(Hazard hazard, std::optional<double> value = {}, double limit = 0, std::optional<std::size_t> zone = {});
  [[nodiscard]] std::string sentence(const Violation& violation) const;

  const Surface& surface_;
  Vec2 here_;
  Interval along_m_;
  std::vector<Violation> violations_;
  /// For each kind, the latest violation, which the next piece may prolong.
  std::array<std::optional<std::size_t>, hazard_words.size()> latest_;
};

}  // namespace cairn
