#include "cairn/geo/waypoints/attributes.hpp"

#include <algorithm>

#include "cairn/base/edit_distance.hpp"
#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/geo/waypoints/timestamps.hpp"

namespace cairn::waypoint_formats {
namespace {

struct Quantity {
  /// Nothing if it could be read in two ways.
  std::optional<double> number;
  std::string_view unit;
};

/// Nothing unless the text begins with a number that has no sign.
std::optional<Quantity> quantity_in(std::string_view text) {
  text = trim(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.,"));
  if (std::ranges::none_of(digits, is_digit)) return std::nullopt;
  // No unit starts with that letter.
  const bool has_exponent = text.find_first_of("eE") == digits.size();
  const std::size_t end = has_exponent ? text.find_first_not_of("+-0123456789", digits.size() + 1) : digits.size();
  return Quantity{parse_unambiguous_decimal(text.substr(0, end)), text.substr(std::min(end, text.size()))};
}

std::optional<double> length_m_in(std::string_view key, std::string_view value) {
  const std::optional<Quantity> length = quantity_in(value);
  if (!length) return std::nullopt;
  const bool has_unit = !words_of(length->unit).empty();
  std::optional<double> metres_per_unit = has_unit ? std::nullopt : std::optional(1.0);
  // A unit beside the number beats one in the name.
  const std::string_view text = has_unit ? length->unit : key;
  if (mentions(text, {"m", "meter", "meters", "metre", "metres"})) metres_per_unit = 1;
  if (mentions(text, {"ft", "foot", "feet"})) metres_per_unit = metres_per_foot;
  if (mentions(text, {"yd", "yard", "yards"})) metres_per_unit = 3 * metres_per_foot;
  if (mentions(text, {"mi", "mile", "miles"})) metres_per_unit = 5280 * metres_per_foot;
  if (mentions(text, {"km"})) metres_per_unit = 1000;
  if (mentions(text, {"cm"})) metres_per_unit = 0.01;
  if (!length->number || !metres_per_unit) {
    throw Error(ErrorCode::bad_waypoints, "the radius {} is unclear. Give it in metres, such as 2.5", excerpt(value));
  }
  return *length->number > 0 ? std::optional(*length->number * *metres_per_unit) : std::nullopt;
}

/// Of a range such as "5-10 m", the search must cover the larger.
std::optional<double> search_radius_m_in(std::string_view key, std::string_view value) {
  const std::optional<Quantity> first = quantity_in(value);
  const std::string_view rest = first ? first->unit : value;
  if (const std::size_t more = rest.find_first_of("0123456789"); more != std::string_view::npos) {
    const std::string_view between = trim(rest.substr(0, more), " m");
    const std::optional<Quantity> second = quantity_in(rest.substr(more));
    const bool is_range = first && (between == "-" || between == "–" || between == "to") && second &&
                          second->number > first->number && std::ranges::none_of(second->unit, is_digit);
    if (is_range) return length_m_in(key, rest.substr(more));
    throw Error(ErrorCode::bad_waypoints, "the search radius {} is unclear. Give it in metres, such as 10",
                excerpt(value));
  }
  return length_m_in(key, value);
}

std::optional<double> wait_s_in(std::string_view key, std::string_view value) {
  if (std::ranges::none_of(value, is_digit)) return std::nullopt;
  double unit_s = 1;
  if (mentions(key, {"ms", "msec", "millis"})) unit_s = 0.001;
  if (mentions(key, {"min", "mins", "minutes"})) unit_s = 60;
  if (mentions(key, {"h", "hr", "hrs", "hours"})) unit_s = 3600;
  if (const std::optional<double> time_s = parse_duration_s(value))
    return *time_s * (parse_decimal(value) ? unit_s : 1);
  throw Error(ErrorCode::bad_waypoints, "the wait {} is unclear. Give it in seconds, such as 30", excerpt(value));
}

/// Many files have a "value" that is no number, and means something else.
std::optional<double> value_in(std::string_view text) {
  const std::optional<Quantity> points = quantity_in(text);
  return points ? points->number : parse_decimal(text);
}

/// Generously, since a name that is missed here may pass for an arrival radius.
bool names_a_search_radius(std::string_view name, std::string_view letters) {
  const auto is_search = [](std::string_view word) {
    word = word.substr(0, word.find("rad"));
    return word.starts_with("search") || word == "srch" || (word.size() < 8 && edit_distance(word, "search") <= 1);
  };
  const auto has = [&](std::string_view part) { return letters.find(part) != std::string_view::npos; };
  // A shapefile cuts its names to ten characters.
  const bool is_length = std::ranges::any_of(split("rad tol range dist", " "), has) ||
                         std::ranges::count(split("searchr searchrm searchm searchft", " "), letters) > 0;
  return is_length && std::ranges::any_of(words_of(name), is_search);
}

std::optional<double> factor_in(std::string_view key, std::string_view value) {
  const std::string_view text = trim(value, " \t\r\nxX");
  if (text.empty()) return std::nullopt;
  const std::optional<double> factor = parse_unambiguous_decimal(trim(text, " %"));
  if (factor && std::isfinite(*factor)) return *factor / (text.ends_with('%') ? 100 : 1);
  throw Error(ErrorCode::bad_waypoints, "{} is {}. Give a plain number, such as 2.5", excerpt(key), excerpt(value));
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  const auto is_capital = [&](std::size_t index) { return name[index] >= 'A' && name[index] <= 'Z'; };
  const auto is_small = [&](std::size_t index) {
    return index < name.size() && name[index] >= 'a' && name[index] <= 'z';
  };
  std::vector<std::string> words;
  for (std::size_t index = 0; index < name.size(); ++index) {
    if (!is_letter(name[index])) continue;
    const bool starts_word = index == 0 || !is_letter(name[index - 1]) ||
                             (is_capital(index) && (is_small(index - 1) || is_small(index + 1)));
    if (starts_word) words.emplace_back();
    words.back() += lowercase(name.substr(index, 1));
  }
  return words;
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string> words = words_of(name);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

Meaning meaning_of(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters, [](char c) { return !is_letter(c); });
  const auto is_among = [&](std::string_view words) { return std::ranges::count(split(words, " "), letters) > 0; };
  if (names_a_search_radius(name, letters)) return Meaning::search_radius;
  if (letters.starts_with("costfact")) return Meaning::cost_factor;
  if (letters.starts_with("speedfact")) return Meaning::speed_factor;
  if (is_among("value score points targetvalue pointvalue valuepoints valuepts")) return Meaning::value;
  if (mentions(name, {"wait", "dwell"})) return Meaning::wait;
  const bool is_time = mentions(name, {"time", "timestamp", "datetime", "stamp", "utc", "elapsed"});
  return is_time || is_among("t ts sec secs seconds date timeus timems millis micros") ? Meaning::time : Meaning::none;
}

std::optional<double> radius_in(std::string_view key, std::string_view value) {
  const bool is_radius = mentions(key, {"radius", "tolerance"}) && meaning_of(key) != Meaning::search_radius;
  return is_radius ? length_m_in(key, value) : std::nullopt;
}

void apply_attributes(const Attributes& attributes, Waypoint& waypoint) {
  for (const auto& [name, text] : attributes) {
    const Meaning meaning = meaning_of(name);
    if (meaning == Meaning::search_radius && !waypoint.search_radius_m)
      waypoint.search_radius_m = search_radius_m_in(name, text);
    if (meaning == Meaning::value && !waypoint.value) waypoint.value = value_in(text);
    if (meaning == Meaning::wait && !waypoint.wait_s) waypoint.wait_s = wait_s_in(name, text);
    if (meaning == Meaning::time && !waypoint.time_s) waypoint.time_s = parse_timestamp_s(text, name);
  }
}

void apply_attributes(const Attributes& attributes, Zone& zone) {
  for (const auto& [name, text] : attributes) {
    const Meaning meaning = meaning_of(name);
    if (meaning == Meaning::cost_factor && !zone.cost_factor) zone.cost_factor = factor_in(name, text);
    if (meaning == Meaning::speed_factor && !zone.speed_factor) zone.speed_factor = factor_in(name, text);
  }
}

}  // namespace cairn::waypoint_formats
