#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"

namespace cairn::obstacles {

/// How far apart two routes lie.
struct Separation {
  /// The mean distance from the cells of each to the other, as a share of the reference's cell count.
  double assd = 0;
  /// In cells.
  double hausdorff_p95 = 0;
};

/// Neither may be empty.
Separation separation(std::span<const Cell> route, std::span<const Cell> reference);

/// PASSAGE's metrics over a set of problems.
struct Metrics {
  std::size_t tasks = 0;
  /// Problems with no route file. They count as failures.
  std::size_t missing = 0;
  double cost_regret_median = 0;
  double cost_regret_p90 = 0;
  double success_rate = 0;
  double obstacle_violation_rate = 0;
  /// The mean over the routes that connect and touch no obstacle, if there are any.
  std::optional<Separation> path;
};

struct Score {
  std::size_t scenes = 0;
  Metrics overall;
  /// By names such as "astar_elevation/obstacles".
  std::map<std::string, Metrics> by_solver;
  /// Why the first few failures failed.
  std::vector<std::string> warnings;
};

/// Scores a planner's routes, which are filed as the scenes' own are under `paths/`. Each solver and variant that has
/// any route is scored on every scene. Both trees must outlive the job.
Job<Score> score(const FileTree& scenes, const FileTree& routes);

}  // namespace cairn::obstacles
