#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"

namespace cairn {

/// What it takes the rover to get from one position to every other, by the cheapest way.
struct Reach {
  struct Arrival {
    double cost = 0;
    double time_s = 0;
  };
  struct Contour {
    double level = 0;
    /// A line ends where it meets ground that the rover cannot reach.
    std::vector<std::vector<Position>> lines;
  };

  Position from;
  ReachOptions::By by = ReachOptions::By::time;
  /// On the site's grid. NaN where the rover cannot get to.
  Grid<float> cost;
  Grid<float> time_s;
  double reachable_m2 = 0;
  double max_cost = 0;
  double max_time_s = 0;
  /// For each of the mission's waypoints, by a leg that is planned to it.
  std::vector<std::optional<Arrival>> waypoints;
  /// Lowest first.
  std::vector<Contour> contours;
  std::vector<std::string> warnings;
};

/// The map that the mission's `reach` asks for, or else the usual one. The graph has the mission's zones and costs: see
/// `Planner::prepare`. Throws as a plan would for its start.
Job<Reach> find_reach(const MoveGraph& graph, Mission mission);

}  // namespace cairn
