#pragma once

#include "cairn/rover/planning/leg_chain.hpp"

namespace cairn {

/// Puts the targets in their cheapest order. Returns whether no other can be cheaper, which is not known for many
/// targets, nor where one leg depends on how the last arrived.
Job<bool> find_best_order(RouteModel& model, LegChain& legs, std::vector<Visit>& visits, const PlanOptions& options);

}  // namespace cairn
