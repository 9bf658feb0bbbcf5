#include "cairn/maze/episode.hpp"

#include "cairn/base/detailed_error.hpp"
#include "cairn/maze/internal/leg.hpp"

namespace cairn::maze {
namespace {

int ticks_per_command(double rate_hz) {
  require_within("rate_hz", rate_hz, {1, Episode::ticks_per_s});
  const double ticks = Episode::ticks_per_s / rate_hz;
  if (ticks == std::floor(ticks)) return static_cast<int>(ticks);
  throw bad_setting("rate_hz", "rate_hz is {}; it must divide {}, as 10, 20 and 50 do.", rate_hz, Episode::ticks_per_s);
}

}  // namespace

Episode::Episode(Maze maze, double rate_hz)
    : timeline_(std::move(maze)),
      ticks_per_command_(ticks_per_command(rate_hz)),
      trajectory_{{0, scene().vehicle.start_m}},
      first_distance_m_(distance_between(position_m(), scene().vehicle.goal_m)),
      least_distance_m_(first_distance_m_) {
  require_ends_inside(scene());
  limit_legs(timeline_.start(), time_limit_s, max_checked_legs);
}

bool Episode::is_over() const { return least_distance_m_ < arrival_m || time_s() >= time_limit_s || !fault_.empty(); }

double Episode::progress() const {
  return is_over() ? 1 : std::max(time_s() / time_limit_s, 1 - least_distance_m_ / first_distance_m_);
}

void Episode::step(const Xyz& velocity_m_s) {
  const Vector stride_m = to_vector(velocity_m_s) / ticks_per_s;
  for (int count = 0; count < ticks_per_command_; ++count) tick(to_xyz(stride_m));
}

void Episode::tick(const Xyz& stride_m) {
  if (is_over()) return;
  if (!std::ranges::all_of(stride_m, [](double metres) { return std::isfinite(metres); })) {
    fail("gave a command that is not finite");
    return;
  }
  const Vehicle& vehicle = scene().vehicle;
  const Vector from_m = to_vector(position_m());
  const Vector allowed_m = no_longer_than(to_vector(stride_m), vehicle.speed_m_s / ticks_per_s);
  const Vector to_m = kept_inside(from_m + allowed_m, vehicle.radius_m, scene().bounds);
  velocity_m_s_ = to_xyz((to_m - from_m) * ticks_per_s);
  trajectory_.push_back({static_cast<double>(trajectory_.size()) / ticks_per_s, to_xyz(to_m)});
  least_distance_m_ = std::min(least_distance_m_, distance_between(position_m(), vehicle.goal_m));
}

void Episode::fail(std::string_view fault) {
  if (!is_over()) fault_ = fmt::format("At {:g} s, the planner {}.", time_s(), fault);
}

Job<Flight> Episode::flight(Planner planner) const {
  Flight flown{.planner = planner, .trajectory = trajectory_};
  if (!fault_.empty()) {
    flown.failure = fault_;
    flown.failure_kind = Outcome::planner_error;
  } else if (least_distance_m_ >= arrival_m) {
    flown.failure = fmt::format("The {} planner was still {:.2f} m from the goal after {:g} s.", name_of(planner),
                                distance_between(position_m(), scene().vehicle.goal_m), time_s());
    flown.failure_kind = is_over() ? Outcome::timeout : Outcome::gave_up;
  }
  flown.contacts = co_await find_contacts(timeline_.start(), trajectory_);
  co_return flown;
}

}  // namespace cairn::maze
