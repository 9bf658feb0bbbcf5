#include "cairn/rover/rover.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/setting_checks.hpp"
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
  throw bad_setting(key.Scalar(), "{} is not a rover setting. They are {}.", excerpt(key.Scalar()),
                    fmt::join(keys, ", "))
      .on_line(key.Mark().line + 1);
}

void read_setting(Rover& rover, std::string_view key, const YAML::Node& value, int line) {
  const auto number = [&](double example) {
    if (const std::optional<double> parsed = parse_unambiguous_decimal(value.Scalar())) return *parsed;
    throw bad_setting(key, "{} is {}; it must be a plain number, such as {}.", key, excerpt(value.Scalar()), example)
        .on_line(line);
  };
  if (key == turn_tilt_key) {
    rover.max_turn_tilt_deg = value.IsNull() ? std::nullopt : std::optional(number(Rover{}.turn_tilt_limit_deg()));
  } else if (key == reverse_key) {
    if (YAML::convert<bool>::decode(value, rover.allow_reverse)) return;
    throw bad_setting(key, "{} is {}; it must be true or false.", key, excerpt(value.Scalar())).on_line(line);
  } else {
    const auto member = std::ranges::find(rover_settings, key, &RoverSetting::key)->value;
    rover.*member = number(Rover{}.*member);
  }
}

}  // namespace

std::vector<std::string_view> rover_keys() {
  std::vector<std::string_view> keys(rover_settings.size());
  std::ranges::transform(rover_settings, keys.begin(), &RoverSetting::key);
  keys.insert(keys.end(), {turn_tilt_key, reverse_key});
  return keys;
}

void validate(const Rover& rover) {
  for (const auto& [key, value, range, is_whole] : rover_settings) {
    (is_whole ? require_whole : require_range)(key, rover.*value, range);
  }
  require_range(turn_tilt_key, rover.turn_tilt_limit_deg(), {1, 89});
  require_order("obstacle_min_height_m", rover.obstacle_min_height_m, "obstacle_max_height_m",
                rover.obstacle_max_height_m);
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
    if (!seen.insert(key).second) throw bad_setting(key, "{} is given twice.", key).on_line(line);
    read_setting(rover, key, entry.second, line);
  }
  validate(rover);
  return rover;
}

}  // namespace cairn
