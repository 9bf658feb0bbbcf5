#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cairn/rover/planner.hpp"

namespace cairn {

inline constexpr Interval stress_trial_counts{1, 10'000};

struct StressOptions {
  int trials = 100;
  std::uint64_t seed = 1;
  /// The share of the site that each trial's obstacles cover. With much less, routes keep to the plan, and narrow
  /// places look like any other.
  double coverage = 0.1;
  /// An obstacle's full width and length are each drawn between these.
  double min_size_m = 1;
  double max_size_m = 4;
};

/// Throws `bad_setting`, naming the option.
void validate(const StressOptions& options);

struct StressTrial {
  /// Where a leg has no route: the last place on its plan that the rover can still get to.
  struct Cut {
    std::size_t leg = 0;
    Position position;
  };

  double coverage = 0;
  std::vector<Cut> cuts;
  /// Without cuts, how much longer and costlier the mission has become, as shares of the plan's.
  double detour = 0;
  double extra_cost = 0;
};

struct Stress {
  StressOptions options;
  /// With no new obstacles.
  Route plan;
  std::vector<StressTrial> trials;
  /// For each cell, the share of the uncut trials whose route covers it, taken as `corridor_m` wide.
  Grid<float> heat;
  double corridor_m = 0;
  std::vector<std::string> warnings;
};

/// Plans the mission, and then again in the same order among each trial's obstacles. Throws what `Planner::plan` does.
/// `planner` must outlive the job.
Job<Stress> stress_test(Planner& planner, std::vector<Waypoint> waypoints, PlanOptions plan_options,
                        StressOptions options);

/// The obstacles of one trial, as 1 in their cells. They leave the rover room to move at each of `stops`.
Job<Grid<std::uint8_t>> stress_field(const MoveGraph& graph, std::vector<Cell> stops, StressOptions options, int trial);

}  // namespace cairn
