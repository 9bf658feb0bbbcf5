#include "cairn/obstacles/score.hpp"

#include <set>

#include <fmt/ranges.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/internal/route_files.hpp"
#include "cairn/obstacles/internal/stored_scene.hpp"
#include "cairn/obstacles/percentile.hpp"
#include "cairn/obstacles/route_file.hpp"

namespace cairn::obstacles {
namespace {

constexpr std::size_t max_listed_failures = 10;
constexpr std::size_t max_exhibits = 12;
constexpr int max_exhibit_side = 256;
/// Equally cheap routes differ by rounding.
constexpr double exact_regret = 1e-9;

std::string task_of(const Problem& problem) {
  return fmt::format("{}/{}", problem.solver, variant_name(problem.has_obstacles));
}

template <class Value>
Grid<Value> sample_for_picture(const Grid<Value>& grid) {
  const int side = std::min(grid.size().cols, max_exhibit_side);
  Grid<Value> sample({side, side});
  const double stride = static_cast<double>(grid.size().cols) / side;
  for_each_cell("", sample.size(), [&](Cell cell) { sample[cell] = grid[cell_at(centre_of(cell) * stride)]; }).finish();
  return sample;
}

/// The tasks that were asked for, or else those that have routes.
std::set<std::string> tasks_to_score(const StoredScene& scene, const RouteFiles& files, const Selection& selection) {
  if (selection.solvers.empty()) return files.tasks();
  std::set<std::string> known;
  for (const Problem& problem : scene.problems) {
    for (const bool has_obstacles : {false, true}) known.insert(task_of({problem.solver, {}, has_obstacles}));
  }
  std::set<std::string> tasks;
  for (const std::string& name : selection.solvers) {
    const auto is_named = [&](const std::string& task) { return task == name || task.starts_with(name + "/"); };
    if (std::ranges::none_of(known, is_named)) {
      throw bad_setting("solver", "solver is {}; the scenes have {}.", excerpt(name), fmt::join(known, ", "));
    }
    std::ranges::copy_if(known, std::inserter(tasks, tasks.end()), is_named);
  }
  return tasks;
}

class Scorer {
 public:
  Scorer(const FileTree& scenes, const FileTree& routes, const RouteFiles& files, std::set<std::string> tasks,
         Score& score)
      : scenes_(scenes), routes_(routes), files_(files), tasks_(std::move(tasks)), score_(score) {}

  void add(std::size_t number) {
    const StoredScene scene = read_scene(scenes_, score_.scenes[number]);
    std::optional<Exhibit> worst;
    for (const Problem& problem : scene.problems) {
      const std::string task = task_of(problem);
      if (!tasks_.contains(task)) {
        if (std::ranges::count(score_.unscored, task) == 0) score_.unscored.push_back(task);
        continue;
      }
      Exhibit attempt = judge_file(number, scene, problem);
      const Outcome& outcome = score_.rows.emplace_back(attempt.row).outcome;
      const double to_beat = worst ? worst->row.outcome.regret() : exact_regret;
      if (outcome.status != RouteStatus::missing && outcome.regret() > to_beat) worst = std::move(attempt);
    }
    if (worst) rank(std::move(*worst), scene);
  }

  /// Whether every file scored has the very bytes of its reference, as a link to it or a copy of it has.
  [[nodiscard]] bool has_seen_only_references() const { return has_seen_only_references_; }

 private:
  Exhibit judge_file(std::size_t number, const StoredScene& scene, const Problem& problem) {
    const ScenePaths& paths = score_.scenes[number];
    Exhibit attempt{.row = {number, scene.mask.size().cols, problem.solver, problem.has_obstacles}};
    const std::string reference_path = paths.route(problem.solver, problem.has_obstacles);
    std::string reference_text;
    in_file(reference_path, [&] {
      reference_text = scenes_.open(reference_path)->read_all(max_route_file_bytes);
      attempt.reference = read_route_csv(reference_text);
      require_connected(scene, attempt.reference);
    });

    const std::optional<std::string> path = files_.find(task_of(problem), paths);
    std::optional<std::string> unreadable;
    std::string text;
    try {
      if (path) {
        text = routes_.open(*path)->read_all(max_route_file_bytes);
        attempt.route = read_route_csv(text);
      }
    } catch (const Error& error) {
      unreadable = error.what();
    }
    if (path && text != reference_text) has_seen_only_references_ = false;
    Outcome& outcome = attempt.row.outcome = judge(scene, problem, attempt.route, attempt.reference);
    if (!path || unreadable) {
      outcome.status = path ? RouteStatus::unreadable : RouteStatus::missing;
      outcome.reason = unreadable.value_or("There is no file for it.");
    }
    if (path && outcome.status != RouteStatus::ok && score_.failures.size() < max_listed_failures) {
      score_.failures.push_back(fmt::format("{}: {}", *path, outcome.reason));
    }
    return attempt;
  }

  void rank(Exhibit exhibit, const StoredScene& scene) {
    std::vector<Exhibit>& worst = score_.worst;
    const auto regret_of = [](const Exhibit& each) { return each.row.outcome.regret(); };
    const auto place = std::ranges::upper_bound(worst, regret_of(exhibit), std::greater(), regret_of);
    if (place == worst.end() && worst.size() == max_exhibits) return;
    exhibit.ends = scene.ends;
    exhibit.height_m = sample_for_picture(scene.height_m);
    exhibit.mask = sample_for_picture(scene.mask);
    worst.insert(place, std::move(exhibit));
    if (worst.size() > max_exhibits) worst.pop_back();
  }

