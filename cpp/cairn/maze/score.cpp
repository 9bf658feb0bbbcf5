#include "cairn/maze/score.hpp"

#include "cairn/base/detailed_error.hpp"
#include "cairn/maze/internal/progress.hpp"

namespace cairn::maze {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

Trial trial_of(const Flight& flight, std::uint64_t seed) {
  return {.seed = seed,
          .planner = flight.planner,
          .outcome = flight.outcome(),
          .arrival_s = flight.reached() ? flight.trajectory.back().time_s : unbounded,
          .length_m = length_of(flight.trajectory),
          .collisions = flight.contacts.hits.size(),
          .least_clearance_m = flight.contacts.least_clearance_m,
          .failure = flight.failure};
}

std::vector<Summary> summarise(std::span<const Trial> trials) {
  std::vector<Summary> summaries;
  for (const Planner planner : {Planner::safe, Planner::field, Planner::custom}) {
    Summary summary{.planner = planner};
    std::vector<double> arrivals_s;
    std::vector<double> lengths_m;
    for (const Trial& trial : trials) {
      if (trial.planner != planner) continue;
      ++summary.seeds;
      ++summary.outcomes.at(static_cast<std::size_t>(trial.outcome));
      summary.flights_with_collisions += trial.collisions > 0 ? 1 : 0;
      summary.collisions += trial.collisions;
      summary.least_clearance_m = std::min(summary.least_clearance_m, trial.least_clearance_m);
      arrivals_s.push_back(trial.outcome == Outcome::success ? trial.arrival_s : unbounded);
      lengths_m.push_back(trial.outcome == Outcome::success ? trial.length_m : unbounded);
    }
    if (summary.seeds == 0) continue;
    const std::size_t successes = summary.outcomes[static_cast<std::size_t>(Outcome::success)];
    summary.success_share = static_cast<double>(successes) / static_cast<double>(summary.seeds);
    summary.median_arrival_s = median(std::move(arrivals_s));
    summary.median_length_m = median(std::move(lengths_m));
    summaries.push_back(summary);
  }
  return summaries;
}

std::vector<Planner> planners_for(Rule rule) {
  if (rule == Rule::peng) return {Planner::field};
  return {Planner::safe, Planner::field};
}

Job<std::vector<Trial>> run_trials(Scene scene, int seeds, std::vector<Planner> planners) {
  require_within("seeds", seeds, {1, max_seeds});
  if (scene.seed + static_cast<std::uint64_t>(seeds - 1) < scene.seed) {
    throw bad_setting("seeds", "seeds is {}, which from {} would pass the last seed.", seeds, scene.seed);
  }
  const double flights = seeds * static_cast<double>(planners.size());
  std::vector<Trial> trials;
  for (int count = 0; count < seeds; ++count, ++scene.seed) {
    const Maze maze(scene);
    for (const Planner planner : planners) {
      const Progress done{"Scoring the planners", static_cast<double>(trials.size()) / flights};
      co_yield done;
      trials.push_back(trial_of(co_await reported_as(fly(maze, planner), [=](Progress) { return done; }), scene.seed));
    }
  }
  co_return trials;
}

}  // namespace cairn::maze
