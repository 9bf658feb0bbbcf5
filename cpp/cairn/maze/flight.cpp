#include "cairn/maze/flight.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/maze/internal/field.hpp"
#include "cairn/maze/internal/leg.hpp"
#include "cairn/maze/safe/planner.hpp"

namespace cairn::maze {
namespace {

Leg leg_between(const Knot& from, const Knot& to) {
  return Leg::between(to_vector(from.position_m), to_vector(to.position_m), {from.time_s, to.time_s});
}

/// Follows one sphere past the vehicle.
class ContactFinder {
 public:
  ContactFinder(std::size_t sphere, double reach_m, Contacts& contacts)
      : sphere_(sphere), reach_m_(reach_m), contacts_(contacts) {}

  /// Pairs of legs come in order of time.
  void compare(const Leg& vehicle, const Leg& sphere) {
    const Interval shared_s = vehicle.time_s.within(sphere.time_s);
    const Vector offset_m = vehicle.at(shared_s.low) - sphere.at(shared_s.low);
    const Vector closing_m_s = vehicle.velocity_m_s - sphere.velocity_m_s;
    const double approach = -offset_m.dot(closing_m_s);
    const double closest_s = approach > 0 ? std::min(approach / closing_m_s.squaredNorm(), shared_s.size()) : 0;
    const double clearance_m = (offset_m + closing_m_s * closest_s).norm() - reach_m_;
    contacts_.least_clearance_m = std::min(contacts_.least_clearance_m, clearance_m);
    if (clearance_m < 0 && !is_touching_) {
      const double after_s = std::clamp(shorter_than(offset_m, closing_m_s, reach_m_).low, 0.0, closest_s);
      const double time_s = shared_s.low + after_s;
      contacts_.hits.push_back({{time_s, to_xyz(vehicle.at(time_s))}, sphere_});
    }
    is_touching_ = clearance_m < 0 && (offset_m + closing_m_s * shared_s.size()).norm() < reach_m_;
  }

 private:
  std::size_t sphere_;
  double reach_m_;
  Contacts& contacts_;
  bool is_touching_ = false;
};

}  // namespace

Planner parse_planner(std::string_view name) {
  const auto found = std::ranges::find(planner_names, lowercase(name));
  if (found != planner_names.end()) return static_cast<Planner>(found - planner_names.begin());
  throw Error(ErrorCode::bad_setting, "{} is not a planner. They are safe and field.", excerpt(name));
}

std::string_view name_of(Planner planner) {
  return planner == Planner::custom ? "custom" : planner_names.at(static_cast<std::size_t>(planner));
}

Outcome Flight::outcome() const {
  if (!reached()) return failure_kind;
  return contacts.hits.empty() ? Outcome::success : Outcome::collision;
}

Job<Flight> fly(const Maze& maze, Planner planner) {
  if (planner == Planner::custom) throw Error(ErrorCode::bad_usage, "A custom planner flies through an Episode.");
  require_ends_inside(maze.scene());
  return planner == Planner::safe ? fly_safely(maze) : fly_field(maze);
}

Job<Contacts> find_contacts(const Maze& maze, const Trajectory& trajectory) {
  Contacts contacts;
  if (trajectory.empty()) co_return contacts;
  const double end_s = trajectory.back().time_s;
  limit_legs(maze, end_s, max_checked_legs);
  std::vector<Leg> flown;
  for (std::size_t index = 1; index < trajectory.size(); ++index) {
    flown.push_back(leg_between(trajectory[index - 1], trajectory[index]));
  }
  if (flown.empty()) flown.push_back(leg_between(trajectory[0], trajectory[0]));

  co_await for_each_index("Checking the flight", static_cast<int>(maze.obstacles().size()), [&](std::size_t index) {
    const Obstacle& obstacle = maze.obstacles()[index];
    ContactFinder finder(index, obstacle.radius_m + maze.scene().vehicle.radius_m, contacts);
    auto current = flown.begin();
    for_each_leg(obstacle, maze.scene(), end_s, [&](const Leg& leg) {
      for (; current != flown.end(); ++current) {
        finder.compare(*current, leg);
        if (current->time_s.high > leg.time_s.high) break;
      }
    });
  });
  std::ranges::stable_sort(contacts.hits, {}, [](const Hit& hit) { return hit.vehicle.time_s; });
  co_return contacts;
}

double length_of(const Trajectory& trajectory) {
  double length_m = 0;
  for (std::size_t index = 1; index < trajectory.size(); ++index) {
    length_m += distance_between(trajectory[index - 1].position_m, trajectory[index].position_m);
  }
  return length_m;
}

Xyz position_at(const Trajectory& trajectory, double time_s) {
  const auto next = std::ranges::upper_bound(trajectory, time_s, {}, &Knot::time_s);
  if (next == trajectory.begin()) return next->position_m;
  if (next == trajectory.end()) return trajectory.back().position_m;
  return to_xyz(leg_between(*std::prev(next), *next).at(time_s));
}

}  // namespace cairn::maze
