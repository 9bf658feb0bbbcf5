#pragma once

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/visits.hpp"

namespace cairn {

/// Measures, times and audits the route that drives these legs, with the first visit's way out and each leg's search.
/// The arguments must outlive the job.
Job<Route> assemble_route(const MoveGraph& graph, const std::vector<Visit>& visits, const std::vector<LegPath>& legs,
                          std::optional<Approach> start);

}  // namespace cairn
