#include "cairn/geo/internal/mgrs.hpp"

#include <algorithm>
#include <array>

#include <GeographicLib/MGRS.hpp>
#include <GeographicLib/UTMUPS.hpp>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/geo/internal/coordinate_tokens.hpp"

namespace cairn {
namespace {

/// With fewer digits, a square is a kilometre wide, and a reference looks much like a name or a date.
constexpr std::size_t fewest_mgrs_digits = 6;
constexpr std::size_t mgrs_digits_to_the_metre = 10;

/// The parts of what may be a reference, as they were written.
struct GridReference {
  std::string_view zone;
  /// The band, and then the two of the 100 km square.
  std::string letters;
  /// The easting, or both it and the northing.
  std::string_view first_digits;
  std::string_view second_digits;
  std::string_view text;

  [[nodiscard]] std::size_t digit_count() const { return first_digits.size() + second_digits.size(); }
};

std::string_view take_run(std::string_view& rest, bool (*belongs)(char)) {
  const std::string_view run(rest.begin(), std::ranges::find_if_not(rest, belongs));
  rest.remove_prefix(run.size());
  return run;
}

void skip_mgrs_gap(std::string_view& rest) {
  constexpr std::string_view no_break_space = "\u00A0";
  const auto is_gap = [](char c) { return std::string_view(" \t,;|\"-").find(c) != std::string_view::npos; };
  for (take_run(rest, is_gap); rest.starts_with(no_break_space); take_run(rest, is_gap)) {
    rest.remove_prefix(no_break_space.size());
  }
}

bool starts_with_decimals(std::string_view rest) { return rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]); }

/// "12MAY2026 1030" has the shape of a reference.
bool is_date_and_time(const GridReference& reference) {
  constexpr auto months = std::to_array<std::string_view>(
      {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});
  const bool is_one_word = lowercase(reference.text).find(reference.letters) != std::string::npos;
  return is_one_word && reference.digit_count() < mgrs_digits_to_the_metre &&
         std::ranges::count(months, reference.letters) > 0;
}

bool is_plausible(const GridReference& reference) {
  const char band = reference.letters[0];
  // Near the poles there is no zone, and "Bay 100 200" must stay a name.
  if (reference.zone.empty()) {
    return std::string_view("ABYZ").find(reference.text[0]) != std::string_view::npos &&
           reference.digit_count() == mgrs_digits_to_the_metre &&
           std::ranges::none_of(reference.text, [](char c) { return c >= 'a' && c <= 'z'; });
  }
  return reference.zone.size() <= 2 && band >= 'c' && band <= 'x' && reference.digit_count() >= fewest_mgrs_digits &&
         !is_date_and_time(reference);
}

std::optional<GridReference> reference_starting(std::string_view text) {
  std::string_view rest = text;
  GridReference reference{.zone = take_run(rest, is_digit)};
  const std::size_t zone_end = rest.size();
  skip_mgrs_gap(rest);
  const bool is_apart = rest.size() != zone_end;
  reference.letters = lowercase(take_run(rest, is_letter));
  if (reference.letters.size() == 1) {
    skip_mgrs_gap(rest);
    reference.letters += lowercase(take_run(rest, is_letter));
  } else if (is_apart) {
    // "1 Hut 18605 52830" is a numbered name.
    return std::nullopt;
  }
  if (reference.letters.size() != 3) return std::nullopt;

  skip_mgrs_gap(rest);
  reference.first_digits = take_run(rest, is_digit);
  if (starts_with_decimals(rest)) return std::nullopt;
  std::string_view after_second = rest;
  skip_mgrs_gap(after_second);
  const std::string_view second = take_run(after_second, is_digit);
  const std::size_t count = reference.first_digits.size();
  // After a whole reference, a number of another length is a height or a name.
  const bool is_whole = count >= fewest_mgrs_digits && count % 2 == 0 && (second.size() != count || count > 8);
  if (!second.empty() && !is_whole && !starts_with_decimals(after_second)) {
    reference.second_digits = second;
    rest = after_second;
  }
  reference.text = text.substr(0, text.size() - rest.size());
  return is_plausible(reference) ? std::optional(reference) : std::nullopt;
}

/// Beside latitude and longitude, anything that looks like a grid reference is only a name.
bool has_two_precise_angles(std::string_view line) {
  const auto is_precise = [](const Token& token) {
    return token.decimals >= 4 || token.kind == Token::Kind::degree_mark;
  };
  return std::ranges::count_if(tokenize(line, Comma::separates), is_precise) >= 2;
}

LatLon place_of(const GridReference& reference) {
  const bool is_even = reference.second_digits.empty()
                           ? reference.digit_count() % 2 == 0
                           : reference.first_digits.size() == reference.second_digits.size();
  if (!is_even) {
    throw Error(ErrorCode::bad_waypoints, "the MGRS reference {} needs as many digits of northing as of easting",
                excerpt(reference.text));
  }
  try {
    int zone = 0;
    bool is_north = false;
    int precision = 0;
    Vec2 east_north_m;
    // To the metre, it is the UTM position with the same digits. In a larger square, the middle is the best guess.
    GeographicLib::MGRS::Reverse(
        fmt::format("{}{}{}{}", reference.zone, reference.letters, reference.first_digits, reference.second_digits),
        zone, is_north, east_north_m.x, east_north_m.y, precision,
        /*centerp=*/reference.digit_count() < mgrs_digits_to_the_metre);
    LatLon place;
    GeographicLib::UTMUPS::Reverse(zone, is_north, east_north_m.x, east_north_m.y, place.lat_deg, place.lon_deg);
    return place;
  } catch (const GeographicLib::GeographicErr& error) {
    throw Error(ErrorCode::bad_waypoints, "{} is not an MGRS reference ({})", excerpt(reference.text), error.what());
  }
}

}  // namespace

std::optional<FoundPosition> find_mgrs(std::string_view line) {
  const auto is_in_word = [](char c) { return is_digit(c) || is_letter(c); };
  for (std::size_t start = 0; start < line.size(); ++start) {
    if (!is_in_word(line[start]) || (start > 0 && is_in_word(line[start - 1]))) continue;
    const std::optional<GridReference> reference = reference_starting(line.substr(start));
    if (!reference) continue;
    if (has_two_precise_angles(line)) break;
    FoundPosition found{place_of(*reference), line.substr(0, start), line.substr(start + reference->text.size())};
    if (const std::size_t digits = reference->digit_count(); digits < mgrs_digits_to_the_metre) {
      found.assumption = fmt::format("An MGRS reference of {} digits names a square {} m wide. Its middle was used.",
                                     digits, digits == fewest_mgrs_digits ? 100 : 10);
    }
    return found;
  }
  return std::nullopt;
}

}  // namespace cairn
