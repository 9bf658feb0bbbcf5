#include "cairn/maze/internal/leg.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/maze/internal/motion.hpp"

namespace cairn::maze {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr Interval always{-never, never};

/// The x for which `offset + rate * x` is in `range`.
Interval solve_within(double offset, double rate, Interval range) {
  if (rate == 0) return range.contains(offset) ? always : Interval{};
  const double first = (range.low - offset) / rate;
  const double second = (range.high - offset) / rate;
  return {std::min(first, second), std::max(first, second)};
}

/// When a sphere meets a wall of one axis, after `earlier` such bounces.
double bounce_time_s(const Obstacle& obstacle, const Bounds& bounds, std::size_t axis, double earlier) {
  const double velocity_m_s = obstacle.velocity_m_s[axis];
  if (velocity_m_s == 0) return never;
  const Interval room_m = bounds.room(axis, obstacle.radius_m);
  const double ahead_m = std::abs((velocity_m_s > 0 ? room_m.high : room_m.low) - obstacle.position_m[axis]);
  return (ahead_m + earlier * room_m.size()) / std::abs(velocity_m_s);
}

void for_each_reflected_leg(const Obstacle& obstacle, const Bounds& bounds, double end_s,
                            const std::function<void(const Leg&)>& visit) {
  Xyz bounces{};
  Xyz next_s{};
  for (std::size_t axis = 0; axis < 3; ++axis) next_s[axis] = bounce_time_s(obstacle, bounds, axis, 0);
  Leg leg{{0, 0}, to_vector(obstacle.position_m), to_vector(obstacle.velocity_m_s)};
  for (;;) {
    const auto axis = static_cast<std::size_t>(std::ranges::min_element(next_s) - next_s.begin());
    leg.time_s.high = std::min(next_s[axis], end_s);
    visit(leg);
    if (next_s[axis] >= end_s) return;
    leg.time_s.low = next_s[axis];
    leg.from_m = to_vector(reflected(obstacle, bounds, next_s[axis]).position_m);
    leg.velocity_m_s[static_cast<Eigen::Index>(axis)] *= -1;
    next_s[axis] = bounce_time_s(obstacle, bounds, axis, ++bounces[axis]);
  }
}

}  // namespace

Leg Leg::between(const Vector& from_m, const Vector& to_m, Interval time_s) {
  return {time_s, from_m, time_s.size() > 0 ? Vector((to_m - from_m) / time_s.size()) : Vector::Zero()};
}

Interval shorter_than(const Vector& offset, const Vector& rate, double length) {
  const double rate_squared = rate.squaredNorm();
  if (rate_squared < 1e-100) return offset.squaredNorm() < length * length ? always : Interval{};
  // Measured from the closest approach, which loses less to rounding than the discriminant does.
  const double closest = -offset.dot(rate) / rate_squared;
  const double overlap = length * length - (offset + rate * closest).squaredNorm();
  if (overlap <= 0) return {};
  const double half = std::sqrt(overlap / rate_squared);
  return {closest - half, closest + half};
}

void for_each_leg(const Obstacle& obstacle, const Scene& scene, double end_s,
                  const std::function<void(const Leg&)>& visit) {
  if (scene.rule == Rule::reflect) {
    for_each_reflected_leg(obstacle, scene.bounds, end_s, visit);
    return;
  }
  const double dt_s = 1 / scene.steps_per_s;
  Obstacle now = obstacle;
  for (std::int64_t step = 0; static_cast<double>(step) * dt_s <= end_s; ++step) {
    const Obstacle next = stepped(now, scene.bounds, dt_s, 1);
    const Interval time_s{static_cast<double>(step) * dt_s, static_cast<double>(step + 1) * dt_s};
    visit(Leg::between(to_vector(now.position_m), to_vector(next.position_m), time_s));
    now = next;
  }
}

void limit_legs(const Maze& maze, double end_s, double limit) {
  const Scene& scene = maze.scene();
  const bool is_stepped = scene.rule == Rule::peng;
  double legs = 0;
  for (const Obstacle& obstacle : maze.obstacles()) {
    for (std::size_t axis = 0; axis < 3 && !is_stepped; ++axis) {
      const double travel_m = std::abs(obstacle.velocity_m_s[axis]) * end_s;
      if (travel_m > 0) legs += travel_m / scene.bounds.room(axis, obstacle.radius_m).size();
    }
    legs += 1 + (is_stepped ? end_s * scene.steps_per_s : 0);
  }
  if (legs <= limit) return;
  throw Error(ErrorCode::too_large,
              "The spheres {} {} times in {:.4g} s, and this planner can follow {}. Lower maze.num_obstacles or {}.",
              is_stepped ? "step" : "bounce", with_thousands(std::round(legs)), end_s, with_thousands(limit),
              is_stepped ? "simulation.simulation_frequency" : "maze.obstacles_velocity_bounds");
}

// Set out at time d, and be s into the move. The pairs (d, s) that are too close fill an ellipse, and those at which
// both legs are under way fill a parallelogram. What the two share is convex, so its range of d is one interval, whose
// ends lie on the parallelogram's four sides or on the line of closest approach.
Interval blocked_departures(const Leg& move, const Leg& other, double reach_m) {
  const Vector offset_m = move.from_m - other.from_m;
  const Vector closing_m_s = move.velocity_m_s - other.velocity_m_s;
  // Times count from the start of the other's leg until the last line.
  const Interval other_s{0, other.time_s.size()};
  Interval blocked_s;
  const auto search_line = [&](double s_at_zero, double s_per_d) {
    const Interval found_s =
        shorter_than(offset_m + closing_m_s * s_at_zero, closing_m_s * s_per_d - other.velocity_m_s, reach_m)
            .within(solve_within(s_at_zero, s_per_d, move.time_s))
            .within(solve_within(s_at_zero, s_per_d + 1, other_s));
    if (!found_s.empty()) blocked_s.include(found_s);
  };
  search_line(0, 0);
  search_line(move.time_s.high, 0);
  search_line(0, -1);
  search_line(other_s.high, -1);
  if (const double square = closing_m_s.squaredNorm(); square > 1e-100) {
    search_line(-offset_m.dot(closing_m_s) / square, other.velocity_m_s.dot(closing_m_s) / square);
  }
  return {blocked_s.low + other.time_s.low, blocked_s.high + other.time_s.low};
}

}  // namespace cairn::maze
