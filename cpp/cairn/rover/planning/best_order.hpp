#pragma once

#include "cairn/rover/planning/leg_chain.hpp"
#include "cairn/rover/planning/leg_costs.hpp"

namespace cairn {

/// Puts the targets in their cheapest order. Returns whether no other can be cheaper, which is not known for many
/// targets, nor where one leg depends on how the last arrived.
Job<bool> find_best_order(RouteModel& model, LegChain& legs, PathCosts& known, std::vector<Visit>& visits,
                          const PlanOptions& options);

}  // namespace cairn
