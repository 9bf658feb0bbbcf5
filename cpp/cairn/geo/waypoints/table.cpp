#include "cairn/geo/waypoints/table.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/geo/internal/mgrs.hpp"
#include "cairn/geo/waypoints/formats.hpp"

namespace cairn::waypoint_formats {
namespace {

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

/// Reads a cell from just after its opening quote, moving on to later lines as needed.
std::string quoted_cell(std::span<const std::string_view> lines, std::string_view& rest, Record& record) {
  constexpr std::size_t most_lines = 100;
  std::string cell;
  while (true) {
    const std::size_t quote = rest.find('"');
    cell += rest.substr(0, quote);
    if (quote != std::string_view::npos) {
      rest.remove_prefix(quote + 1);
      if (!rest.starts_with('"')) return cell;
      cell += '"';
      rest.remove_prefix(1);
    } else if (record.line_count < std::min(lines.size(), most_lines)) {
      cell += ' ';
      rest = lines[record.line_count++];
    } else {
      record.has_open_quote = true;
      rest = {};
      return cell;
    }
  }
}

}  // namespace

Record split_record(std::span<const std::string_view> lines, char delimiter) {
  Record record;
  std::string_view rest = lines.front();
  while (true) {
    std::string cell;
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    if (rest.starts_with('"')) {
      rest.remove_prefix(1);
      cell = quoted_cell(lines, rest, record);
    }
    const std::size_t end = rest.find(delimiter);
    cell += rest.substr(0, end);
    record.cells.emplace_back(trim(replace_all(cell, "\u00A0", " ")));
    if (end == std::string_view::npos) return record;
    rest.remove_prefix(end + 1);
  }
}

Columns::Role Columns::role_of(std::string_view name) {
  constexpr std::size_t most_words = 4;
  const Meaning meaning = meaning_of(name);
  if (meaning == Meaning::search_radius || meaning == Meaning::speed_factor) return Role::attribute;
  if (words_of(name.substr(0, name.find_first_of("(["))).size() > most_words) return Role::other;
  if (mentions(name, {"error", "err", "accuracy", "sigma", "std", "sd", "rms", "speed", "ref", "dir", "hemisphere"})) {
    return Role::other;
  }
  // The name of a coordinate system is not that of a point.
  if (mentions(name, {"cs", "crs"}) && mentions(name, {"name"})) return Role::other;
  const bool is_lat = mentions(name, {"lat", "latitude"});
  const bool is_lon = mentions(name, {"lon", "lng", "long", "longitude"});
  if (mentions(name, {"name", "label", "title"})) return Role::name;
  if (is_lat != is_lon) return is_lat ? Role::lat : Role::lon;
  if (mentions(name, {"radius", "tolerance"})) return Role::radius;
  if (mentions(name, {"band", "ch", "letter"})) return Role::band;
  if (mentions(name, {"zone"})) return Role::zone;
  if (mentions(name, {"x", "east", "easting"})) return Role::x;
  if (mentions(name, {"y", "north", "northing"})) return Role::y;
  if (mentions(name, {"mgrs", "usng"})) return Role::mgrs;
  if (meaning != Meaning::none) return Role::attribute;
  if (mentions(name, {"description", "desc", "type", "target", "waypoint", "id"})) return Role::description;
  return Role::other;
}

std::optional<Columns> Columns::find(std::vector<std::string> names) {
  Columns columns;
  for (const std::string& name : names) columns.roles_.push_back(role_of(name));
  columns.names_ = std::move(names);
  columns.drop_base_station();
  if (columns.has_only_mgrs()) columns.take_survey_letters();
  if (columns.has_only_mgrs() && !columns.column(Role::mgrs)) return std::nullopt;
  return columns;
}

/// An RTK survey gives its base station's position in every row, beside that of the point.
void Columns::drop_base_station() {
  std::vector<Role> with_base = roles_;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    const bool is_coordinate = roles_[index] <= Role::y;
    if (is_coordinate && mentions(names_[index], {"base", "origin", "reference"})) roles_[index] = Role::other;
  }
  if (has_only_mgrs()) roles_ = std::move(with_base);
}

