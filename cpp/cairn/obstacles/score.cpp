#include "cairn/obstacles/score.hpp"

#include <numeric>
#include <set>

#include <fmt/ranges.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/internal/stored_scene.hpp"
#include "cairn/obstacles/percentile.hpp"

namespace cairn::obstacles {
namespace {

/// A route that fails is taken to cost a million times the reference.
constexpr double failure_regret = 1e6 - 1;
constexpr std::size_t max_warnings = 10;

struct Outcome {
  bool is_missing = false;
  bool connects = false;
  bool violates = false;
  double regret = failure_regret;
  std::optional<Separation> path;
};

/// From each cell of `from` to the nearest of `to`.
std::vector<double> nearest_distances(std::span<const Cell> from, std::span<const Cell> to) {
  std::vector<Cell> by_col(to.begin(), to.end());
  std::ranges::sort(by_col);
  std::vector<double> distances;
  for (const Cell cell : from) {
    int least_square = std::numeric_limits<int>::max();
    const auto look_through = [&](auto next, const auto& end) {
      for (; next != end && (next->col - cell.col) * (next->col - cell.col) < least_square; ++next) {
        const Cell offset = *next - cell;
        least_square = std::min(least_square, offset.col * offset.col + offset.row * offset.row);
      }
    };
    const auto nearby = std::ranges::lower_bound(by_col, cell);
    look_through(nearby, by_col.end());
    look_through(std::reverse_iterator(nearby), by_col.rend());
    distances.push_back(std::sqrt(least_square));
  }
  return distances;
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Throws `no_route`, with the reason, unless the route joins the endpoints by steps between neighbours.
void require_connected(std::span<const Cell> route, const StoredScene& scene) {
  const auto name = [](Cell cell) { return fmt::format("{},{}", cell.row, cell.col); };
  if (route.size() < 2) throw Error(ErrorCode::no_route, "It has fewer than two cells.");
  if (route.front() != scene.ends.start || route.back() != scene.ends.goal) {
    throw Error(ErrorCode::no_route, "It goes from {} to {}, and not from {} to {}.", name(route.front()),
                name(route.back()), name(scene.ends.start), name(scene.ends.goal));
  }
  for (std::size_t step = 1; step < route.size(); ++step) {
    if (!scene.mask.contains(route[step])) throw Error(ErrorCode::no_route, "{} is off the grid.", name(route[step]));
    const Cell move = route[step] - route[step - 1];
    if (std::max(std::abs(move.col), std::abs(move.row)) != 1) {
      throw Error(ErrorCode::no_route, "{} is not a neighbour of {}.", name(route[step]), name(route[step - 1]));
    }
  }
}

/// Infinite for a route that takes a step which is not allowed.
double cost_of(std::span<const Cell> route, const World& world, const Objective& objective) {
  const CostGraph graph(world, objective);
  double cost = 0;
  for (std::size_t step = 1; step < route.size(); ++step) {
    if (!can_step(world.blocked(), route[step - 1], route[step], world.rules().corners)) return HUGE_VAL;
    cost += graph.step_cost(route[step - 1], route[step]);
  }
  return cost;
}

/// The planner's files, by the part of their path that follows `paths/`.
class RouteFiles {
 public:
  explicit RouteFiles(const FileTree& files) {
    for (const std::string& path : files.paths()) {
      const std::vector<std::string_view> parts = split(path, "/");
      if (parts.size() < 5 || extension_of(path) != "csv") continue;
      const auto tail = std::span(parts).last(5);
      solvers_.insert(fmt::format("{}/{}", tail[0], tail[1]));
      by_tail_.emplace(fmt::format("{}", fmt::join(tail, "/")), path);
    }
  }

  [[nodiscard]] bool has_any(const std::string& solver) const { return solvers_.contains(solver); }

  /// Indices start again in each size and split, so where there are several, a path must name its own.
  [[nodiscard]] std::optional<std::string> find(const std::string& solver, const ScenePaths& scene,
                                                bool has_many_splits) const {
    const auto [first, end] = by_tail_.equal_range(fmt::format("{}/{}.csv", solver, scene.stem));
    if (!has_many_splits && std::distance(first, end) == 1) return first->second;
    const std::vector<std::string_view> folders = split(scene.split_folder, "/");
    const auto size_and_split = std::span(folders).last(std::min<std::size_t>(folders.size(), 2));
    const std::string own = fmt::format("/{}/", fmt::join(size_and_split, "/"));
    const auto found = std::find_if(
        first, end, [&](const auto& entry) { return ("/" + entry.second).find(own) != std::string::npos; });
    return found == end ? std::nullopt : std::optional(found->second);
  }

 private:
  std::set<std::string> solvers_;
  std::multimap<std::string, std::string> by_tail_;
};

class Scorer {
 public:
  Scorer(const FileTree& scenes, const FileTree& routes) : scenes_(scenes), routes_(routes), route_files_(routes) {}

  void add(const ScenePaths& paths, bool has_many_splits) {
    const StoredScene scene = read_scene(scenes_, paths);
    for (const Problem& problem : scene.problems) {
      const std::string solver = fmt::format("{}/{}", problem.solver, variant_name(problem.has_obstacles));
      if (!route_files_.has_any(solver)) continue;
      const std::optional<std::string> route_path = route_files_.find(solver, paths, has_many_splits);
      outcomes[solver].push_back(route_path ? judge(*route_path, paths, scene, problem) : Outcome{.is_missing = true});
    }
  }

  std::map<std::string, std::vector<Outcome>> outcomes;
  std::vector<std::string> warnings;

 private:
  Outcome judge(const std::string& route_path, const ScenePaths& paths, const StoredScene& scene,
                const Problem& problem) {
    const std::string reference_path = paths.route(problem.solver, problem.has_obstacles);
    std::vector<Cell> reference;
    in_file(reference_path, [&] {
      reference = read_route_csv(scenes_.open(reference_path)->read_all(max_route_file_bytes));
      require_connected(reference, scene);
    });

    const std::string text =
        in_file(route_path, [&] { return routes_.open(route_path)->read_all(max_route_file_bytes); });
    std::vector<Cell> route;
    Outcome outcome;
    try {
      route = read_route_csv(text);
      outcome.violates = problem.has_obstacles &&
                         std::ranges::any_of(route, [&](Cell cell) { return scene.mask.value_or(cell, 0) != 0; });
      require_connected(route, scene);
    } catch (const Error& error) {
      warn(route_path, error.what());
      return outcome;
    }
    outcome.connects = true;

    World world(scene.height_m, problem.rules);
    if (problem.has_obstacles) world.add_obstacles(scene.mask, problem.penalty_m);
    if (const double cost = cost_of(route, world, problem.objective); std::isfinite(cost)) {
      outcome.regret = cost / cost_of(reference, world, problem.objective) - 1;
      outcome.path = separation(route, reference);
    } else {
      warn(route_path, outcome.violates ? "It crosses an obstacle." : "It cuts the corner of an obstacle.");
      outcome.violates = true;
    }
    return outcome;
  }

  void warn(const std::string& route_path, std::string_view reason) {
    if (warnings.size() < max_warnings) warnings.push_back(fmt::format("{}: {}", route_path, reason));
  }

  const FileTree& scenes_;
  const FileTree& routes_;
  RouteFiles route_files_;
};

Metrics summarise(const std::vector<Outcome>& outcomes) {
  std::vector<double> regrets;
  std::vector<double> assds;
  std::vector<double> hausdorffs;
  for (const Outcome& outcome : outcomes) {
    regrets.push_back(outcome.regret);
    if (!outcome.path) continue;
    assds.push_back(outcome.path->assd);
    hausdorffs.push_back(outcome.path->hausdorff_p95);
  }
  const auto count = [&](bool Outcome::* flag) {
    return static_cast<double>(std::ranges::count(outcomes, true, flag));
  };
  const auto tasks = static_cast<double>(outcomes.size());
  return {.tasks = outcomes.size(),
          .missing = static_cast<std::size_t>(count(&Outcome::is_missing)),
          .cost_regret_median = percentile(regrets, 50),
          .cost_regret_p90 = percentile(regrets, 90),
          .success_rate = count(&Outcome::connects) / tasks,
          .obstacle_violation_rate = count(&Outcome::violates) / tasks,
          .path = assds.empty() ? std::nullopt : std::optional(Separation{mean(assds), mean(hausdorffs)})};
}

}  // namespace

Separation separation(std::span<const Cell> route, std::span<const Cell> reference) {
  const std::vector<double> there = nearest_distances(route, reference);
  const std::vector<double> back = nearest_distances(reference, route);
  return {(mean(there) + mean(back)) / 2 / static_cast<double>(reference.size()),
          std::max(percentile(there, 95), percentile(back, 95))};
}

Job<Score> score(const FileTree& scenes, const FileTree& routes) {
  std::vector<ScenePaths> found;
  std::set<std::string> splits;
  for (const std::string& path : scenes.paths()) {
    if (const auto paths = ScenePaths::of_metadata(path)) splits.insert(found.emplace_back(*paths).split_folder);
  }
  if (found.empty()) {
    throw Error(ErrorCode::unsupported_file,
                "There is no scene here: no file like metadata/N061/E081/0000000024.yaml.");
  }

  Scorer scorer(scenes, routes);
  co_await for_each_index("Scoring", static_cast<int>(found.size()),
                          [&](int index) { scorer.add(found[static_cast<std::size_t>(index)], splits.size() > 1); });

  Score result{.scenes = found.size(), .warnings = std::move(scorer.warnings)};
  std::vector<Outcome> all;
  for (const auto& [solver, outcomes] : scorer.outcomes) {
    result.by_solver[solver] = summarise(outcomes);
    all.insert(all.end(), outcomes.begin(), outcomes.end());
  }
  if (std::ranges::all_of(all, &Outcome::is_missing)) {
    throw Error(
        ErrorCode::unsupported_file,
        "No route belongs to a scene. File them as the scenes' own are, like {}astar_elevation/obstacles/{}.csv.",
        splits.size() > 1 ? "256/train/paths/" : "", found.front().stem);
  }
  result.overall = summarise(all);
  if (result.overall.missing > 0) {
    result.warnings.push_back(fmt::format("Routes that are missing count as failures: {} of {}.",
                                          result.overall.missing, result.overall.tasks));
  }
  co_return result;
}

}  // namespace cairn::obstacles
