#include "cairn/rover/rover.hpp"

#include <algorithm>
#include <set>

#include <yaml-cpp/yaml.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/files/yaml.hpp"

namespace cairn {
namespace {

const RoverSetting& setting_named(const YAML::Node& key) {
  std::string name = replace_all(replace_all(lowercase(trim(key.Scalar())), "-", "_"), "neighbour", "neighbor");
  // As PathGen's config.py has it.
  if (name == "cell_size") name = "cell_m";
  const auto setting = std::ranges::find(rover_settings, name, &RoverSetting::key);
  if (setting != rover_settings.end()) return *setting;
  std::string keys;
  for (const RoverSetting& known : rover_settings) keys += fmt::format("{}{}", keys.empty() ? "" : ", ", known.key);
  throw Error(ErrorCode::bad_setting, "Line {}: {} is not a rover setting. They are {}.", key.Mark().line + 1,
              excerpt(key.Scalar()), keys);
}

}  // namespace

void validate(const Rover& rover) {
  for (const auto& [key, value, range, is_whole] : rover_settings) {
    if (range.contains(rover.*value) && (!is_whole || rover.*value == std::floor(rover.*value))) continue;
    throw Error(ErrorCode::bad_setting, "{} is {}; it must be {}from {} to {}.", key, rover.*value,
                is_whole ? "a whole number " : "", range.low, range.high);
  }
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
    const RoverSetting& setting = setting_named(entry.first);
    const int line = entry.first.Mark().line + 1;
    if (!seen.insert(setting.key).second) {
      throw Error(ErrorCode::bad_setting, "Line {}: {} is given twice.", line, setting.key);
    }
    const std::optional<double> number = parse_unambiguous_decimal(entry.second.Scalar());
    if (!number) {
      throw Error(ErrorCode::bad_setting, "Line {}: {} is {}; it must be a plain number, such as {}.", line,
                  setting.key, excerpt(entry.second.Scalar()), Rover{}.*setting.value);
    }
    rover.*setting.value = *number;
  }
  validate(rover);
  return rover;
}

}  // namespace cairn
