#pragma once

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

/// "12:05".
inline std::string minutes_and_seconds(double time_s) {
  const auto seconds = std::llround(time_s);
  return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
}

}  // namespace cairn
