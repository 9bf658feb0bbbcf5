#pragma once

#include <optional>

#include "cairn/rover/planning/grid/move_graph.hpp"

namespace cairn {

/// Finds legs in a `MoveGraph`, and keeps two trees: one grown from a start, and one from a goal. While a waypoint is
/// dragged, these are its two neighbours, and each new position costs only the little that they must grow. The path is
/// the same whichever tree finds it.
class LegSearch {
 public:
  /// Only a tree from the start shows where the rover can get to, so that is grown whenever there is no path.
  Job<std::optional<Path>> find(const MoveGraph& graph, Node start, Node goal, bool is_goal_fixed);

  /// The tree from the last start that had no path.
  [[nodiscard]] const PathSearch& from_start() const { return from_start_; }
  /// For any other search.
  PathSearch& scratch() {
    start_.reset();
    return from_start_;
  }
  /// When the graph changes.
  void forget() { start_ = goal_ = std::nullopt; }

 private:
  [[nodiscard]] std::vector<Node> nodes_to_goal(const MoveGraph& graph, Node start) const;

  PathSearch from_start_;
  PathSearch from_goal_;
  /// The roots of those that are still good.
  std::optional<Node> start_;
  std::optional<Node> goal_;
};

}  // namespace cairn
