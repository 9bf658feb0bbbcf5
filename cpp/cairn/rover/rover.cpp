#include "cairn/rover/rover.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/files/yaml.hpp"

namespace cairn {
namespace {

constexpr std::string_view turn_tilt_key = "max_turn_tilt_deg";
constexpr std::string_view reverse_key = "allow_reverse";

std::string_view key_named(const YAML::Node& key) {
  std::string name = replace_all(replace_all(lowercase(trim(key.Scalar())), "-", "_"), "neighbour", "neighbor");
  // As PathGen's config.py has it.
  if (name == "cell_size") name = "cell_m";
  const std::vector<std::string_view> keys = rover_keys();
  if (const auto found = std::ranges::find(keys, name); found != keys.end()) return *found;
  throw Error(ErrorCode::bad_setting, "Line {}: {} is not a rover setting. They are {}.", key.Mark().line + 1,
              excerpt(key.Scalar()), fmt::join(keys, ", "));
}

void read_setting(Rover& rover, std::string_view key, const YAML::Node& value, int line) {
  const auto number = [&](double example) {
    if (const std::optional<double> parsed = parse_unambiguous_decimal(value.Scalar())) return *parsed;
    throw Error(ErrorCode::bad_setting, "Line {}: {} is {}; it must be a plain number, such as {}.", line, key,
                excerpt(value.Scalar()), example);
  };
  if (key == turn_tilt_key) {
    rover.max_turn_tilt_deg = value.IsNull() ? std::nullopt : std::optional(number(Rover{}.turn_tilt_limit_deg()));
  } else if (key == reverse_key) {
    if (YAML::convert<bool>::decode(value, rover.allow_reverse)) return;
    throw Error(ErrorCode::bad_setting, "Line {}: {} is {}; it must be true or false.", line, key,
                excerpt(value.Scalar()));
  } else {
    const auto member = std::ranges::find(rover_settings, key, &RoverSetting::key)->value;
    rover.*member = number(Rover{}.*member);
  }
}

void require_within(std::string_view key, double value, Interval range, bool is_whole) {
  if (range.contains(value) && (!is_whole || value == std::floor(value))) return;
  throw Error(ErrorCode::bad_setting, "{} is {}; it must be {}from {} to {}.", key, value,
              is_whole ? "a whole number " : "", range.low, range.high);
}

}  // namespace

std::vector<std::string_view> rover_keys() {
  std::vector<std::string_view> keys(rover_settings.size());
  std::ranges::transform(rover_settings, keys.begin(), &RoverSetting::key);
  keys.insert(keys.end(), {turn_tilt_key, reverse_key});
  return keys;
}

void validate(const Rover& rover) {
  for (const auto& [key, value, range, is_whole] : rover_settings) require_within(key, rover.*value, range, is_whole);
  require_within(turn_tilt_key, rover.turn_tilt_limit_deg(), {1, 89}, false);
  if (rover.obstacle_min_height_m > rover.obstacle_max_height_m) {
    throw Error(ErrorCode::bad_setting, "obstacle_min_height_m is {}, which is above obstacle_max_height_m, {}.",
                rover.obstacle_min_height_m, rover.obstacle_max_height_m);
  }
}

Rover read_rover(std::string_view text, const Rover& base) {
  const YAML::Node root = read_yaml(text);
  // Teams keep the settings under a heading in a larger file.
  const YAML::Node settings = root.IsMap() && root["rover"] && root["rover"].IsMap() ? root["rover"] : root;
  // An empty file is more likely a failed copy than a wish for the default limits.
  if (!settings.IsMap()) {
    throw Error(ErrorCode::bad_setting,
                "No rover settings found. They are lines such as \"max_climb_deg: 30\", or the same in JSON.");
  }
  Rover rover = base;
  std::set<std::string_view> seen;
  for (const auto& entry : settings) {
    const std::string_view key = key_named(entry.first);
    const int line = entry.first.Mark().line + 1;
    if (!seen.insert(key).second) throw Error(ErrorCode::bad_setting, "Line {}: {} is given twice.", line, key);
    read_setting(rover, key, entry.second, line);
  }
  validate(rover);
  return rover;
}

}  // namespace cairn
