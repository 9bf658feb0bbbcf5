#include "cairn/variation/pose.hpp"

#include "cairn/base/units.hpp"

namespace cairn::variation {

std::optional<Pose> as_pose(const Value& value) {
  const auto number_in = [&](std::string_view group, std::string_view key, std::optional<double> fallback) {
    const Value* holder = value.find(group);
    const Value* found = (holder != nullptr ? *holder : value).find(key);
    return found != nullptr ? found->number() : fallback;
  };
  const auto x = number_in("position", "x", std::nullopt);
  const auto y = number_in("position", "y", std::nullopt);
  auto yaw = number_in("orientation", "yaw", number_in("orientation", "theta", 0));
  if (const auto w = number_in("orientation", "w", std::nullopt); w && value.find("orientation") != nullptr) {
    const auto part = [&](std::string_view axis) { return number_in("orientation", axis, 0).value_or(0); };
    // Rounded, since C libraries differ in the last bit.
    yaw = round_to(std::atan2(2 * (*w * part("z") + part("x") * part("y")),
                              *w * *w + part("x") * part("x") - part("y") * part("y") - part("z") * part("z")),
                   1e12);
  }
  // The squares of a quaternion can overflow.
  return x && y && yaw && std::isfinite(*yaw) ? std::optional(Pose{{*x, *y}, *yaw}) : std::nullopt;
}

Pose read_pose(const Setting& setting) {
  const std::optional<Pose> pose = as_pose(setting.value);
  if (!pose) {
    throw setting.value.place.error("{} must be a pose with numbers for x and y, such as {{x: 1.0, y: 2.0, yaw: 0.0}}.",
                                    setting.key);
  }
  return *pose;
}

Value value_of(const Pose& pose) {
  const Value position(Value::Map{{"x", Value(pose.position_m.x)}, {"y", Value(pose.position_m.y)}});
  return Value(Value::Map{{"position", position}, {"orientation", Value(Value::Map{{"yaw", Value(pose.yaw_rad)}})}});
}

Value value_of(const std::vector<Pose>& poses) {
  Value::List items;
  for (const Pose& pose : poses) items.push_back(value_of(pose));
  return Value(std::move(items));
}

std::optional<std::string> as_reference(const Setting& setting) {
  if (setting.value.scalar<std::string>() == nullptr) return std::nullopt;
  const std::string text = setting.text();
  if (text == "@") throw setting.must_be("a parameter's name");
  return text.substr(text.starts_with('@') ? 1 : 0);
}

}  // namespace cairn::variation
