#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "cairn/base/text.hpp"

// Numbers as people write and read them.
namespace cairn {

/// With a decimal point or a decimal comma.
inline std::optional<double> parse_decimal(std::string_view text) {
  return parse_number(replace_all(trim(text), ",", "."));
}

/// The same, for a number that was typed by hand: "0,8" is plain enough, but "1,000" could be one or a thousand.
inline std::optional<double> parse_unambiguous_decimal(std::string_view text) {
  const std::size_t comma = text.find(',');
  const bool is_ambiguous = comma != std::string_view::npos && text.size() - comma == 4 && !text.starts_with('0');
  return is_ambiguous ? std::nullopt : parse_decimal(text);
}

/// Seconds, from "90", "90 s", "1.5 min", "2 h", "1:30" or "1:02:30".
inline std::optional<double> parse_duration_s(std::string_view text) {
  const std::string lower = lowercase(trim(text));
  const std::size_t end = std::min(lower.find_first_not_of("0123456789.,:"), lower.size());
  const std::vector<std::string_view> parts = split(std::string_view(lower).substr(0, end), ":");
  if (parts.empty() || parts.size() > 3 || std::ssize(parts) != std::ranges::count(lower, ':') + 1) return std::nullopt;
  double time = 0;
  for (const std::string_view part : parts) {
    time = 60 * time + (parts.size() > 1 ? parse_decimal(part) : parse_unambiguous_decimal(part)).value_or(NAN);
  }
  if (!std::isfinite(time)) return std::nullopt;
  const std::string_view unit = trim(std::string_view(lower).substr(end));
  if (unit.empty()) return time;
  for (const auto& [names, unit_s] :
       {std::pair{"s sec secs second seconds", 1}, {"m min mins minute minutes", 60}, {"h hr hour hours", 3600}}) {
    if (parts.size() == 1 && std::ranges::count(split(names, " "), unit) > 0) return time * unit_s;
  }
  return std::nullopt;
}

/// "12:05".
inline std::string minutes_and_seconds(double time_s) {
  const auto seconds = std::llround(time_s);
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

}  // namespace cairn
