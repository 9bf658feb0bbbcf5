#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

enum class Autopilot : std::uint8_t { ardupilot, px4 };

inline constexpr int max_simulated_runs = 10'000;
inline constexpr Interval simulated_run_counts{1, max_simulated_runs};

struct SimulationOptions {
  Autopilot follower = Autopilot::ardupilot;
  int runs = 100;
  std::uint64_t seed = 1;
  /// The way that the rover faces as it sets off, clockwise from true north. Without it, along the route.
  std::optional<double> heading_deg;
};

struct Simulation {
  /// A stretch of the route on which some runs break one limit, placed where that is worst.
  struct Breach {
    Violation violation;
    /// The share of all runs that break the limit here.
    double share = 0;
  };
  /// Where the rover really went in one run.
  struct Track {
    std::vector<Position> points;
    bool has_breach = false;
  };

  SimulationOptions options;
  /// The share of runs that break a limit anywhere.
  double breach_share = 0;
  /// The share of runs in which the rover never reaches the end.
  double unfinished_share = 0;
  /// The furthest that the rover strayed from the route, in any run.
  double max_cross_track_m = 0;
  /// The mean duration of a run, with its stops and turns.
  double mean_time_s = 0;
  /// In their order along the route.
  std::vector<Breach> breaches;
  /// The tracks of the first few runs with a breach, and of the first few without.
  std::vector<Track> tracks;
  std::vector<std::string> warnings;
};

/// Drives anyone's route many times, with a model of an autopilot at its default settings and a position error that
/// wanders within the rover's `position_error_m`. It is a model: wheels never slip, and the heading is known exactly.
/// Throws what `check_route` does, and `bad_setting`.
Job<Simulation> simulate(const MoveGraph& graph, std::vector<Waypoint> points, SimulationOptions options = {});

}  // namespace cairn
