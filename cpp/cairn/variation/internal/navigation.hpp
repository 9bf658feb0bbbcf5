#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/variation/variation.hpp"

namespace cairn::variation {

/// Lengths that differ by less are equal.
inline constexpr double length_slack_m = 1e-7;
inline constexpr int max_goals = 1000;

/// The settings that every path and obstacle variation has: a robot, and perhaps a map.
class Navigation {
 public:
  explicit Navigation(Settings& settings);

  [[nodiscard]] const std::string& type() const { return type_; }
  [[nodiscard]] double robot_diameter_m() const { return robot_diameter_m_; }

  /// Passes the variation's own map on.
  [[nodiscard]] Configuration child_of(const Configuration& parent, const Context& context) const;
  /// Of a configuration made by `child_of`.
  [[nodiscard]] std::shared_ptr<GridPlanner> planner_for(const Configuration& child, Context& context) const;

  /// Throws unless the robot fits at each stop and can drive between them. They are the start, then the goals, unless
  /// `has_start` is false.
  void require_drivable(const GridPlanner& planner, const std::vector<Vec2>& stops_m, const Configuration& child,
                        bool has_start = true) const;

  /// "<type> for <configuration>: <sentence>", at the variation's place.
  [[nodiscard]] Remark remark(const Configuration& parent, std::string_view sentence) const;
  /// The settings are sound, but cannot be met.
  [[nodiscard]] DetailedError impossible(const Configuration& parent, std::string_view reason) const;
  [[nodiscard]] DetailedError mistake(const Configuration& parent, std::string_view reason) const;

 private:
  std::string type_;
  Place place_;
  std::optional<MapSource> own_map_;
  double robot_diameter_m_;
};

/// A `start_pose` setting: a pose, or the name of a parameter.
struct StartSetting {
  explicit StartSetting(Settings& settings);

  /// The pose, or else the value of the parameter that it refers to, if that has one.
  [[nodiscard]] std::optional<Pose> pose_for(const Configuration& parent) const;

  std::string parameter = "start_pose";
  std::optional<Pose> literal;
  bool is_reference = false;
};

std::vector<Vec2> positions_of(const std::vector<Pose>& poses);

/// Takes from `parents` the first, and those after it that give a search the same inputs, since they can share its
/// result. Returns them with those inputs.
template <class InputsOf>
auto take_alike(Parents& parents, InputsOf inputs_of) {
  auto inputs = inputs_of(parents.front());
  const auto end = std::find_if(parents.begin() + 1, parents.end(),
                                [&](const Configuration& parent) { return inputs_of(parent) != inputs; });
  const Parents alike(parents.begin(), end);
  parents = parents.subspan(alike.size());
  return std::pair{alike, std::move(inputs)};
}

}  // namespace cairn::variation