/// Surveyors head their columns P, N, E, Z and D. These letters mean so much else that they are the last resort.
void Columns::take_survey_letters() {
  const auto find_letter = [&](std::string_view letter) {
    const auto is_it = [&](std::string_view name) { return lowercase(trim(name.substr(0, name.find('(')))) == letter; };
    return static_cast<std::size_t>(std::ranges::find_if(names_, is_it) - names_.begin());
  };
  if (std::max(find_letter("n"), find_letter("e")) == names_.size()) return;
  for (const auto& [letter, role] : {std::pair{"n", Role::y}, {"e", Role::x}, {"d", Role::description}}) {
    if (const std::size_t index = find_letter(letter); index < roles_.size()) roles_[index] = role;
  }
}

std::pair<Columns::Role, Columns::Role> Columns::axes(std::span<const std::string> cells) const {
  const auto is_filled = [&](Role east, Role north) { return has_digit(cell(cells, east) + cell(cells, north)); };
  const bool has_only_x_y = has_x_y() && is_filled(Role::x, Role::y) && !is_filled(Role::lon, Role::lat);
  // Beside degrees, a bare "x" and "y" may be anything, such as pixels.
  const bool is_surveyed = has_only_x_y && mentions(names_[column(Role::x).value()], {"easting"});
  return has_degrees() && !is_surveyed ? std::pair(Role::lon, Role::lat) : std::pair(Role::x, Role::y);
}

std::optional<std::size_t> Columns::column(Role role) const {
  const auto found = std::ranges::find(roles_, role);
  return found == roles_.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - roles_.begin()));
}

std::string Columns::cell(std::span<const std::string> cells, Role role) const {
  const std::size_t index = column(role).value_or(cells.size());
  return index < cells.size() ? cells[index] : "";
}

bool Columns::has_position(std::span<const std::string> cells) const {
  if (std::ranges::equal(cells, names_)) return false;
  if (has_only_mgrs()) return find_mgrs(cell(cells, Role::mgrs)).has_value();
  const auto [east, north] = axes(cells);
  return has_digit(cell(cells, east)) || has_digit(cell(cells, north));
}

bool Columns::is_east_first() const {
  const auto [east, north] = axes({});
  return column(east) < column(north);
}

double Columns::angle(std::span<const std::string> cells, Role role) const {
  const Axis axis = role == Role::lat ? Axis::latitude : Axis::longitude;
  const std::size_t first = column(role).value_or(0);
  std::string text = cell(cells, role);
  std::size_t next = first + 1;
  // Minutes, seconds and the hemisphere can each have a column of their own.
  const std::size_t named = std::min(cells.size(), names_.size());
  for (; next < named && roles_[next] == role && mentions(names_[next], {"min", "minutes", "sec", "seconds"}); ++next) {
    text += " " + cells[next];
  }
  const std::string_view letters = role == Role::lat ? "NSns" : "EWew";
  if (next < named && roles_[next] != Role::name && cells[next].size() == 1 &&
      letters.find(cells[next]) < letters.size()) {
    text += " " + cells[next++];
  }
  double degrees = parse_angle(text, axis);
  if (mentions(names_[first], {"w", "west", "s", "south"}) &&
      !mentions(names_[first], {"e", "east", "n", "north", "m"})) {
    degrees = -std::abs(degrees);
  }
  for (; next < named; ++next) {
    if (roles_[next] == role && has_digit(cells[next]) && std::abs(parse_angle(cells[next], axis) - degrees) > 1e-4) {
      throw Error(ErrorCode::bad_waypoints, "the columns {} and {} disagree. Keep one of them", excerpt(names_[first]),
                  excerpt(names_[next]));
    }
  }
  return degrees;
}

