#include "cairn/variation/internal/path_drawer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/variation/internal/navigation.hpp"

namespace cairn::variation {
namespace {

constexpr int tries_per_pose = 50;
/// So many routes are measured even if they cannot suit, so that an error can say if they are far off.
constexpr int routes_for_advice = 30;

std::string_view other_remedy(double nearest_m, double wanted_m) {
  return nearest_m < wanted_m ? "lower path_length, or add goals" : "raise path_length, or use fewer goals";
}

}  // namespace

PathDrawer::PathDrawer(GridPlanner& planner, const PathRequest& request, std::int64_t seed)
    : planner_(planner), request_(request), random_(seed) {
  if (is_given()) return;
  const double length_m = request.length_m.value();
  const double margin_m = request.tolerance_m + length_slack_m + 1e-9 * (length_m + request.tolerance_m);
  suitable_m_ = {length_m - margin_m, length_m + margin_m};
  most_diagonals_ = most_diagonal_steps(suitable_m_, planner.map().frame.cell_m);
}

bool PathDrawer::has_hope() const {
  if (is_given()) return attempts_ == 0;
  return attempts_ < most_attempts && (most_diagonals_ || measured_ < routes_for_advice);
}

Job<std::optional<DrawnPath>> PathDrawer::attempt() {
  ++attempts_;
  std::vector<Pose> poses = draw_poses();
  if (poses.empty()) co_return std::nullopt;
  has_found_poses_ = true;
  // A route between given poses is planned whatever its length, so that an error can state it.
  double most_m = HUGE_VAL;
  if (!is_given()) {
    if (!co_await may_suit(positions_of(poses))) co_return std::nullopt;
    most_m = request_.length_m.value() + request_.tolerance_m + length_slack_m;
  }
  std::optional<Route> route = co_await planner_.route_within(positions_of(poses), most_m);
  if (!route) co_return std::nullopt;
  const double length_m = route->length_m();
  if (std::abs(length_m - request_.length_m.value_or(length_m)) <= request_.tolerance_m + length_slack_m) {
    co_return DrawnPath{std::move(poses), std::make_shared<const Route>(std::move(*route))};
  }
  note_length(length_m);
  co_return std::nullopt;
}

/// A shortest leg takes a diagonal step unless its ends share a row or a column.
bool PathDrawer::needs_too_many_diagonals(const std::vector<Vec2>& stops_m) const {
  double diagonals = 0;
  for (std::size_t next = 1; next < stops_m.size(); ++next) {
    const Cell offset = planner_.open_cell_at(stops_m[next]).value() - planner_.open_cell_at(stops_m[next - 1]).value();
    if (offset.col != 0 && offset.row != 0) ++diagonals;
  }
  return diagonals > most_diagonals_.value_or(-1);
}

Job<bool> PathDrawer::may_suit(std::vector<Vec2> stops_m) {
  if (measured_ >= routes_for_advice && needs_too_many_diagonals(stops_m)) {
    has_skipped_routes_ = true;
    co_return false;
  }
  ++measured_;
  // A length matters if it suits, or if it is the nearest yet.
  const double wanted_m = request_.length_m.value();
  const double reach_m = std::max(suitable_m_.high - wanted_m, std::abs(nearest_m_.value_or(0) - wanted_m));
  const std::optional<double> length_m =
      co_await planner_.length_within(std::move(stops_m), {wanted_m - reach_m, wanted_m + reach_m});
  if (length_m) note_length(*length_m);
  co_return length_m.has_value() && suitable_m_.contains(*length_m);
}

void PathDrawer::note_length(double length_m) {
  const double wanted_m = request_.length_m.value();
  if (!nearest_m_ || std::abs(length_m - wanted_m) < std::abs(*nearest_m_ - wanted_m)) nearest_m_ = length_m;
}

std::string PathDrawer::advise_unmeasured(double nearest_m) const {
  const double wanted_m = request_.length_m.value();
  const double cell_m = planner_.map().frame.cell_m;
  if (request_.tolerance_m >= cell_m) return "Raise path_length, or use fewer goals.";
  const bool is_far_off = std::abs(nearest_m - wanted_m) > wanted_m / 10;
  return fmt::format(
      "Paths step between cells of {0:g} m, so hardly any has an exact length. Raise path_length_tolerance to "
      "{0:g} m, which is one cell.{1}",
      cell_m, is_far_off ? fmt::format(" If that is not enough, {}.", other_remedy(nearest_m, wanted_m)) : "");
}

std::string PathDrawer::describe_nearest(double nearest_m) const {
  const double wanted_m = request_.length_m.value();
  const double cell_m = planner_.map().frame.cell_m;
  const double enough_m = std::ceil(std::abs(nearest_m - wanted_m) * 100) / 100;
  std::string advice = fmt::format("Raise path_length_tolerance to {:g} m or more", enough_m);
  if (is_given()) {
    advice += ", or change path_length";
  } else if (enough_m > wanted_m / 10) {
    advice += fmt::format(", {}", other_remedy(nearest_m, wanted_m));
  }
  const bool is_finer_than_cells = !is_given() && request_.tolerance_m < cell_m / 10;
  return fmt::format(
      "The nearest was {:.2f} m long. {}{}.", nearest_m,
      is_finer_than_cells
          ? fmt::format("Paths step between cells of {:g} m, so hardly any has an exact length. ", cell_m)
          : "",
      advice);
}

std::string PathDrawer::describe_failure() const {
  if (!request_.length_m) return "the obstacles leave no way between the poses.";
  const double diameter_m = planner_.robot_diameter_m();
  const std::string wanted = fmt::format("path_length of {:g} m, within a path_length_tolerance of {:g} m",
                                         request_.length_m.value(), request_.tolerance_m);
  if (nearest_m_) {
    const bool was_cut_short = !is_given() && (has_skipped_routes_ || attempts_ < most_attempts);
    return fmt::format("found no path with a {}. {}", wanted,
                       was_cut_short ? advise_unmeasured(*nearest_m_) : describe_nearest(*nearest_m_));
  }
  if (has_found_poses_) {
    return fmt::format(
        "found no path with a {}. For a robot_diameter of {:g} m, each was longer or cut off. Raise path_length, or "
        "use fewer goals or a smaller robot.",
        wanted, diameter_m);
  }
  if (!has_found_start_) {
    return fmt::format("found no place for a robot_diameter of {:g} m to start. Lower it, or give a start_pose.",
                       diameter_m);
  }
  const Vec2 size_m = planner_.map().frame.size_m();
  return fmt::format(
      "found no places for a robot_diameter of {:g} m that suit a {}, and a min_distance of {:g} m. The map is "
      "{} by {}. Lower path_length or min_distance, so that each leg fits in it.",
      diameter_m, wanted, request_.min_distance_m, describe_distance(size_m.x), describe_distance(size_m.y));
}

template <class DrawPosition>
std::optional<Pose> PathDrawer::draw_pose(DrawPosition draw_position) {
  for (int attempt = 0; attempt < tries_per_pose; ++attempt) {
    const std::optional<Vec2> position_m = draw_position();
    if (position_m && planner_.open_cell_at(*position_m)) {
      return Pose{*position_m, random_.uniform(-std::numbers::pi, std::numbers::pi)};
    }
  }
  return std::nullopt;
}

std::optional<Pose> PathDrawer::draw_anywhere() {
  const MapFrame& frame = planner_.map().frame;
  // Through the far corner, which rounds as RoboVAST does.
  const Vec2 span_m = frame.origin.origin + frame.size_m() - frame.origin.origin;
  return draw_pose([&] { return frame.origin.to_outer(span_m * Vec2{random_.uniform(), random_.uniform()}); });
}

std::optional<Pose> PathDrawer::draw_near(Vec2 centre_m, double legs) {
  const double least_m = request_.min_distance_m;
  const double share_m = request_.length_m.value() / legs;
  const double most_m = share_m >= least_m ? share_m : share_m + request_.tolerance_m / legs;
  const double across_map_m = norm(planner_.map().frame.size_m());
  return draw_pose([&]() -> std::optional<Vec2> {
    const double angle_rad = random_.uniform(0, 2 * std::numbers::pi);
    const double distance_m = std::sqrt(random_.uniform(least_m * least_m, most_m * most_m));
    // The direction is most of the work of a draw.
    if (distance_m > across_map_m) return std::nullopt;
    return centre_m + portable::rounded_direction(angle_rad) * distance_m;
  });
}

std::vector<Pose> PathDrawer::draw_poses() {
  const std::vector<Pose>& given = request_.goals;
  std::optional<Pose> pose = request_.start;
  if (!pose) pose = given.empty() ? draw_anywhere() : draw_near(given.front().position_m, 1);
  has_found_start_ = has_found_start_ || pose || !given.empty();
  std::vector<Pose> poses;
  while (pose) {
    poses.push_back(*pose);
    if (poses.size() > request_.goal_count) return poses;
    pose =
        given.empty() ? draw_near(pose->position_m, static_cast<double>(request_.goal_count)) : given[poses.size() - 1];
  }
  return {};
}

}  // namespace cairn::variation
