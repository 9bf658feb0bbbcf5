#include "cairn/maze/safe/traffic.hpp"

namespace cairn::maze {
namespace {

/// Keeps rounding from eating into the margin.
constexpr double slack_m = 1e-7;

Interval times_within(const Leg& leg, const Vector& point_m, double reach_m) {
  const Interval since_s = shorter_than(leg.from_m - point_m, leg.velocity_m_s, reach_m);
  return leg.time_s.within({leg.time_s.low + since_s.low, leg.time_s.low + since_s.high});
}

}  // namespace

Traffic::Traffic(const Maze& maze, double horizon_s, double longest_move_m)
    : horizon_s_(horizon_s), longest_move_m_(std::max(longest_move_m, 1e-6)) {
  limit_legs(maze, horizon_s, 2e6);
  const Vehicle& vehicle = maze.scene().vehicle;
  for (const Obstacle& obstacle : maze.obstacles()) {
    const double reach_m = obstacle.radius_m + vehicle.radius_m + vehicle.margin_m + slack_m;
    const Vector pad_m = Vector::Constant(reach_m);
    for_each_leg(obstacle, maze.scene(), horizon_s, [&](const Leg& leg) {
      const Vector to_m = leg.at(leg.time_s.high);
      hazards_.push_back({leg, reach_m, leg.from_m.cwiseMin(to_m) - pad_m, leg.from_m.cwiseMax(to_m) + pad_m});
    });
  }
}

std::vector<Interval> Traffic::safe_intervals(const Vector& point_m) {
  blocked_s_.clear();
  for (const Hazard* hazard : near(point_m)) {
    const Interval time_s = times_within(hazard->leg, point_m, hazard->reach_m);
    if (!time_s.empty()) blocked_s_.push_back(time_s);
  }
  std::ranges::sort(blocked_s_, {}, &Interval::low);
  std::vector<Interval> safe_s;
  double free_from_s = 0;
  for (const Interval time_s : blocked_s_) {
    if (time_s.low > free_from_s) safe_s.push_back({free_from_s, time_s.low});
    free_from_s = std::max(free_from_s, time_s.high);
  }
  if (free_from_s < horizon_s_) safe_s.push_back({free_from_s, horizon_s_});
  return safe_s;
}

std::optional<double> Traffic::earliest_departure(const Leg& move, Interval window_s) {
  const Vector to_m = move.at(move.time_s.high);
  const Vector lower_m = move.from_m.cwiseMin(to_m);
  const Vector upper_m = move.from_m.cwiseMax(to_m);
  const Interval under_way_s{window_s.low, window_s.high + move.time_s.high};
  blocked_s_.clear();
  for (const Hazard* hazard : near(move.from_m)) {
    if (hazard->leg.time_s.within(under_way_s).empty()) continue;
    if ((hazard->lower_m - upper_m).cwiseMax(lower_m - hazard->upper_m).maxCoeff() > 0) continue;
    const Interval time_s = blocked_departures(move, hazard->leg, hazard->reach_m);
    if (!time_s.empty()) blocked_s_.push_back(time_s);
  }
  std::ranges::sort(blocked_s_, {}, &Interval::low);
  double departure_s = window_s.low;
  for (const Interval time_s : blocked_s_) {
    // Just past the end, or the vehicle could slip between two legs of one sphere.
    if (time_s.low <= departure_s) departure_s = std::max(departure_s, time_s.high + 1e-9);
  }
  return window_s.contains(departure_s) ? std::optional(departure_s) : std::nullopt;
}

std::span<const Traffic::Hazard* const> Traffic::near(const Vector& point_m) {
  const double side_m = 2 * longest_move_m_;
  const Vector block = (point_m / side_m).array().floor();
  const auto [found, is_new] = blocks_.try_emplace(to_xyz(block));
  if (is_new) {
    const Vector centre_m = (block + Vector::Constant(0.5)) * side_m;
    // 0.87 is over half a cube's diagonal.
    const double around_m = 0.87 * side_m + longest_move_m_;
    for (const Hazard& hazard : hazards_) {
      if (!times_within(hazard.leg, centre_m, hazard.reach_m + around_m).empty()) found->second.push_back(&hazard);
    }
    effort_ += hazards_.size();
  }
  effort_ += found->second.size();
  return found->second;
}

}  // namespace cairn::maze
