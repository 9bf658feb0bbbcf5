#include "cairn/rover/simulation/drive.hpp"

namespace cairn {
namespace {

constexpr double acceleration_m_s2 = 2;
constexpr double sideways_m_s2 = 0.6 * 9.81;
constexpr double fastest_turn_rad_s = to_radians(120);

/// A route may run right at a tilt limit, where every wobble of the heading passes it by less than a survey can tell.
constexpr double forgiven_deg = 1;
constexpr double forgiven_m = 0.01;
/// The rover is judged each time that it has gone this far, or turned this much.
constexpr double judged_every_m = 0.25;
constexpr double judged_every_rad = to_radians(5);
constexpr double most_track_points = 1500;
constexpr int steps_per_pause = 8192;

/// A rover whose wheels never slip.
void obey(Estimate& rover, Command command, double turn_radius_m) {
  constexpr double step_s = Follower::step_s;
  rover.speed_m_s +=
      std::clamp(command.speed_m_s - rover.speed_m_s, -acceleration_m_s2 * step_s, acceleration_m_s2 * step_s);
  const double speed_m_s = std::abs(rover.speed_m_s);
  double most_rad_s = std::min(fastest_turn_rad_s, sideways_m_s2 / speed_m_s);
  if (turn_radius_m > 0) most_rad_s = std::min(most_rad_s, speed_m_s / turn_radius_m);
  // The angle is small enough to be its own tangent.
  const double turn_rad = std::clamp(command.turn_rad_s, -most_rad_s, most_rad_s) * step_s;
  rover.heading = heading_along(rotated(rover.heading, {1, turn_rad}));
  rover.point_m = rover.point_m + rover.heading * (rover.speed_m_s * step_s);
}

class RunMonitor {
 public:
  RunMonitor(const Surface& surface, const Course& course, const Estimate& start)
      : ground_(surface, forgiven_deg),
        course_(course),
        track_spacing_m_(std::max(2 * judged_every_m, course.distances_m.back() / most_track_points)),
        violations_(surface),
        last_(start) {
    drive_.track.push_back(start.point_m / surface.cell_m());
  }

  void watch(const Estimate& rover, std::size_t goal) {
    if (norm(rover.point_m - last_.point_m) >= judged_every_m) {
      judge(rover, goal, false);
    } else if (norm(rover.heading - last_.heading) >= judged_every_rad) {
      judge(rover, goal, true);
    }
  }

  Drive finish(const Estimate& rover, std::size_t goal) && {
    judge(rover, goal, false);
    drive_.track.push_back(rover.point_m / ground_.surface().cell_m());
    drive_.violations = std::move(violations_).finish();
    return std::move(drive_);
  }

 private:
  void judge(const Estimate& rover, std::size_t goal, bool is_turning) {
    const Vec2 cell_m = ground_.surface().cell_m();
    const Vec2 here = rover.point_m / cell_m;
    const Motion motion =
        is_turning ? Motion::turn(here, last_.heading, rover.heading)
                   : Motion{{last_.point_m / cell_m, rover.heading}, {here, rover.heading}, rover.speed_m_s < 0};
    const double along_m = place_on_route(rover.point_m, goal);
    for (const Fault& fault : ground_.faults(motion, -forgiven_m)) violations_.note(fault, here, {along_m, along_m});
    if (norm((here - drive_.track.back()) * cell_m) >= track_spacing_m_) drive_.track.push_back(here);
    last_ = rover;
  }

  /// Notes how far off the route the rover is, and gives how far along. Only the runs near its goal count, since a
  /// route may cross itself.
  double place_on_route(Vec2 point_m, std::size_t goal) {
    constexpr std::size_t runs_around = 4;
    std::pair nearest{HUGE_VAL, 0.0};
    const std::size_t last = std::min(goal + runs_around, course_.goals.size() - 1);
    for (std::size_t end = std::max(goal, runs_around + 1) - runs_around; end <= last; ++end) {
      const Segment run_m{course_.goals[end - 1].point_m, course_.goals[end].point_m};
      const double off_m = distance(point_m, run_m);
      // Where the route doubles back over itself, the run being driven wins.
      if (off_m > nearest.first - (end == goal ? -forgiven_m : forgiven_m)) continue;
      nearest = {off_m, course_.distances_m[end - 1] +
                            (course_.distances_m[end] - course_.distances_m[end - 1]) * run_m.share_at(point_m)};
    }
    drive_.max_cross_track_m = std::max(drive_.max_cross_track_m, nearest.first);
    return nearest.second;
  }

  Traversability ground_;
  const Course& course_;
  double track_spacing_m_;
  ViolationLog violations_;
  Estimate last_;
  Drive drive_;
};

}  // namespace

Job<Drive> drive(const Surface& surface, const Course& course, Follower& follower, PositionError error) {
  // The rover believes that it is at the start.
  Estimate truth{course.goals.front().point_m - error.at(0), course.start_heading};
  RunMonitor monitor(surface, course, truth);
  double time_s = 0;
  for (int step = 1; time_s < course.most_time_s; ++step) {
    const std::optional<Command> command =
        follower.steer({truth.point_m + error.at(time_s), truth.heading, truth.speed_m_s});
    if (!command) break;
    obey(truth, *command, surface.rover().min_turn_radius_m);
    monitor.watch(truth, follower.goal());
    time_s = step * Follower::step_s;
    if (step % steps_per_pause == 0) co_yield Progress{};
  }
  Drive result = std::move(monitor).finish(truth, follower.goal());
  result.time_s = time_s;
  result.is_finished = time_s < course.most_time_s;
  co_return result;
}

}  // namespace cairn
