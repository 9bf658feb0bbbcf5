#include "cairn/geo/internal/coordinates.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/geo/internal/coordinate_tokens.hpp"
#include "cairn/geo/internal/mgrs.hpp"

namespace cairn {
namespace {

using Kind = Token::Kind;

class Tokens {
 public:
  explicit Tokens(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}
  [[nodiscard]] int size() const { return static_cast<int>(tokens_.size()); }
  const Token& operator[](int index) const { return tokens_.at(static_cast<std::size_t>(index)); }
  [[nodiscard]] bool is(int index, Kind kind) const {
    return index >= 0 && index < size() && (*this)[index].kind == kind;
  }

  /// Skips what can stand between two coordinates, quotation marks included.
  [[nodiscard]] int after_gap(int index) const {
    while (is(index, Kind::separator) || is(index, Kind::second_mark)) ++index;
    return index;
  }

 private:
  std::vector<Token> tokens_;
};

/// One way to read some tokens as an angle.
struct Angle {
  int end = 0;
  double value = 0;
  /// 1 for degrees alone, up to 3 with minutes and seconds.
  int parts = 0;
  int decimals = 0;
  int marks = 0;
  const Token* compass = nullptr;
  bool compass_first = false;

  [[nodiscard]] bool is_explicit() const { return marks > 0 || compass != nullptr; }
  /// Without decimals or anything else to mark it, it may as well be a count or a time.
  [[nodiscard]] bool is_bare_integer() const { return decimals == 0 && (parts == 1 || !is_explicit()); }
};

/// Every reading that starts at `begin`: "38 25.5" is also 38 followed by something else.
std::vector<Angle> angles_at(const Tokens& tokens, int begin) {
  constexpr std::array marks{Kind::degree_mark, Kind::minute_mark, Kind::second_mark};
  constexpr std::array per_degree{1.0, 60.0, 3600.0};
  Angle angle{.end = begin, .compass_first = tokens.is(begin, Kind::compass)};
  if (angle.compass_first) angle.compass = &tokens[angle.end++];
  const int number_sign = tokens.is(angle.end, Kind::number) ? tokens[angle.end].sign : 0;

  std::vector<Angle> readings;
  const auto add = [&](Angle reading) {
    const int compass_sign = reading.compass != nullptr ? reading.compass->sign : 0;
    if (number_sign * compass_sign < 0) return;
    if (number_sign + compass_sign < 0) reading.value = -reading.value;
    readings.push_back(reading);
  };
  for (std::size_t part = 0; part < marks.size() && angle.decimals == 0 && tokens.is(angle.end, Kind::number); ++part) {
    const Token& number = tokens[angle.end++];
    if (part > 0 && (number.sign != 0 || number.magnitude >= 60)) break;
    angle.value += number.magnitude / per_degree.at(part);
    angle.decimals = number.decimals;
    ++angle.parts;
    if (tokens.is(angle.end, marks.at(part))) {
      ++angle.marks;
      ++angle.end;
    }
    if (tokens.is(angle.end, Kind::joiner)) {
      ++angle.end;
      continue;
    }
    add(angle);
    const bool may_end_in_compass = !angle.compass_first || angle.compass->sign == 0;
    if (may_end_in_compass && tokens.is(angle.end, Kind::compass) && tokens[angle.end].sign != 0) {
      Angle with_compass = angle;
      with_compass.compass = &tokens[with_compass.end++];
      with_compass.compass_first = false;
      add(with_compass);
    }
  }
  return readings;
}

bool is_too_large_for_degrees(double first, double second) { return std::abs(first) > 1000 && std::abs(second) > 1000; }

/// One way to read some tokens as two angles. A line usually has several; the highest rank wins.
struct Pair {
  int begin = 0;
  Angle first;
  Angle second;
  /// Either number might be something else, so the pair counts only if nothing competes with it.
  bool is_weak = false;
  std::tuple<bool, bool, int, int, int> rank;
};

int compass_count(const Pair& pair) {
  return (pair.first.compass != nullptr ? 1 : 0) + (pair.second.compass != nullptr ? 1 : 0);
}

bool touch(const Token& left, const Token& right) { return left.text.end() == right.text.begin(); }

/// A compass word without its partner may be a name, as in "Ridge south 38.4 -110.7" or "E 38.4 -110.7".
bool is_surely_hemisphere(const Tokens& tokens, const Pair& pair) {
  const bool is_first = pair.first.compass != nullptr;
  const Angle& angle = is_first ? pair.first : pair.second;
  const Token& compass = *angle.compass;
  if (compass.sign == 0) return true;
  if (compass.text.size() > 1) return false;
  return compass.is_north_south == is_first || (!angle.compass_first && touch(tokens[angle.end - 2], compass));
}

bool halves_match(const Tokens& tokens, const Pair& pair) {
  const auto& [first, second] = std::tie(pair.first, pair.second);
  if (first.parts != second.parts && !(first.is_explicit() && second.is_explicit())) return false;
  if (compass_count(pair) < 2) return compass_count(pair) == 0 || is_surely_hemisphere(tokens, pair);
  return first.compass->is_north_south != second.compass->is_north_south && first.compass_first == second.compass_first;
}

/// Whether the pair could be a fragment of longer coordinates with a mistake in them, such as 75 minutes.
bool could_be_fragment(const Tokens& tokens, const Pair& pair) {
  const auto is_part_of_angle = [&](int index) {
    return tokens.is(index, Kind::degree_mark) || tokens.is(index, Kind::joiner) ||
           (tokens.is(index, Kind::minute_mark) && tokens.is(index - 1, Kind::number));
  };
  if (is_part_of_angle(pair.begin - 1) || is_part_of_angle(pair.second.end)) return true;
  const auto adjoins = [&](Kind kind) { return tokens.is(pair.begin - 1, kind) || tokens.is(pair.second.end, kind); };
  const int last = pair.second.end - 1;
  const bool runs_on =
      (tokens.is(last + 1, Kind::word) || tokens.is(last + 1, Kind::compass)) && touch(tokens[last], tokens[last + 1]);
  const bool lost_its_letter =
      tokens.is(pair.begin - 1, Kind::compass) && touch(tokens[pair.begin - 1], tokens[pair.begin]);
  if (runs_on || lost_its_letter || (pair.is_weak && adjoins(Kind::compass))) return true;
  const bool stops_early = pair.second.decimals == 0 && pair.first.decimals > 0;
  return adjoins(Kind::number) && (pair.is_weak || stops_early || pair.first.parts != pair.second.parts);
}

std::optional<Pair> assess(const Tokens& tokens, Pair pair, BarePair bare_pair) {
  const auto& [first, second] = std::tie(pair.first, pair.second);
  pair.is_weak = first.is_bare_integer() || second.is_bare_integer();
  if (!halves_match(tokens, pair) || could_be_fragment(tokens, pair)) return std::nullopt;

  const bool is_single = first.parts == 1 && second.parts == 1;
  const bool is_x_y = is_single && (bare_pair == BarePair::x_y || is_too_large_for_degrees(first.value, second.value));
  const bool in_range = is_x_y || (std::abs(first.value) <= 360 && std::abs(second.value) <= 360);
  if (!in_range && (pair.is_weak || !is_single)) return std::nullopt;
  if (bare_pair == BarePair::x_y && !is_single && !first.is_explicit()) return std::nullopt;
  // "Day 1, 2 targets" is a title.
  if (pair.is_weak && !is_x_y && !first.is_explicit() && tokens.is(pair.begin - 1, Kind::word)) return std::nullopt;

  // Coordinates have more decimals than the times and heights beside them.
  const int precision = is_x_y ? 0 : std::min({first.decimals, second.decimals, 4});
  pair.rank = {!pair.is_weak, in_range, compass_count(pair), first.parts + second.parts + first.marks + second.marks,
               precision};
  return pair;
}

std::optional<Pair> best_pair(const Tokens& tokens, BarePair bare_pair) {
  std::vector<Pair> pairs;
  for (int begin = 0; begin < tokens.size(); ++begin) {
    for (const Angle& first : angles_at(tokens, begin)) {
      for (const Angle& second : angles_at(tokens, tokens.after_gap(first.end))) {
        if (const auto pair = assess(tokens, {.begin = begin, .first = first, .second = second}, bare_pair)) {
          pairs.push_back(*pair);
        }
      }
    }
  }
  if (pairs.empty()) return std::nullopt;
  const Pair best = *std::ranges::max_element(pairs, {}, &Pair::rank);
  const bool is_crowded = best.is_weak && compass_count(best) < 2 &&
                          (tokens.is(tokens.after_gap(best.second.end), Kind::number) ||
                           (tokens.is(best.begin - 1, Kind::separator) && tokens.is(best.begin - 2, Kind::number)));
  if (is_crowded) {
    throw Error(ErrorCode::bad_waypoints,
                "it is not clear which numbers are the coordinates. Use a decimal point, or add a header line that "
                "names the columns");
  }
  return best;
}

Position position_of(const Pair& pair, BarePair bare_pair) {
  double first = pair.first.value;
  double second = pair.second.value;
  if (compass_count(pair) == 0) {
    const bool is_degrees = bare_pair == BarePair::x_y && pair.first.marks > 0;
    return position_from(first, second, is_degrees ? BarePair::lat_lon : bare_pair);
  }
  const bool north_first =
      pair.first.compass != nullptr ? pair.first.compass->is_north_south : !pair.second.compass->is_north_south;
  if (north_first) std::swap(first, second);
  return position_from(first, second, BarePair::lon_lat);
}

FoundPosition found_at(std::string_view line, const Token& first, const Token& last, const Position& position) {
  return {position, {line.begin(), first.text.begin()}, {last.text.end(), line.end()}, {}};
}

/// Whether the zone is southern. The letter is a latitude band or a hemisphere, and S can be either.
std::optional<bool> is_southern_zone(int zone, std::string_view letters, Vec2 east_north_m) {
  if (letters == "n" || letters == "north" || letters == "south") return letters == "south";
  const std::size_t band = std::string_view("cdefghjklmnpqrstuvwx").find(letters);
  if (letters.size() != 1 || band == std::string_view::npos) return std::nullopt;
  const double band_south_deg = -80 + 8 * static_cast<double>(band);
  const Interval band_deg{band_south_deg - 0.5, band_south_deg + (letters == "x" ? 12.5 : 8.5)};
  if (band_deg.contains(from_utm(zone, band_south_deg < 0, east_north_m).lat_deg)) return band_south_deg < 0;
  if (letters == "s") return true;
  throw Error(ErrorCode::bad_waypoints, "the northing {:.0f} does not lie in the zone's latitude band", east_north_m.y);
}

std::optional<FoundPosition> find_utm(std::string_view line, const Tokens& tokens) {
  const auto number_in = [&](int index, Interval range) {
    return tokens.is(index, Kind::number) && tokens[index].sign == 0 && range.contains(tokens[index].magnitude);
  };
  const auto after_compass = [&](int index) {
    index = tokens.after_gap(index);
    return tokens.is(index, Kind::compass) ? tokens.after_gap(index + 1) : index;
  };
  for (int begin = 0; begin < tokens.size(); ++begin) {
    const int letters = tokens.after_gap(begin + 1);
    const int easting = after_compass(letters + 1);
    const int northing = after_compass(easting + 1);
    if (!number_in(begin, {1, 60}) || tokens[begin].decimals > 0 || !number_in(easting, {100'000, 900'000}) ||
        !number_in(northing, {0, 10'000'000})) {
      continue;
    }
    const auto zone = static_cast<int>(tokens[begin].magnitude);
    const Vec2 east_north_m{tokens[easting].magnitude, tokens[northing].magnitude};
    const std::string band = lowercase(tokens[letters].text);
    const std::optional<bool> is_south = is_southern_zone(zone, band, east_north_m);
    if (!is_south) continue;
    const bool ends_in_north = tokens.is(northing + 1, Kind::compass) && tokens[northing + 1].text.size() == 1;
    FoundPosition found = found_at(line, tokens[begin], tokens[ends_in_north ? northing + 1 : northing],
                                   from_utm(zone, *is_south, east_north_m));
    if (band == "s" && !*is_south) {
      found.assumption = fmt::format(
          R"(UTM zone {0}S was read as band S, north of the equator. For the southern hemisphere write "{0} south".)",
          zone);
    }
    return found;
  }
  return std::nullopt;
}

bool has_between_digits(std::string_view text, char mark) {
  for (std::size_t index = 1; index + 1 < text.size(); ++index) {
    if (text[index] == mark && is_digit(text[index - 1]) && is_digit(text[index + 1])) return true;
  }
  return false;
}

}  // namespace

std::optional<FoundPosition> find_position(std::string_view line, BarePair bare_pair) {
  if (auto mgrs = find_mgrs(line)) return mgrs;
  const auto read = [&](Comma comma, bool must_be_sure) -> std::optional<FoundPosition> {
    const Tokens tokens(tokenize(line, comma));
    if (auto utm = find_utm(line, tokens)) return utm;
    const std::optional<Pair> pair = best_pair(tokens, bare_pair);
    if (!pair || (must_be_sure && pair->is_weak && compass_count(*pair) < 2)) return std::nullopt;
    return found_at(line, tokens[pair->begin], tokens[pair->second.end - 1], position_of(*pair, bare_pair));
  };
  if (has_between_digits(line, ',') && !has_between_digits(line, '.')) {
    if (auto found = read(Comma::is_decimal_point, true)) return found;
  }
  return read(Comma::separates, false);
}

bool looks_like_coordinates(std::string_view line) {
  const Tokens tokens(tokenize(line, has_between_digits(line, '.') ? Comma::separates : Comma::is_decimal_point));
  int numbers = 0;
  int words = 0;
  for (int index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.kind == Kind::word) {
      // Two numbers with decimal commas and a comma between them.
      if (is_digit(token.text[0]) && std::ranges::count(token.text, ',') > 1) return true;
      ++words;
    } else if (token.kind == Kind::number) {
      const bool has_direction = tokens.is(index + 1, Kind::degree_mark) || tokens.is(index - 1, Kind::compass);
      if (token.decimals >= (index == 0 ? 1 : 3) || token.magnitude >= 100'000 || has_direction) return true;
      if (!tokens.is(index - 1, Kind::joiner) && !tokens.is(index + 1, Kind::joiner)) ++numbers;
    }
  }
  return numbers > words;
}

double parse_angle(std::string_view text, Axis axis) {
  const std::string_view name = axis == Axis::latitude ? "latitude" : "longitude";
  // Spreadsheets mark a cell as text with a leading apostrophe.
  const Tokens tokens(tokenize(text.substr(text.starts_with('\'') ? 1 : 0),
                               has_between_digits(text, '.') ? Comma::separates : Comma::is_decimal_point));
  for (const Angle& angle : angles_at(tokens, 0)) {
    if (angle.end != tokens.size()) continue;
    if (angle.compass == nullptr || angle.compass->is_north_south == (axis == Axis::latitude)) return angle.value;
    throw Error(ErrorCode::bad_waypoints, "{} is not a {}; latitude and longitude look swapped", excerpt(text), name);
  }
  if (text.empty()) throw Error(ErrorCode::bad_waypoints, "the {} is missing", name);
  throw Error(ErrorCode::bad_waypoints, "{} is not a {}", excerpt(text), name);
}

double parse_ordinate(std::string_view text) {
  std::string digits = replace_all(trim(text, " m"), "\u2212", "-");
  for (const std::string_view grouping : {" ", "'", "\u00A0", "\u202F"}) digits = replace_all(digits, grouping, "");
  const std::size_t last_mark = digits.find_last_of(".,");
  if (last_mark != std::string::npos) {
    const std::string mark(1, digits[last_mark]);
    const std::string other = mark == "," ? "." : ",";
    if (digits.find_first_of(".,") == last_mark && mark == "," && digits.size() - last_mark == 4 && last_mark <= 3) {
      throw Error(ErrorCode::bad_waypoints, "the comma in {} could mark decimals or thousands. Use a point, or none",
                  excerpt(text));
    }
    const bool groups_thousands = digits.find(mark) != last_mark;
    digits = groups_thousands ? replace_all(digits, mark, "") : replace_all(replace_all(digits, other, ""), mark, ".");
  }
  const std::optional<double> number = parse_number(digits);
  if (number && std::isfinite(*number)) return *number;
  throw Error(ErrorCode::bad_waypoints, "{}",
              text.empty() ? "a coordinate is missing" : excerpt(text) + " is not a number");
}

LatLon checked_lat_lon(double lat_deg, double lon_deg) {
  const LatLon place{lat_deg, lon_deg > 180 && lon_deg <= 360 ? lon_deg - 360 : lon_deg};
  if (place.is_valid()) return place;
  if (LatLon{lon_deg, lat_deg}.is_valid()) {
    throw Error(ErrorCode::bad_waypoints, "{} is not a latitude; latitude and longitude look swapped", lat_deg);
  }
  throw Error(ErrorCode::bad_waypoints, "{}, {} is outside latitude -90 to 90 and longitude -180 to 180", lat_deg,
              lon_deg);
}

Position position_from(double first, double second, BarePair bare_pair) {
  if (!std::isfinite(first) || !std::isfinite(second)) throw Error(ErrorCode::bad_waypoints, "a number is not finite");
  if (bare_pair == BarePair::x_y || is_too_large_for_degrees(first, second)) return Vec2{first, second};
  if (bare_pair == BarePair::lon_lat) std::swap(first, second);
  return checked_lat_lon(first, second);
}

}  // namespace cairn
