// A table whose shapes are in a column of well-known text, as QGIS, PostGIS and GeoPandas save a layer.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/geo/waypoints/formats.hpp"
#include "cairn/geo/waypoints/table.hpp"

namespace cairn::waypoint_formats {
namespace {

constexpr auto geometry_names = std::to_array<std::string_view>({"wkt", "wkt_geom", "geometry", "geom", "the_geom"});
constexpr auto label_names = std::to_array<std::string_view>({"name", "label", "title"});
constexpr auto shape_types = std::to_array<std::string_view>(
    {"point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon"});

struct Header {
  char delimiter;
  std::size_t geometry;
  /// The columns of the label, the radius and whatever has a `Meaning`, each with its name as a JSON key.
  std::vector<std::pair<std::size_t, std::string>> properties;
  bool has_coordinates;
};

std::optional<Header> header_in(std::string_view line) {
  constexpr std::size_t longest_name = 64;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const std::vector<std::string> names = split_record({&line, 1}, delimiter).cells;
    const auto geometry = std::ranges::find_first_of(names, geometry_names, {}, lowercase);
    if (geometry == names.end()) continue;
    const auto index_of = [&](auto name) { return static_cast<std::size_t>(name - names.begin()); };
    Header header{delimiter, index_of(geometry), {}, Columns::find(names).has_value()};
    const auto radius = std::ranges::find_if(names, [](const std::string& name) {
      return name.size() <= longest_name && lowercase(name).find("radius") != std::string::npos &&
             meaning_of(name) == Meaning::none;
    });
    for (const auto name : {std::ranges::find_first_of(names, label_names, {}, lowercase), radius}) {
      if (name != names.end()) header.properties.emplace_back(index_of(name), yaml_string(*name));
    }
    // One column of each meaning is enough, and keeps a wide table from multiplying.
    std::set<Meaning> taken{Meaning::none};
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (name->size() <= longest_name && taken.insert(meaning_of(*name)).second)
        header.properties.emplace_back(index_of(name), yaml_string(*name));
    }
    return header;
  }
  return std::nullopt;
}

bool is_blank(std::string_view line) { return trim(line, " \t,;|\"").empty(); }

bool names_a_shape(std::string_view text) {
  const std::string lower = lowercase(text);
  return lower.find('(') != std::string::npos &&
         std::ranges::any_of(shape_types, [&](std::string_view type) { return lower.find(type) != std::string::npos; });
}

/// The last header above the first shape, with its line's index. Titles may come before it, and one such as "Geometry"
/// may head a list of places with no shape at all.
std::optional<std::pair<Header, std::size_t>> find_header(std::span<const std::string_view> lines) {
  constexpr std::size_t most_title_lines = 100;
  std::optional<std::pair<Header, std::size_t>> found;
  for (std::size_t index = 0, titles = 0; index < lines.size() && (found || titles < most_title_lines); ++index) {
    if (found && names_a_shape(lines[index])) return found;
    if (is_blank(lines[index]) || ++titles > most_title_lines) continue;
    if (const std::optional<Header> header = header_in(trim(lines[index]))) found = {*header, index};
  }
  return std::nullopt;
}

Error not_a_shape(std::string_view wkt) {
  return {ErrorCode::bad_waypoints, "{} is not a point, line or polygon in WKT, such as POINT (-110.79 38.41)",
          excerpt(wkt)};
}

/// "1 2 30" gives [1, 2].
std::string pair_json(std::string_view vertex, std::string_view wkt) {
  const std::vector<std::string_view> words = split(vertex, " ");
  const auto number = [&](std::size_t index) {
    const double value = index < words.size() ? parse_number(words[index]).value_or(NAN) : NAN;
    if (!std::isfinite(value) || words.size() > 4) throw not_a_shape(wkt);
    return value;
  };
  return fmt::format("[{},{}]", number(0), number(1));
}

