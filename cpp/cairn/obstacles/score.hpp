#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/obstacles/judge.hpp"
#include "cairn/obstacles/selection.hpp"

namespace cairn::obstacles {

/// PASSAGE's metrics over a set of problems.
struct Metrics {
  std::size_t tasks = 0;
  /// Problems with no route file. They count as failures.
  std::size_t missing = 0;
  double cost_regret_median = 0;
  double cost_regret_p90 = 0;
  double success_rate = 0;
  double obstacle_violation_rate = 0;
  /// The share that connect and violate nothing. Unlike the violation rate, it cannot gain from a route left out.
  double valid_rate = 0;
  /// The mean over the routes that have a cost, if there are any.
  std::optional<Separation> path;
};

/// One problem of one scene.
struct ScoreRow {
  /// In `Score::scenes`.
  std::size_t scene = 0;
  int side = 0;
  std::string solver;
  bool has_obstacles = false;
  Outcome outcome;

  /// Such as "astar_elevation/obstacles".
  [[nodiscard]] std::string task() const { return solver + "/" + std::string(variant_name(has_obstacles)); }
};

/// A row, with all that it takes to draw it.
struct Exhibit {
  ScoreRow row;
  Endpoints ends;
  /// A sample of the scene's cells, no larger than a picture needs.
  Grid<double> height_m;
  Mask mask;
  std::vector<Cell> route;
  std::vector<Cell> reference;
};

struct Score {
  std::vector<ScenePaths> scenes;
  std::vector<ScoreRow> rows;
  Metrics overall;
  /// By `ScoreRow::task`.
  std::map<std::string, Metrics> by_solver;
  std::map<std::string, Metrics> by_split;
  /// The tasks that the scenes have and that were left out.
  std::vector<std::string> unscored;
  /// The worst route that was given for each of the worst scenes, from the worst down. None is exact.
  std::vector<Exhibit> worst;
  /// Why the first few files failed.
  std::vector<std::string> failures;
  /// Of what could mislead in the totals.
  std::vector<std::string> warnings;
};

/// Scores a planner's routes, which are filed as the scenes' own are under `paths/`. A task is scored on every selected
/// scene or on none. Both trees must outlive the job.
Job<Score> score(const FileTree& scenes, const FileTree& routes, Selection selection = {});

/// Such as "256/test/N061/E081/0000000024".
std::string scene_name(const ScenePaths& scene);

}  // namespace cairn::obstacles
