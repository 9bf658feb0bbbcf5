#pragma once

#include <functional>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/planning/leg.hpp"
#include "cairn/rover/planning/searches/swath.hpp"

namespace cairn {

struct SearchRequest {
  SearchDisc disc;
  /// At or near its centre.
  Anchor start;
  /// Unset if the rover may set off at any heading.
  std::optional<Approach> approach;

  [[nodiscard]] bool is_like(const SearchRequest& other) const {
    return disc == other.disc && start.is_at(other.start) && approach == other.approach;
  }
};

/// Drives the rings of a disc, by `find_leg` where something is in the way, and then goes back for the largest patches
/// that it missed. It ends where the rover can drive on.
Job<Excursion> plan_search(const MoveGraph& graph, SearchRequest request,
                           std::function<Job<LegOutcome>(LegRequest)> find_leg);

}  // namespace cairn
