#pragma once

#include <algorithm>
#include <span>

#include "cairn/base/text.hpp"
#include "cairn/rover/json.hpp"

// What the files behind json.hpp share.
namespace cairn::json_parts {

inline Json joined(Json first, const Json& second) {
  first.update(second);
  return first;
}

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

template <class Convert>
auto each_of(const Json& list, Convert convert) {
  std::vector<decltype(convert(list))> items;
  for (const Json& entry : list.get_ref<const Json::array_t&>()) items.push_back(convert(entry));
  return items;
}

inline Json line_json(const std::vector<Position>& line) { return list_of(line, position_json); }
inline std::vector<Position> line_from_json(const Json& json) { return each_of(json, position_from_json); }

/// False where the key is missing or null.
inline bool has(const Json& json, std::string_view key) { return json.contains(key) && !json[key].is_null(); }

template <class Value>
std::optional<Value> optional_at(const Json& json, std::string_view key) {
  return has(json, key) ? std::optional(json[key].get<Value>()) : std::nullopt;
}

/// The value of an enumeration whose names are `names`.
template <class Enum>
Enum named(std::string_view key, const std::string& name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  std::string choices;
  for (const std::string_view each : names) choices += fmt::format("{}{}", choices.empty() ? "" : ", ", each);
  throw Error(ErrorCode::bad_usage, "{} is {}; it must be one of {}.", key, excerpt(name), choices);
}

template <class Read>
auto reading(std::string_view what, Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(ErrorCode::bad_usage, "{} has the wrong shape: {}.", what, message.substr(message.find(' ') + 1));
  }
}

}  // namespace cairn::json_parts
