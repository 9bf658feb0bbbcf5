#pragma once

#include <variant>
#include <vector>

#include "cairn/rover/planning/visits.hpp"

namespace cairn {

/// Finds the legs from each visit to the next, and remembers them for the next plan. It is good for one model
/// and one graph.
class LegChain {
 public:
  struct Failure {
    std::size_t leg = 0;
    LegRequest request;
    Impasse impasse;
  };
  using Outcome = std::variant<std::vector<LegPath>, Failure>;

  /// Where the rover cannot turn round at a stop, a leg leaves as the one before it arrived. If it cannot, that one is
  /// planned again to arrive another way.
  Job<Outcome> find(RouteModel& model, const std::vector<Visit>& visits, std::optional<Approach> start, Vec2 cell_m);

  Job<LegOutcome> find_leg(RouteModel& model, LegRequest request);

 private:
  struct KnownLeg {
    LegRequest request;
    LegPath path;
  };

  /// The leg, and any search at its end.
  Job<LegOutcome> find_visit(RouteModel& model, LegRequest request, const Visit& visit, Vec2 cell_m);

  /// The legs of the last route, and of any later plans that failed or were cancelled.
  std::vector<KnownLeg> known_;
};

}  // namespace cairn
