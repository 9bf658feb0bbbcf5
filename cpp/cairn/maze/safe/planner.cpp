#include "cairn/maze/safe/planner.hpp"

#include "cairn/base/error.hpp"
#include "cairn/maze/safe/interval_search.hpp"
#include "cairn/maze/safe/traffic.hpp"

namespace cairn::maze {
namespace {

struct Attempt {
  double places = 0;
  double horizon_s = 0;
};

/// Searches again among the places of a trajectory, free of the lattice's directions.
Job<Trajectory> straightened(const Maze& maze, Trajectory trajectory) {
  if (trajectory.size() < 3) co_return trajectory;
  std::vector<Vector> way_m;
  for (const Knot& knot : trajectory) {
    if (way_m.empty() || to_xyz(way_m.back()) != knot.position_m) way_m.push_back(to_vector(knot.position_m));
  }
  const Shortcuts shortcuts(std::move(way_m));
  const Trajectory straighter = co_await search_safe_intervals(maze, shortcuts, trajectory.back().time_s + 1e-3);
  co_return straighter.empty() ? trajectory : straighter;
}

Flight none_found(std::string_view reason) {
  return {.failure = fmt::format("The safe planner found no flight{}", reason)};
}

}  // namespace

Job<Flight> fly_safely(const Maze& maze) {
  const Scene& scene = maze.scene();
  if (scene.rule != Rule::reflect) {
    throw Error(ErrorCode::bad_setting, "The safe planner needs the reflect rule, and maze.rule is peng.");
  }
  const Vehicle& vehicle = scene.vehicle;
  const double straight_s = (to_vector(vehicle.goal_m) - to_vector(vehicle.start_m)).norm() / vehicle.speed_m_s;
  const double horizon_s = std::max(60.0, 4 * straight_s);

  Traffic traffic(maze, horizon_s, 0);
  const std::vector<Interval> at_start_s = traffic.safe_intervals(to_vector(vehicle.start_m));
  const std::vector<Interval> at_goal_s = traffic.safe_intervals(to_vector(vehicle.goal_m));
  if (at_start_s.empty() || at_start_s.front().low > 0) {
    co_return none_found(": a sphere is on vehicle.start, or within the margin of it.");
  }
  const auto first_chance = std::ranges::lower_bound(at_goal_s, straight_s, {}, &Interval::high);
  if (first_chance == at_goal_s.end()) co_return none_found(": a sphere stays on vehicle.goal.");

  // Most mazes yield to the first attempt, which is by far the cheapest.
  const double soon_s = std::min(std::max(straight_s, first_chance->low) + straight_s / 2 + 1, horizon_s);
  for (const Attempt attempt : {Attempt{20'000, soon_s}, Attempt{60'000, horizon_s}, Attempt{400'000, horizon_s}}) {
    const Lattice lattice(scene, attempt.places);
    const Trajectory found = co_await search_safe_intervals(maze, lattice, attempt.horizon_s);
    if (found.empty()) continue;
    Flight flight{.trajectory = co_await straightened(maze, found)};
    flight.contacts = co_await find_contacts(maze, flight.trajectory);
    if (flight.contacts.least_clearance_m >= vehicle.margin_m) co_return flight;
  }
  co_return none_found(
      fmt::format(" that arrives within {:.0f} s. Try a smaller or faster vehicle, or fewer spheres.", horizon_s));
}

}  // namespace cairn::maze
