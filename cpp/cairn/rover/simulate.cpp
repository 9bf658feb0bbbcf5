#include "cairn/rover/simulate.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/setting_checks.hpp"
#include "cairn/base/text.hpp"
#include "cairn/rover/audit/placed_check.hpp"
#include "cairn/rover/simulation/drive.hpp"

namespace cairn {
namespace {

/// ArduPilot drives no slower.
constexpr Interval speeds_m_s{0.05, 100};
constexpr double most_simulated_s = 1e8;
constexpr std::size_t tracks_of_each_kind = 12;

Course course_of(const Surface& surface, const PlacedRoute& placed, const Route& line) {
  Course course;
  for (std::size_t index = 0; index < placed.vertices.size(); ++index) {
    const Waypoint& given = placed.points[index];
    const double speed_m_s = given.speed_m_s.value_or(surface.rover().speed_m_s);
    if (!(speed_m_s > 0 && speed_m_s <= speeds_m_s.high)) {
      throw Error(ErrorCode::bad_waypoints, "A point's speed_m_s is {}; it must be above 0, and at most {}.", speed_m_s,
                  speeds_m_s.high);
    }
    const Vertex& vertex = placed.vertices[index];
    course.goals.push_back(
        {vertex.point * surface.cell_m(), std::max(speed_m_s, speeds_m_s.low), given.must_stop, vertex.is_reversed});
    course.distances_m.push_back(line.points[index].distance_m);
    const double run_m = course.distances_m.back() - course.distances_m[index > 0 ? index - 1 : 0];
    // Thrice the time at speed, and enough for a stop and a full circle at every point.
    course.most_time_s += 10 + (3 * run_m + 15 * surface.rover().min_turn_radius_m) / course.goals.back().speed_m_s;
  }
  const Vertex& second = placed.vertices[1];
  course.start_heading =
      placed.start
          .value_or(
              Motion::run(placed.vertices[0].point, second.point, surface.cell_m(), second.is_reversed).approach())
          .heading;
  return course;
}

/// Joins the violations of all runs that are of one kind and in one place.
std::vector<Simulation::Breach> breaches_of(std::vector<std::pair<Violation, int>> by_run, int runs,
                                            const Keepout& keepout) {
  const auto kind_of = [](const Violation& violation) { return std::pair(violation.hazard, violation.zone); };
  std::ranges::stable_sort(by_run, {},
                           [&](const auto& entry) { return std::pair(kind_of(entry.first), entry.first.along_m.low); });
  std::vector<Simulation::Breach> breaches;
  std::vector<std::size_t> last_breach_of_run(static_cast<std::size_t>(runs));
  for (const auto& [violation, run] : by_run) {
    const bool is_new = breaches.empty() || kind_of(breaches.back().violation) != kind_of(violation) ||
                        violation.along_m.low > breaches.back().violation.along_m.high + joining_gap_m;
    if (is_new) breaches.push_back({violation});
    auto& [joined, run_count] = breaches.back();
    joined.along_m.include(violation.along_m);
    if (violation.value > joined.value)
      std::tie(joined.value, joined.position) = std::pair(violation.value, violation.position);
    if (std::exchange(last_breach_of_run[static_cast<std::size_t>(run)], breaches.size()) != breaches.size())
      ++run_count;
  }
  for (auto& [violation, share] : breaches) {
    share /= runs;
    violation.message = describe(violation, keepout);
  }
  std::ranges::stable_sort(breaches, {}, [](const Simulation::Breach& breach) { return breach.violation.along_m.low; });
  return breaches;
}

void keep_track(Simulation& simulation, const Drive& run, const Frame& frame) {
  const bool has_breach = !run.violations.empty();
  if (std::cmp_greater_equal(std::ranges::count(simulation.tracks, has_breach, &Simulation::Track::has_breach),
                             tracks_of_each_kind))
    return;
  Simulation::Track& track = simulation.tracks.emplace_back(Simulation::Track{.has_breach = has_breach});
  for (const Vec2 point : run.track) track.points.push_back(frame.position_of(point));
}

std::vector<std::string> warnings_of(const Simulation& simulation, const PlacedRoute& placed, const Route& line,
                                     const Keepout& keepout) {
  std::vector<std::string> warnings = keepout.warnings();
  if (!line.violations.empty()) {
    warnings.push_back("The route breaks a limit even when driven exactly. " + line.violations.front().message);
  }
  if (simulation.options.follower == Autopilot::px4 && std::ranges::any_of(placed.vertices, &Vertex::is_reversed)) {
    warnings.emplace_back("PX4 does not reverse in a mission, so it drove every run forwards.");
  }
  if (simulation.unfinished_share > 0) {
    warnings.push_back(
        fmt::format("In {:.0f}% of the runs the rover circled a point that it could not reach, and never finished.",
                    std::ceil(100 * simulation.unfinished_share)));
  }
  return warnings;
}

}  // namespace

Job<Simulation> simulate(const MoveGraph& graph, std::vector<Waypoint> points, SimulationOptions options) {
  require_whole("runs", options.runs, simulated_run_counts);
  const Surface& surface = graph.surface();
  const PlacedRoute placed = co_await place_route(graph, std::move(points), options.heading_deg);
  if (placed.vertices.size() < 2)
    throw Error(ErrorCode::bad_waypoints, "The route has no length, so there is nothing to drive.");
  const Route line = co_await check_placed_route(graph, placed);
  const Course course = course_of(surface, placed, line);
  if (course.most_time_s * options.runs > most_simulated_s) {
    throw Error(ErrorCode::too_large, "That is too much driving to simulate. Ask for at most {} runs.",
                with_thousands(std::floor(most_simulated_s / course.most_time_s)));
  }

  Simulation simulation{options};
  std::vector<std::pair<Violation, int>> violations;
  for (int number = 0; number < options.runs; ++number) {
    const auto follower = (options.follower == Autopilot::px4 ? px4_follower : ardupilot_follower)(
        course.goals, surface.rover().min_turn_radius_m);
    const PositionError error(surface.rover().position_error_m,
                              Random(options.seed).fork(static_cast<std::uint64_t>(number)));
    Job<Drive> driving = drive(surface, course, *follower, error);
    for (bool is_done = false; !is_done; is_done = driving.step({}))
      co_yield Progress{"Rehearsing", 1.0 * number / options.runs};
    const Drive run = driving.finish();
    simulation.breach_share += run.violations.empty() ? 0 : 1;
    simulation.unfinished_share += run.is_finished ? 0 : 1;
    simulation.mean_time_s += run.time_s;
    simulation.max_cross_track_m = std::max(simulation.max_cross_track_m, run.max_cross_track_m);
    for (const Violation& violation : run.violations) violations.emplace_back(violation, number);
    keep_track(simulation, run, surface.site().frame);
  }
  for (double* sum : {&simulation.breach_share, &simulation.unfinished_share, &simulation.mean_time_s})
    *sum /= options.runs;
  simulation.breaches = breaches_of(std::move(violations), options.runs, surface.keepout());
  simulation.warnings = warnings_of(simulation, placed, line, surface.keepout());
  co_return simulation;
}

}  // namespace cairn