  const FileTree& scenes_;
  const FileTree& routes_;
  const RouteFiles& files_;
  std::set<std::string> tasks_;
  Score& score_;
  bool has_seen_only_references_ = true;
};

Metrics summarise(const std::vector<const Outcome*>& outcomes) {
  std::vector<double> regrets;
  std::vector<double> assds;
  std::vector<double> hausdorffs;
  for (const Outcome* outcome : outcomes) {
    regrets.push_back(outcome->regret());
    if (!outcome->path) continue;
    assds.push_back(outcome->path->assd);
    hausdorffs.push_back(outcome->path->hausdorff_p95);
  }
  const auto share = [&](auto holds) {
    return static_cast<double>(std::ranges::count_if(outcomes, holds)) / static_cast<double>(outcomes.size());
  };
  return {.tasks = outcomes.size(),
          .missing = static_cast<std::size_t>(std::ranges::count(outcomes, RouteStatus::missing, &Outcome::status)),
          .cost_regret_median = percentile(regrets, 50),
          .cost_regret_p90 = percentile(regrets, 90),
          .success_rate = share(&Outcome::connects),
          .obstacle_violation_rate = share(&Outcome::violates),
          .valid_rate = share([](const Outcome* outcome) { return outcome->connects() && !outcome->violates; }),
          .path = assds.empty() ? std::nullopt : std::optional(Separation{mean(assds), mean(hausdorffs)})};
}

template <class GroupOf>
std::map<std::string, Metrics> summarise_by(const std::vector<ScoreRow>& rows, GroupOf group_of) {
  std::map<std::string, std::vector<const Outcome*>> groups;
  for (const ScoreRow& row : rows) groups[group_of(row)].push_back(&row.outcome);
  std::map<std::string, Metrics> metrics;
  for (const auto& [name, outcomes] : groups) metrics[name] = summarise(outcomes);
  return metrics;
}

void warn_of_gaps(Score& score, const RouteFiles& files) {
  if (score.by_split.size() > 1) {
    score.warnings.emplace_back("The totals mix several splits. To judge a planner on new ground, score one split.");
  }
  if (score.overall.missing == 0) return;
  score.warnings.push_back(fmt::format(
      "Routes that are missing count as failures: {} of {}. The violation rate and the two distances see only the "
      "routes given, so they may look better than they are.",
      score.overall.missing, score.overall.tasks));
  if (files.strays().empty()) return;
  score.warnings.push_back(
      fmt::format("Route files that match no scene: {}, such as {}.", files.strays().size(), files.strays().front()));
}

Error no_route_belongs(const ScenePaths& scene) {
  const auto [size, name] = scene.size_and_split();
  return {ErrorCode::unsupported_file,
          "No route belongs to a scene. File them as the scenes' own are, like {}/{}/paths/astar_elevation/obstacles/"
          "{}.csv.",
          size, name, scene.stem};
}

}  // namespace

std::string scene_name(const ScenePaths& scene) {
  const auto [size, name] = scene.size_and_split();
  return std::string(trim(fmt::format("{}/{}/{}", size, name, scene.stem), "/"));
}

Job<Score> score(const FileTree& scenes, const FileTree& routes, Selection selection) {
  co_yield Progress{"Matching routes to scenes"};
  std::vector<ScenePaths> found;
  for (const std::string& path : scenes.paths()) {
    if (const auto paths = ScenePaths::of_metadata(path)) found.push_back(*paths);
  }
  if (found.empty()) {
    throw Error(ErrorCode::unsupported_file,
                "There is no scene here: no file like metadata/N061/E081/0000000024.yaml.");
  }
  Score result{.scenes = select_scenes(found, selection)};
  const RouteFiles files(routes.paths(), found, result.scenes);
  const StoredScene first = read_scene(scenes, result.scenes.front());
  const std::set<std::string> tasks = tasks_to_score(first, files, selection);
  const auto has_route = [&](const ScenePaths& scene) {
    return std::ranges::any_of(tasks, [&](const std::string& task) {
      const auto is_its_solver = [&](const Problem& problem) { return task.starts_with(problem.solver + "/"); };
      return std::ranges::any_of(first.problems, is_its_solver) && files.find(task, scene).has_value();
    });
  };
  if (std::ranges::none_of(result.scenes, has_route)) throw no_route_belongs(result.scenes.front());

  Scorer scorer(scenes, routes, files, tasks, result);
  co_await for_each_index("Scoring", static_cast<int>(result.scenes.size()),
                          [&](int number) { scorer.add(static_cast<std::size_t>(number)); });
  if (result.rows.empty()) throw no_route_belongs(result.scenes.front());

  result.overall = summarise_by(result.rows, [](const ScoreRow&) { return ""; }).at("");
  result.by_solver = summarise_by(result.rows, [](const ScoreRow& row) { return row.task(); });
  result.by_split =
      summarise_by(result.rows, [&](const ScoreRow& row) { return result.scenes[row.scene].size_and_split().second; });
  warn_of_gaps(result, files);
  if (scorer.has_seen_only_references()) {
    result.warnings.emplace_back(
        "The routes scored are the scenes' own reference files, or exact copies of them. To judge a "
        "planner, give the folder that holds only its routes.");
  }
  co_return result;
}

}  // namespace cairn::obstacles
