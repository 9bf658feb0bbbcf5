#pragma once

#include <span>

#include "cairn/maze/flight.hpp"

namespace cairn::maze {

inline constexpr int max_seeds = 100'000;

/// The measures of one planner's flight through the maze of one seed.
struct Trial {
  std::uint64_t seed = 0;
  Planner planner = Planner::safe;
  Outcome outcome = Outcome::success;
  /// Infinite if it did not arrive.
  double arrival_s = 0;
  double length_m = 0;
  std::size_t collisions = 0;
  /// Infinite without spheres, or without a trajectory.
  double least_clearance_m = 0;
  std::string failure;
};

Trial trial_of(const Flight& flight, std::uint64_t seed);

/// All the trials of one planner.
struct Summary {
  Planner planner = Planner::safe;
  std::size_t seeds = 0;
  /// How many trials had each outcome.
  std::array<std::size_t, outcome_names.size()> outcomes{};
  double success_share = 0;
  std::size_t flights_with_collisions = 0;
  std::size_t collisions = 0;
  /// Anything but a success counts as infinite, so that failing on the hard seeds cannot improve either median.
  double median_arrival_s = 0;
  double median_length_m = 0;
  double least_clearance_m = std::numeric_limits<double>::infinity();
};

/// One for each planner that has a trial.
std::vector<Summary> summarise(std::span<const Trial> trials);

/// The built-in planners that can fly under a rule.
std::vector<Planner> planners_for(Rule rule);

/// Flies each planner through the mazes of that many seeds, counting up from the scene's.
Job<std::vector<Trial>> run_trials(Scene scene, int seeds, std::vector<Planner> planners);

}  // namespace cairn::maze
