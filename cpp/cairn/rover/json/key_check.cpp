#include "cairn/rover/json/key_check.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "cairn/base/edit_distance.hpp"
#include "cairn/base/text.hpp"
#include "cairn/rover/rover.hpp"

namespace cairn {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::size_t most_warnings = 10;

/// What other programs and the command line call a setting, as `letters_of` gives it.
constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"avoid", "zones"},
    {"keepout", "zones"},
    {"nogo", "zones"},
    {"nogozones", "zones"},
    {"geofence", "zones"},
    {"targets", "waypoints"},
    {"radius", "arrival_radius_m"},
    {"radiusm", "arrival_radius_m"},
    {"skipped", "skip"},
    {"inclusion", "keep_in"},
    {"soft", "soft_zones"},
    {"budget", "time_budget_s"},
    {"budgets", "time_budget_s"},
});

/// In lower case, with nothing between the words.
std::string letters_of(std::string_view key) {
  std::string letters = lowercase(key);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return letters;
}

std::string_view without_unit(std::string_view setting) {
  for (const std::string_view unit : {"_m_s", "_deg_s", "_deg", "_m", "_s", "_mhz", "_db"}) {
    if (setting.ends_with(unit)) return setting.substr(0, setting.size() - unit.size());
  }
  return setting;
}

bool is_near_miss(const std::string& letters, std::string_view setting) {
  if (std::ranges::count(synonyms, std::pair<std::string_view, std::string_view>(letters, setting)) > 0) return true;
  const std::string whole = letters_of(setting);
  const std::string stem = letters_of(without_unit(setting));
  if (letters == whole || letters == stem) return true;
  // Short words are one slip from too many others.
  if (stem.size() < 5 || !letters.starts_with(stem.front())) return false;
  const bool has_other_unit = stem != whole && letters.starts_with(stem) &&
                              std::ranges::count(split("ft cm km mm rad degrees meters metres mps kmh min ghz hz", " "),
                                                 std::string_view(letters).substr(stem.size())) > 0;
  return has_other_unit || edit_distance(letters, whole) <= 1 || edit_distance(letters, stem) <= 1;
}

std::optional<std::string_view> meant_by(const std::string& letters, Names settings, bool allows_slips = true) {
  auto found = std::ranges::find(settings, letters, letters_of);
  if (found == settings.end() && allows_slips) {
    found = std::ranges::find_if(settings, [&](std::string_view setting) { return is_near_miss(letters, setting); });
  }
  return found == settings.end() ? std::nullopt : std::optional(*found);
}

bool is_known(std::string_view key, const Keys& keys) {
  return std::ranges::count(keys.settings, key) > 0 || std::ranges::count(keys.others, key) > 0;
}

void refuse_if_meant(const std::string& key, const Json& object, const Keys& keys) {
  const std::string letters = letters_of(key);
  if (const auto own = meant_by(letters, keys.settings)) {
    // Beside the right key, it is something else.
    if (object.contains(*own)) return;
    throw Error(keys.code, "{} is not a key of {}. Write {}.", excerpt(key), keys.owner, *own);
  }
  // A logged track has a speed at every point.
  const bool is_logged = keys.is_entry && letters == "speedms";
  if (const auto setting = meant_by(letters, rover_keys(), !keys.is_entry); setting && !is_logged) {
    throw Error(ErrorCode::bad_setting, "{} is not a key of {}. It is a setting of the rover: write rover.{}.",
                excerpt(key), keys.owner, *setting);
  }
  if (keys.is_entry) return;
  if (const auto part = meant_by(letters, mission_keys().settings)) {
    throw Error(ErrorCode::bad_usage, "{} is not a key of {}. Give it as {}, in the mission or the limits.",
                excerpt(key), keys.owner, *part);
  }
  if (meant_by(letters, std::array<std::string_view, 1>{"arrival_radius_m"})) {
    throw Error(ErrorCode::bad_usage, "{} is not a key of {}. Give each waypoint its arrival_radius_m.", excerpt(key),
                keys.owner);
  }
}

}  // namespace

const Keys& mission_keys() {
  static const Keys keys{"the mission",
                         {"waypoints", "rover", "zones", "order", "finish", "model", "from", "heading_deg",
                          "soft_zones", "radio", "time_budget_s", "time_used_s", "reach"}};
  return keys;
}

void KeyCheck::check(const Json& object, const Keys& keys) {
  if (!object.is_object()) return;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (is_known(key, keys) || value.is_null() || warned_.contains({keys.owner, key})) continue;
    refuse_if_meant(key, object, keys);
    warned_.emplace(keys.owner, key);
    if (warnings_.size() < most_warnings) {
      warnings_.push_back(fmt::format("{} is not a key of {}, and was ignored.", excerpt(key), keys.owner));
    } else if (warnings_.size() == most_warnings) {
      warnings_.emplace_back("More keys than these were ignored.");
    }
  }
}

Json KeyCheck::known(const Json& object, const Keys& keys) {
  check(object, keys);
  if (!object.is_object()) return object;
  Json kept = Json::object();
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (is_known(key, keys)) kept[key] = value;
  }
  return kept;
}

}  // namespace cairn
