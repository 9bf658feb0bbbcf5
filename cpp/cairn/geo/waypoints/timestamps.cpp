#include "cairn/geo/waypoints/timestamps.hpp"

#include <chrono>

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/geo/waypoints/attributes.hpp"

namespace cairn::waypoint_formats {
namespace {

constexpr double day_s = 86'400;

/// Since 1970. Zero unless the text is a year, a month and a day.
double date_s(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "-/. ,Tt");
  if (parts.size() != 3 || parts[0].size() != 4 || parts[1].size() > 2 || parts[2].size() > 2) return 0;
  const auto whole = [&](std::size_t part) {
    return std::ranges::all_of(parts[part], is_digit) ? static_cast<unsigned>(parse_number(parts[part]).value()) : 0U;
  };
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(whole(0))), std::chrono::month(whole(1)),
                                         std::chrono::day(whole(2))};
  return date.ok() ? day_s * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) : 0;
}

/// Of "+02:00" or "-0600". Anything else is zero.
double zone_offset_s(std::string_view text) {
  const std::string digits = replace_all(text.substr(std::min(text.find_first_of("+-"), text.size())), ":", "");
  const double number = parse_number(digits).value_or(0);
  if (!(std::abs(number) < 2400)) return 0;
  return digits.size() <= 3 ? 3600 * number : 3600 * std::trunc(number / 100) + 60 * std::fmod(number, 100);
}

std::optional<double> clock_time_s(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::size_t first = text.substr(0, colon).find_last_not_of("0123456789") + 1;
  const std::size_t end = std::min(text.find_first_not_of("0123456789:.,", colon), text.size());
  const std::string_view date = trim(text.substr(0, first));
  const std::string_view clock = text.substr(first, end - first);
  std::optional<double> time_s = parse_duration_s(clock);
  if (!time_s) return std::nullopt;
  // Alone, "12:05" is how a spreadsheet shows minutes and seconds.
  if (!date.empty() && std::ranges::count(clock, ':') == 1) *time_s *= 60;
  const std::string after = lowercase(trim(text.substr(end)));
  if (after.starts_with("am") || after.starts_with("pm"))
    time_s = std::fmod(*time_s, day_s / 2) + (after.starts_with("pm") ? day_s / 2 : 0);
  return date_s(date) + *time_s - zone_offset_s(after);
}

double counts_per_second(double count, std::string_view column) {
  if (mentions(column, {"ns", "nanos", "nanoseconds"}) || count > 1e17) return 1e9;
  if (mentions(column, {"us", "usec", "micros", "microseconds", "timeus"}) || count > 1e14) return 1e6;
  if (mentions(column, {"ms", "msec", "millis", "milliseconds", "timems"}) || count > 1e11) return 1e3;
  return mentions(column, {"min", "minutes"}) ? 1.0 / 60 : 1;
}

std::optional<double> unpacked_s(double packed) {
  if (!(packed >= 0 && packed < 240'000)) return std::nullopt;
  const double minutes = std::fmod(std::floor(packed / 100), 100);
  const double seconds = std::fmod(packed, 100);
  if (minutes >= 60 || seconds >= 61) return std::nullopt;
  return 3600 * std::floor(packed / 10'000) + 60 * minutes + std::round(1000 * seconds) / 1000;
}

/// A count of seconds cannot go from one hundred to the next, in small steps, and never end in 61 to 99.
bool has_packed_times(std::span<const Waypoint> points) {
  constexpr std::size_t fewest_points = 30;
  if (points.size() < fewest_points || !std::ranges::all_of(points, [](const Waypoint& point) {
        return unpacked_s(point.time_s.value_or(-1)).has_value();
      })) {
    return false;
  }
  std::size_t rollovers = 0;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const double before = points[index - 1].time_s.value();
    const double after = points[index].time_s.value();
    if (std::floor(before / 100) == std::floor(after / 100)) continue;
    if (after > before && unpacked_s(after).value() - unpacked_s(before).value() > 9) return false;
    ++rollovers;
  }
  return rollovers > 0;
}

}  // namespace

std::optional<double> parse_timestamp_s(std::string_view text, std::string_view column) {
  text = trim(text);
  if (text.find(':') != std::string_view::npos) return clock_time_s(text);
  const std::optional<double> count = parse_decimal(text);
  if (!count || !(std::abs(*count) < 1e19) || words_of(column) == std::vector<std::string>{"date"}) return std::nullopt;
  if (mentions(column, {"utc"}) && !mentions(column, {"s", "sec", "secs", "seconds", "ms"})) {
    if (const std::optional<double> time_s = parse_packed_time_s(text)) return time_s;
  }
  return *count / counts_per_second(*count, column);
}

std::optional<double> parse_packed_time_s(std::string_view text) {
  return unpacked_s(parse_decimal(text).value_or(-1));
}

void settle_times(std::span<Waypoint> points) {
  if (has_packed_times(points)) {
    for (Waypoint& point : points) point.time_s = unpacked_s(point.time_s.value());
  }
  double carried_s = 0;
  std::optional<double> before_s;
  for (Waypoint& point : points) {
    if (!point.time_s) continue;
    if (before_s && *before_s <= day_s && *point.time_s < *before_s - day_s / 2) carried_s += day_s;
    before_s = point.time_s;
    *point.time_s += carried_s;
  }
}

}  // namespace cairn::waypoint_formats
