#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cairn/obstacles/routes.hpp"

// One route, held against the exact one.
namespace cairn::obstacles {

/// How far apart two routes lie.
struct Separation {
  /// The mean distance from the cells of each to the other, as a share of the reference's cell count.
  double assd = 0;
  /// In cells.
  double hausdorff_p95 = 0;
};

/// Neither may be empty.
Separation separation(std::span<const Cell> route, std::span<const Cell> reference);

/// The ground of a scene, and where to go on it.
struct Course {
  Grid<double> height_m;
  Mask mask;
  Endpoints ends;
};

/// One of a scene's planning problems.
struct Problem {
  std::string solver;
  Objective objective;
  bool has_obstacles = false;
  Rules rules;
  /// Nothing if the obstacles are blocked.
  std::optional<double> penalty_m;
};

enum class RouteStatus : std::uint8_t { ok, missing, unreadable, disconnected, forbidden_step };

std::string_view status_name(RouteStatus status);

/// A route that fails is taken to cost a million times the reference.
inline constexpr double failure_regret = 1e6 - 1;

struct Outcome {
  RouteStatus status = RouteStatus::missing;
  /// It enters an obstacle, even a raised one, or cuts a strict corner.
  bool violates = false;
  /// Only if the status is `ok`, like `path`.
  std::optional<double> cost;
  std::optional<double> reference_cost;
  std::optional<Separation> path;
  /// Why it failed, and where.
  std::string reason;
  std::optional<Cell> fault;

  [[nodiscard]] bool connects() const { return status == RouteStatus::ok || status == RouteStatus::forbidden_step; }
  /// Crossing a raised obstacle can cost even more than failing is taken to, which would reward leaving the route out.
  [[nodiscard]] double regret() const {
    return cost && reference_cost ? std::min(*cost / *reference_cost - 1, failure_regret) : failure_regret;
  }
};

/// An empty `reference` means that the problem has no route. Any other must be a legal one.
Outcome judge(const Course& course, const Problem& problem, std::span<const Cell> route,
              std::span<const Cell> reference);

/// Throws `corrupt_file` unless the route joins the endpoints by steps between neighbours.
void require_connected(const Course& course, std::span<const Cell> route);

}  // namespace cairn::obstacles
