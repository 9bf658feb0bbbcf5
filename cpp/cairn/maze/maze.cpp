#include "cairn/maze/maze.hpp"

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/maze/internal/motion.hpp"

namespace cairn::maze {
namespace {

bool crowds_start(const Obstacle& obstacle, const Vehicle& vehicle) {
  // Room to get out of the way.
  constexpr double gap_m = 0.05;
  const double reach_m = obstacle.radius_m + vehicle.radius_m + vehicle.margin_m + gap_m;
  double square_m2 = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double offset_m = obstacle.position_m[axis] - vehicle.start_m[axis];
    square_m2 += offset_m * offset_m;
  }
  return square_m2 < reach_m * reach_m;
}

void place(Obstacle& obstacle, const Bounds& bounds, ChaCha8& random) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Interval room_m = bounds.room(axis, obstacle.radius_m);
    obstacle.position_m[axis] = random.uniform(room_m.low, room_m.high);
  }
}

}  // namespace

Maze::Maze(Scene scene) : scene_(std::move(scene)), random_(scene_.seed) {
  validate(scene_);
  generate(scene_.obstacle_count);
  for (const Obstacle& obstacle : scene_.added) admit(obstacle);
}

Maze::Maze(Scene scene, std::vector<Obstacle> obstacles, std::uint64_t words_drawn)
    : scene_(std::move(scene)), random_(scene_.seed), obstacles_(std::move(obstacles)) {
  random_.seek(words_drawn);
}

void Maze::generate(int count) {
  require_within("maze.num_obstacles", count, {0, max_obstacles});
  obstacles_.clear();
  for (int index = 0; index < count; ++index) admit(scene_.rule == Rule::peng ? draw_as_peng() : draw_clear());
}

void Maze::add(const Obstacle& obstacle) {
  validate("obstacle", obstacle, scene_.bounds, scene_.rule);
  admit(obstacle);
}

void Maze::update(double dt_s) {
  require_within("dt", dt_s, {0, max_time_s});
  const Bounds& bounds = scene_.bounds;
  for (Obstacle& obstacle : obstacles_) {
    obstacle = scene_.rule == Rule::peng ? stepped(obstacle, bounds, dt_s, 1) : reflected(obstacle, bounds, dt_s);
  }
}

Obstacle Maze::draw_as_peng() {
  const auto draw = [&](double low, double high) {
    return random_.uniform(static_cast<float>(low), static_cast<float>(high));
  };
  Obstacle obstacle;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    obstacle.position_m[axis] = draw(scene_.bounds.lower_m[axis], scene_.bounds.upper_m[axis]);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    obstacle.velocity_m_s[axis] = draw(-scene_.velocity_bounds_m_s[axis], scene_.velocity_bounds_m_s[axis]);
  }
  obstacle.radius_m = draw(scene_.radius_bounds_m[0], scene_.radius_bounds_m[1]);
  return obstacle;
}

Obstacle Maze::draw_clear() {
  Obstacle obstacle{.radius_m = random_.uniform(scene_.radius_bounds_m[0], scene_.radius_bounds_m[1])};
  place(obstacle, scene_.bounds, random_);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    obstacle.velocity_m_s[axis] = random_.uniform(-scene_.velocity_bounds_m_s[axis], scene_.velocity_bounds_m_s[axis]);
  }
  // Further tries have a stream of their own, so that moving the start moves only the spheres in its way.
  ChaCha8 retries = random_.fork(static_cast<std::uint32_t>(obstacles_.size()) + 1);
  for (int tries = 0; tries < 1000; ++tries) {
    if (!crowds_start(obstacle, scene_.vehicle)) return obstacle;
    place(obstacle, scene_.bounds, retries);
  }
  throw bad_settings(
      {"vehicle.start", "maze.obstacles_radius_bounds", "vehicle.radius_m"},
      "There is no room for a sphere of radius {:.3g} m clear of vehicle.start. Move the start, or lower "
      "maze.obstacles_radius_bounds or vehicle.radius_m.",
      obstacle.radius_m);
}

void Maze::admit(Obstacle obstacle) {
  if (scene_.rule == Rule::peng) {
    // Stepping zero times rounds the sphere to single precision, as Peng holds it.
    obstacles_.push_back(stepped(obstacle, scene_.bounds, 0, 0));
    return;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Interval room_m = scene_.bounds.room(axis, obstacle.radius_m);
    obstacle.position_m[axis] = std::clamp(obstacle.position_m[axis], room_m.low, room_m.high);
    // Wedged between two walls, it would bounce without end.
    if (room_m.size() < 1e-9) obstacle.velocity_m_s[axis] = 0;
  }
  obstacles_.push_back(obstacle);
}

const std::vector<Obstacle>& Timeline::at(double time_s) {
  require_reachable(time_s);
  const Scene& scene = start_.scene();
  if (scene.rule == Rule::peng) {
    step_towards(step_at(time_s), step_at(time_s));
  } else {
    std::ranges::transform(start_.obstacles(), now_.begin(),
                           [&](const Obstacle& obstacle) { return reflected(obstacle, scene.bounds, time_s); });
  }
  return now_;
}

Job<> Timeline::seek(double time_s) {
  require_reachable(time_s);
  if (start_.scene().rule != Rule::peng) co_return;
  const std::int64_t step = step_at(time_s);
  const std::int64_t most_steps = 1 + 1'000'000 / (1 + std::ssize(now_));
  while (step_ != step) {
    step_towards(step, most_steps);
    co_yield Progress{"Moving the spheres", static_cast<double>(step_) / static_cast<double>(step + 1)};
  }
}

void Timeline::require_reachable(double time_s) const {
  require_within("time", time_s, {0, max_time_s});
  constexpr double max_sphere_steps = 2e10;
  const double limit_s = max_sphere_steps / start_.scene().steps_per_s / static_cast<double>(now_.size() + 1);
  if (start_.scene().rule == Rule::peng && time_s > limit_s) {
    throw Error(ErrorCode::too_large,
                "time is {}; the peng rule takes every step, and can move {} spheres for {} s at most. The reflect "
                "rule gives any time at once.",
                time_s, with_thousands(now_.size()), with_thousands(std::floor(limit_s)));
  }
}

std::int64_t Timeline::step_at(double time_s) const { return std::llround(time_s * start_.scene().steps_per_s); }

void Timeline::step_towards(std::int64_t step, std::int64_t most_steps) {
  // Peng's steps cannot be undone.
  if (step < step_) {
    now_ = start_.obstacles();
    step_ = 0;
  }
  const std::int64_t steps = std::min(step - step_, most_steps);
  const Scene& scene = start_.scene();
  for (Obstacle& obstacle : now_) obstacle = stepped(obstacle, scene.bounds, 1 / scene.steps_per_s, steps);
  step_ += steps;
}

}  // namespace cairn::maze