FoundPosition Columns::position(std::span<const std::string> cells, FrameKind frame) const {
  if (has_only_mgrs()) {
    const std::string reference = cell(cells, Role::mgrs);
    if (const auto found = find_mgrs(reference)) return {.position = found->position, .assumption = found->assumption};
    throw Error(ErrorCode::bad_waypoints, "{} is not an MGRS reference, such as 12S WH 18605 52830",
                excerpt(reference));
  }
  const auto [east, north] = axes(cells);
  // Surplus cells are harmless only as the tail of a last text column. Otherwise they have shifted the others.
  const auto is_filled = [](const std::string& text) { return !text.empty(); };
  const bool has_surplus = std::ranges::any_of(cells.subspan(std::min(names_.size(), cells.size())), is_filled);
  const auto has_decimals = [&](Role role) { return cell(cells, role).find_first_of(".,") != std::string::npos; };
  if (has_surplus && !(has_decimals(east) && has_decimals(north))) {
    throw Error(ErrorCode::bad_waypoints,
                "there are {} cells but {} column names. Put quotes around cells that hold the separator, decimal "
                "commas included",
                cells.size(), names_.size());
  }
  if (east == Role::lon) return {.position = checked_lat_lon(angle(cells, Role::lat), angle(cells, Role::lon))};

  const Vec2 point{parse_ordinate(cell(cells, Role::x)), parse_ordinate(cell(cells, Role::y))};
  if (!column(Role::zone) || !has_digit(cell(cells, Role::zone))) {
    // GIS programs call longitude and latitude X and Y.
    return {.position = position_from(point.x, point.y, frame == FrameKind::local ? BarePair::x_y : BarePair::lon_lat)};
  }
  // Data frames write whole numbers as "12.0".
  const std::string zone = replace_all(cell(cells, Role::zone), ".0", "") + cell(cells, Role::band);
  const auto found = find_position(fmt::format("{} {:.4f} {:.4f}", zone, point.x, point.y), BarePair::lat_lon);
  if (!found || !std::holds_alternative<LatLon>(found->position)) {
    throw Error(ErrorCode::bad_waypoints, "{} is not a UTM zone with a band or hemisphere, such as 12S or 12 north",
                excerpt(zone));
  }
  return {.position = found->position, .assumption = found->assumption};
}

std::string Columns::label(std::span<const std::string> cells, char delimiter) const {
  const Role role = cell(cells, Role::name).empty() ? Role::description : Role::name;
  std::string text = cell(cells, role);
  if (column(role) == names_.size() - 1) {
    for (const std::string& tail : cells.subspan(std::min(names_.size(), cells.size()))) {
      if (!tail.empty()) text += fmt::format("{} {}", delimiter, tail);
    }
  }
  // The apostrophe that kept a spreadsheet from running it.
  return text.starts_with('\'') && text.find_first_of("=+-@") == 1 ? text.substr(1) : text;
}

std::optional<double> Columns::arrival_radius_m(std::span<const std::string> cells) const {
  const std::optional<std::size_t> index = column(Role::radius);
  return index ? radius_in(names_[*index], cell(cells, Role::radius)) : std::nullopt;
}

Attributes Columns::attributes(std::span<const std::string> cells) const {
  Attributes found;
  for (std::size_t index = 0; index < std::min(cells.size(), names_.size()); ++index) {
    if (roles_[index] == Role::attribute) found.emplace_back(names_[index], cells[index]);
  }
  return found;
}

bool names_coordinates(const std::vector<std::string>& keys) { return Columns::find(keys).has_value(); }

Waypoint waypoint_of(const std::vector<std::string>& keys, const std::vector<std::string>& cells, FrameKind frame) {
  const std::optional<Columns> columns = Columns::find(keys);
  if (!columns) throw Error(ErrorCode::bad_waypoints, R"(it needs "lat" and "lon")");
  Waypoint waypoint{columns->position(cells, frame).position, columns->label(cells, ','),
                    columns->arrival_radius_m(cells)};
  apply_attributes(columns->attributes(cells), waypoint);
  return waypoint;
}

}  // namespace cairn::waypoint_formats
