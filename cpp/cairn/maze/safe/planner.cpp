#include "cairn/maze/safe/planner.hpp"

#include "cairn/base/error.hpp"
#include "cairn/maze/internal/progress.hpp"
#include "cairn/maze/safe/interval_search.hpp"
#include "cairn/maze/safe/refusal.hpp"
#include "cairn/maze/safe/traffic.hpp"

namespace cairn::maze {
namespace {

struct Attempt {
  double places = 0;
  double horizon_s = 0;
  /// How far the lattice reaches beyond the start and the goal.
  double around_m = 0;
};

Bounds part_of_box(const Scene& scene, double around_m) {
  Bounds part = scene.bounds;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [low_m, high_m] = std::minmax(scene.vehicle.start_m[axis], scene.vehicle.goal_m[axis]);
    part.lower_m[axis] = std::max(part.lower_m[axis], low_m - around_m);
    part.upper_m[axis] = std::min(part.upper_m[axis], high_m + around_m);
  }
  return part;
}

/// The lattices to try, cheapest first. The first solves most mazes. They begin near the vehicle, since a lattice over
/// the whole of a large box is too coarse for a short flight.
std::vector<Attempt> attempts_for(const Scene& scene, double straight_s, double soon_s, double horizon_s) {
  const Vehicle& vehicle = scene.vehicle;
  double around_m = std::max({straight_s * vehicle.speed_m_s / 2, 10 * (vehicle.radius_m + vehicle.margin_m), 0.01});
  std::vector<Attempt> attempts{
      {20'000, soon_s, around_m}, {60'000, horizon_s, around_m}, {400'000, horizon_s, around_m}};
  while (around_m < vehicle.speed_m_s * horizon_s / 2) {
    const Bounds part = part_of_box(scene, around_m);
    if (part.lower_m == scene.bounds.lower_m && part.upper_m == scene.bounds.upper_m) break;
    around_m *= 4;
    attempts.push_back({60'000, horizon_s, around_m});
  }
  return attempts;
}

/// Searches again among the places of a trajectory, free of the lattice's directions.
Job<Search> straightened(const Maze& maze, Trajectory trajectory) {
  if (trajectory.size() < 3) co_return {trajectory};
  std::vector<Vector> way_m;
  for (const Knot& knot : trajectory) {
    if (way_m.empty() || to_xyz(way_m.back()) != knot.position_m) way_m.push_back(to_vector(knot.position_m));
  }
  const Shortcuts shortcuts(std::move(way_m));
  Search search =
      co_await reported_as(search_safe_intervals(maze, shortcuts, trajectory.back().time_s + 1e-3),
                           [](Progress part) { return Progress{"Straightening the flight", part.fraction}; });
  if (search.trajectory.empty()) search.trajectory = std::move(trajectory);
  co_return search;
}

Flight with_effort(Flight flight, std::uint64_t effort) {
  flight.effort = effort;
  return flight;
}

Job<Flight> search_lattices(const Maze& maze, std::vector<Attempt> attempts, double horizon_s, std::uint64_t effort) {
  const Scene& scene = maze.scene();
  double all_places = 0;
  for (const Attempt& attempt : attempts) all_places += attempt.places;
  double tried_places = 0;
  for (const Attempt& attempt : attempts) {
    const Lattice lattice(part_of_box(scene, attempt.around_m), scene.vehicle, attempt.places);
    const Search found =
        co_await reported_as(search_safe_intervals(maze, lattice, attempt.horizon_s), [&](Progress part) {
          return Progress{part.stage, (tried_places + part.fraction * attempt.places) / all_places};
        });
    tried_places += attempt.places;
    effort += found.effort;
    if (found.trajectory.empty()) continue;
    const Search straighter = co_await straightened(maze, found.trajectory);
    effort += straighter.effort;
    Flight flight{.trajectory = straighter.trajectory, .effort = effort};
    flight.contacts = co_await find_contacts(maze, flight.trajectory);
    if (flight.contacts.least_clearance_m >= scene.vehicle.margin_m) co_return flight;
  }
  co_return with_effort(search_gave_up(horizon_s), effort);
}

}  // namespace

Job<Flight> fly_safely(const Maze& maze) {
  const Scene& scene = maze.scene();
  if (scene.rule != Rule::reflect) {
    throw Error(ErrorCode::bad_setting, "The safe planner needs the reflect rule, and maze.rule is peng.");
  }
  const Vehicle& vehicle = scene.vehicle;
  const double straight_s = distance_between(vehicle.start_m, vehicle.goal_m) / vehicle.speed_m_s;
  const double horizon_s = std::max(60.0, 4 * straight_s);

  Traffic traffic(maze, horizon_s, 0);
  const std::vector<Interval> at_start_s = traffic.safe_intervals(to_vector(vehicle.start_m));
  const std::vector<Interval> at_goal_s = traffic.safe_intervals(to_vector(vehicle.goal_m));
  if (at_start_s.empty() || at_start_s.front().low > 0) co_return with_effort(start_is_taken(maze), traffic.effort());
  const auto first_chance = std::ranges::lower_bound(at_goal_s, straight_s, {}, &Interval::high);
  if (first_chance == at_goal_s.end()) co_return with_effort(goal_is_taken(maze, horizon_s), traffic.effort());

  // A search could only find this out by trying every place of every lattice.
  const Barrier barrier = co_await find_barrier(maze, horizon_s);
  const std::uint64_t effort = traffic.effort() + barrier.effort;
  if (!barrier.spheres.empty()) co_return with_effort(way_is_barred(maze, barrier, horizon_s), effort);

  const double soon_s = std::min(std::max(straight_s, first_chance->low) + straight_s / 2 + 1, horizon_s);
  co_return co_await search_lattices(maze, attempts_for(scene, straight_s, soon_s, horizon_s), horizon_s, effort);
}

}  // namespace cairn::maze
