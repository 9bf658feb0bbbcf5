#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/base/geometry.hpp"
#include "cairn/variation/settings.hpp"

namespace cairn::variation {

struct Pose {
  Vec2 position_m;
  double yaw_rad = 0;

  friend bool operator==(Pose, Pose) = default;
};

/// From `{x, y, yaw}` or `{position: {x, y}, orientation: {yaw}}`. The yaw may be left out.
std::optional<Pose> as_pose(const Value& value);
Pose read_pose(const Setting& setting);

/// In the second of those forms.
Value value_of(const Pose& pose);
Value value_of(const std::vector<Pose>& poses);

/// The parameter that "@name" or "name" refers to, or nothing if the setting is not text.
std::optional<std::string> as_reference(const Setting& setting);

}  // namespace cairn::variation