/// The two notations nest alike, but for the brackets that WKT puts around a lone point.
std::string geometry_json(std::string_view wkt) {
  const std::size_t body = wkt.find('(');
  const std::string type = lowercase(wkt.substr(0, wkt.find_first_of(" (")));
  const auto known = std::ranges::find_if(shape_types, [&](std::string_view name) {
    return type.starts_with(name) && trim(std::string_view(type).substr(name.size()), "zm").empty();
  });
  if (known == shape_types.end() || body == std::string_view::npos) throw not_a_shape(wkt);
  const bool is_points = known->ends_with("point");
  const std::ptrdiff_t depth = (known->starts_with("multi") ? 1 : 0) + (known->ends_with("polygon") ? 2 : 1);

  std::vector<std::string> vertices;
  std::ptrdiff_t open = 0;
  for (const std::string_view piece : split(wkt.substr(body), ",")) {
    const std::string pair = pair_json(trim(piece, "() "), wkt);
    const auto opened = std::ranges::count(piece, '(');
    const auto closed = std::ranges::count(piece, ')');
    const bool is_nested_rightly = (open > 0 || vertices.empty()) && (is_points || open + opened == depth);
    open += opened - closed;
    if (!is_nested_rightly || open < 0) throw not_a_shape(wkt);
    vertices.push_back(is_points ? pair : fmt::format("{0:[<{1}}{2}{0:]<{3}}", "", opened, pair, closed));
  }
  if (open != 0 || (*known == "point" && vertices.size() > 1)) throw not_a_shape(wkt);
  std::string coordinates = fmt::format("{}", fmt::join(vertices, ","));
  if (*known == "multipoint") coordinates = "[" + coordinates + "]";
  return fmt::format(R"({{"type":"{}","coordinates":{}}})", *known, coordinates);
}

std::string feature_json(const Header& header, const Record& record) {
  if (record.has_open_quote) throw Error(ErrorCode::bad_waypoints, "a quotation mark is not closed");
  const auto cell = [&](std::size_t index) { return index < record.cells.size() ? record.cells[index] : ""; };
  std::vector<std::string> properties;
  properties.reserve(header.properties.size());
  for (const auto& [index, key] : header.properties) properties.push_back(key + ":" + yaml_string(cell(index)));
  const std::string wkt = cell(header.geometry);
  if (wkt.empty()) throw Error(ErrorCode::bad_waypoints, "it has no geometry");
  return fmt::format(R"({{"properties":{{{}}},"geometry":{}}})", fmt::join(properties, ","), geometry_json(wkt));
}

}  // namespace

std::optional<FoundPosition> find_wkt_point(std::string_view line, FrameKind frame) {
  const std::size_t close = line.find(')');
  const std::size_t open = line.rfind('(', close);
  if (close == std::string_view::npos || open == std::string_view::npos) return std::nullopt;
  constexpr std::string_view keyword = "point";
  const std::string before = lowercase(line.substr(0, open));
  const std::size_t start = before.rfind(keyword);
  if (start == std::string::npos || (start > 0 && is_letter(before[start - 1])) ||
      !trim(std::string_view(before).substr(start + keyword.size()), " zm").empty()) {
    return std::nullopt;
  }
  const std::vector<std::string_view> words = split(line.substr(open + 1, close - open - 1), " ");
  if (words.size() < 2 || !std::ranges::all_of(words, [](auto word) { return parse_number(word).has_value(); })) {
    return std::nullopt;
  }
  const Vec2 pair{parse_number(words[0]).value(), parse_number(words[1]).value()};
  const bool is_local = frame == FrameKind::local;
  // Someone's own note of a point, which has the latitude first.
  if (!is_local && std::abs(pair.x) <= 90 && std::abs(pair.y) > 90 && std::abs(pair.y) <= 360) return std::nullopt;
  return FoundPosition{position_from(pair.x, pair.y, is_local ? BarePair::x_y : BarePair::lon_lat),
                       line.substr(0, start), line.substr(close + 1),
                       is_local ? "" : "POINT (x y) was read as WKT, which puts longitude first."};
}

std::optional<std::string> wkt_table_as_geojson(std::string_view text, bool yields_to_coordinates) {
  const std::vector<std::string_view> lines = lines_of(text);
  const auto found = find_header(lines);
  if (!found || (yields_to_coordinates && found->first.has_coordinates)) return std::nullopt;
  const Header& header = found->first;
  std::vector<std::string> features;
  for (std::size_t index = found->second + 1; index < lines.size();) {
    const Record record = split_record(std::span(lines).subspan(index), header.delimiter);
    if (!is_blank(lines[index])) at("Line", index + 1, [&] { features.push_back(feature_json(header, record)); });
    index += record.line_count;
  }
  return fmt::format(R"({{"type":"FeatureCollection","features":[{}]}})", fmt::join(features, ","));
}

}  // namespace cairn::waypoint_formats
