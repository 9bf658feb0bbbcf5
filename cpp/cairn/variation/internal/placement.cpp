#include "cairn/variation/internal/placement.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <ranges>

#include <fmt/ranges.h>

namespace cairn::variation {
namespace {

constexpr int rounds_per_batch = 10;
constexpr int tries_per_obstacle = 1000;
/// Limits the tries that cut the route, since each looks at all that the robot can reach.
constexpr int cuts_per_obstacle = 20;
/// The least distance between two obstacles, in robot diameters.
constexpr double obstacle_spacing = 1.5;

}  // namespace

// One cell more than the robot's radius, since an obstacle may cover a part of any cell that its outline crosses.
Placement::Placed::Placed(GridPlanner& planner, const Footprint& footprint)
    : footprint(footprint),
      blocked(planner,
              footprint.cells_within((planner.radius_cells() + 1) * planner.map().frame.cell_m, planner.map().frame)) {}

Placement::Placement(GridPlanner& planner, const Route& route, double skipped_m)
    : planner_(planner), route_(route), skipped_m_(skipped_m) {
  for (const Leg& leg : route.legs) {
    for (const Cell cell : ways_.emplace_back(cells_along(leg))) {
      const Vec2 point_m = route.frame.to_world(centre_of(cell));
      if (!points_m_.empty() && point_m == points_m_.back()) continue;
      along_m_.push_back(points_m_.empty() ? 0 : along_m_.back() + norm(point_m - points_m_.back()));
      points_m_.push_back(point_m);
    }
  }
}

Vec2 Placement::draw_position(double max_distance_m, PythonRandom& random) const {
  const double target_m = random.uniform(skipped_m_, along_m_.back());
  const auto end =
      static_cast<std::size_t>(std::lower_bound(along_m_.begin() + 1, along_m_.end() - 1, target_m) - along_m_.begin());
  const Vec2 tangent = unit(points_m_[end] - points_m_[end - 1]);
  const double length_m = along_m_[end] - std::max(along_m_[end - 1], skipped_m_);
  const Vec2 anchor_m = points_m_[end] - tangent * (length_m * (1 - random.uniform()));
  const double side = random.below(2) == 0 ? -1 : 1;
  const double aside_m = side * random.uniform() * max_distance_m;
  const double ahead_m = (random.uniform() - 0.5) * std::min(max_distance_m, 0.3 * length_m);
  return Frame2{anchor_m, tangent}.to_outer(Vec2{ahead_m, aside_m});
}

std::optional<Placement::Miss> Placement::crowding_at(Vec2 position_m) const {
  const auto is_within = [&](double diameters) {
    return
        [&, diameters](Vec2 other_m) { return norm(other_m - position_m) < diameters * planner_.robot_diameter_m(); };
  };
  if (std::ranges::any_of(route_.stops_m, is_within(2))) return near_stop;
  const auto centre = [](const Placed& other) { return other.footprint.frame.origin; };
  if (std::ranges::any_of(placed_, is_within(obstacle_spacing), centre)) return near_obstacle;
  return std::nullopt;
}

std::optional<Placement::Miss> Placement::misfit_of(const Footprint& footprint, double max_distance_m) const {
  if (!footprint.stands_free(planner_.map())) return in_wall;
  if (std::ranges::any_of(placed_, [&](const Placed& other) { return footprint.overlaps(other.footprint); })) {
    return near_obstacle;
  }
  double nearest_m = std::numeric_limits<double>::infinity();
  double nearest_along_m = 0;
  for (std::size_t end = 1; end < points_m_.size(); ++end) {
    const Frame2 step{points_m_[end - 1], unit(points_m_[end] - points_m_[end - 1])};
    const Vec2 offset_m = step.to_inner(footprint.frame.origin);
    const double ahead_m = std::clamp(offset_m.x, 0.0, along_m_[end] - along_m_[end - 1]);
    // Where the route passes twice, the first time counts.
    if (const double distance_m = norm(offset_m - Vec2{ahead_m, 0}); distance_m < nearest_m - 1e-9) {
      nearest_m = distance_m;
      nearest_along_m = along_m_[end - 1] + ahead_m;
    }
  }
  if (nearest_m > max_distance_m + 1e-8) return off_path;
  if (nearest_along_m < skipped_m_) return too_early;
  return std::nullopt;
}

Job<bool> Placement::mend(std::vector<Cell>& way) {
  const auto is_shut = [&](Cell cell) { return !planner_.is_open(cell); };
  const auto first_shut = std::ranges::find_if(way, is_shut);
  if (first_shut == way.end()) co_return true;
  const auto past_last_shut = std::ranges::find_if(std::views::reverse(way), is_shut).base();
  if (first_shut == way.begin() || past_last_shut == way.end()) co_return false;
  if (!planner_.are_still_joined(*(first_shut - 1), *past_last_shut)) co_return false;
  const std::vector<Cell> cells = cells_along((co_await planner_.leg(*(first_shut - 1), *past_last_shut)).value());
  way.insert(way.erase(first_shut - 1, past_last_shut + 1), cells.begin(), cells.end());
  co_return true;
}

Job<bool> Placement::admit(Footprint footprint) {
  placed_.emplace_back(planner_, footprint);
  for (std::vector<Cell>& way : ways_) {
    if (co_await mend(way)) continue;
    placed_.pop_back();
    co_return false;
  }
  co_return true;
}

Job<std::optional<Pose>> Placement::place_one(Batch batch, PythonRandom& random) {
  const int most_cuts = misses_[cuts_route] + cuts_per_obstacle;
  for (int attempt = 0; attempt < tries_per_obstacle && misses_[cuts_route] < most_cuts; ++attempt) {
    Pose pose{draw_position(batch.max_distance_m, random)};
    std::optional<Miss> miss = crowding_at(pose.position_m);
    if (!miss) {
      pose.yaw_rad = random.uniform(-std::numbers::pi, std::numbers::pi);
      const Footprint footprint = batch.footprint.at(pose);
      miss = misfit_of(footprint, batch.max_distance_m);
      if (!miss) {
        if (co_await admit(footprint)) co_return pose;
      }
    }
    ++misses_.at(miss.value_or(cuts_route));
  }
  co_return std::nullopt;
}

/// Each obstacle has a disc to itself, and all of those lie in a band along the route.
bool Placement::exceeds_room(const Batch& batch) const {
  const Footprint& footprint = batch.footprint;
  const double own_m = std::max(obstacle_spacing * planner_.robot_diameter_m() / 2,
                                std::min(footprint.half_size_m.x, footprint.half_size_m.y) + footprint.radius_m);
  const double band_m = batch.max_distance_m + own_m + 1e-6;
  return static_cast<double>(batch.amount) * std::numbers::pi * own_m * own_m >
         band_m * (2 * along_m_.back() + std::numbers::pi * band_m);
}

Job<std::vector<Pose>> Placement::place(Batch batch, PythonRandom& random, std::function<void(double)> report) {
  misses_ = {};
  std::vector<Pose> best;
  // One round shows how many do fit.
  const int rounds = exceeds_room(batch) ? 1 : rounds_per_batch;
  for (int round = 0; round < rounds && best.size() < batch.amount; ++round) {
    std::vector<Pose> poses;
    while (poses.size() < batch.amount) {
      // It ends with the last obstacle or with the last round, whichever comes first.
      report(std::max(static_cast<double>(poses.size()) / static_cast<double>(batch.amount), 1.0 * round / rounds));
      co_yield Progress{};
      const std::optional<Pose> pose = co_await place_one(batch, random);
      if (!pose) break;
      poses.push_back(*pose);
    }
    for (std::size_t undone = 0; poses.size() < batch.amount && undone < poses.size(); ++undone) placed_.pop_back();
    if (poses.size() > best.size()) best = std::move(poses);
  }
  co_return best;
}

std::string Placement::describe_misses() const {
  static constexpr std::array<std::string_view, miss_kinds> reasons{
      "were within two robot_diameter of the start or a goal",
      "were too near another obstacle",
      "stood in a wall or unknown space",
      "were beyond max_distance",
      "were nearer to the part of the path before trigger_distance",
      "left a goal unreachable",
  };
  static constexpr std::array<std::string_view, miss_kinds> remedies{
      "Lengthen the path, use fewer goals, or raise max_distance",
      "Lower the amount, or raise max_distance",
      "Lower max_distance, or use a smaller model",
      "Raise max_distance",
      "Lower trigger_distance or max_distance",
      "Raise max_distance, or use a smaller model",
  };
  const double total = std::accumulate(misses_.begin(), misses_.end(), 0);
  std::vector<std::string> parts;
  for (std::size_t kind = 0; kind < miss_kinds; ++kind) {
    const double percent = 100 * misses_.at(kind) / total;
    if (percent >= 1) parts.push_back(fmt::format("{:.0f}% {}", percent, reasons.at(kind)));
  }
  const auto commonest = static_cast<std::size_t>(std::ranges::max_element(misses_) - misses_.begin());
  return fmt::format("{}. {}", fmt::join(parts, ", "), remedies.at(commonest));
}

}  // namespace cairn::variation
