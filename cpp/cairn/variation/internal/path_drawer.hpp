#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cairn/floorplan/twister.hpp"
#include "cairn/variation/planner.hpp"
#include "cairn/variation/pose.hpp"

namespace cairn::variation {

/// What is asked of one path.
struct PathRequest {
  /// Only a path whose poses are all given needs none.
  std::optional<double> length_m;
  double tolerance_m = 0;
  double min_distance_m = 0;
  std::size_t goal_count = 1;
  std::optional<Pose> start;
  std::vector<Pose> goals;
};

struct DrawnPath {
  std::vector<Pose> poses;
  std::shared_ptr<const Route> route;
};

/// Draws poses until the shortest route through them has the length wanted.
class PathDrawer {
 public:
  static constexpr int most_attempts = 1000;

  /// `planner` and `request` must outlive it.
  PathDrawer(GridPlanner& planner, const PathRequest& request, std::int64_t seed);

  /// Whether a further attempt could succeed.
  [[nodiscard]] bool has_hope() const;
  [[nodiscard]] double share_tried() const { return static_cast<double>(attempts_) / most_attempts; }
  /// Draws one set of poses. Nothing unless their route will do.
  Job<std::optional<DrawnPath>> attempt();

  /// Names the constraint at which the attempts that came furthest failed, and what to change.
  [[nodiscard]] std::string describe_failure() const;

 private:
  template <class DrawPosition>
  std::optional<Pose> draw_pose(DrawPosition draw_position);
  std::optional<Pose> draw_anywhere();
  std::optional<Pose> draw_near(Vec2 centre_m, double legs);
  /// Empty if one of them found no place.
  std::vector<Pose> draw_poses();

  [[nodiscard]] bool is_given() const { return request_.start && !request_.goals.empty(); }
  [[nodiscard]] bool needs_too_many_diagonals(const std::vector<Vec2>& stops_m) const;
  /// Measures the route without planning it, which is all that most attempts need.
  Job<bool> may_suit(std::vector<Vec2> stops_m);
  void note_length(double length_m);
  /// For when few routes were measured, so that the nearest of them says little.
  [[nodiscard]] std::string advise_unmeasured(double nearest_m) const;
  [[nodiscard]] std::string describe_nearest(double nearest_m) const;

  GridPlanner& planner_;
  const PathRequest& request_;
  NumpyRandom random_;
  /// The lengths that will do, widened by more than any rounding.
  Interval suitable_m_;
  std::optional<double> most_diagonals_;
  int attempts_ = 0;
  int measured_ = 0;
  bool has_skipped_routes_ = false;
  bool has_found_start_ = false;
  bool has_found_poses_ = false;
  std::optional<double> nearest_m_;
};

}  // namespace cairn::variation
