// XYZ text has no standard. It is rows of numbers, perhaps below a title and a line of column names, so its layout is
// worked out from its first rows.
#include <algorithm>
#include <map>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/point_files/point_table.hpp"
#include "cairn/terrain/raster/band_metadata.hpp"

namespace cairn {
namespace {

constexpr std::size_t xyz_sample_bytes = 65'536;

struct RowShape {
  RowSyntax syntax;
  std::size_t width = 0;
  std::size_t numeric_width = 0;

  friend auto operator<=>(const RowShape&, const RowShape&) = default;
};

std::vector<std::string_view> row_fields(std::string_view line, RowSyntax syntax) {
  std::vector<std::string_view> fields;
  syntax.split(line, fields);
  return fields;
}

/// Nothing unless the line holds three numbers. Spaces come after the separators that leave no doubt, since they also
/// group thousands, and commas come last, since they are also decimal marks.
std::optional<RowShape> shape_of_row(std::string_view line) {
  for (const char separator : {';', '\t', '|', ' ', ','}) {
    const std::vector<std::string_view> fields = row_fields(line, {separator});
    const auto numbers_with = [&](RowSyntax syntax) {
      return std::ranges::count_if(fields, [&](std::string_view field) { return syntax.number(field).has_value(); });
    };
    const RowSyntax syntax{separator, numbers_with({separator, true}) > numbers_with({separator, false})};
    if (numbers_with(syntax) >= 3) return RowShape{syntax, fields.size(), syntax.numeric_width(fields)};
    if (fields.size() >= 3 && (separator == ';' || separator == '|')) break;
  }
  return std::nullopt;
}

/// The rows at the start of a file that have its commonest shape.
struct RowSample {
  RowShape shape;
  std::vector<std::string_view> rows;
};

RowSample sample_rows(std::string_view head) {
  std::map<RowShape, std::vector<std::string_view>> rows_by_shape;
  bool has_decimal_commas = false;
  bool has_decimal_points = false;
  for (const std::string_view line : lines_of(without_byte_order_mark(head))) {
    std::optional<RowShape> shape = shape_of_row(line);
    if (!shape) continue;
    // A row of whole numbers fits either decimal mark.
    const bool has_commas = std::exchange(shape->syntax.has_decimal_commas, false);
    has_decimal_commas |= has_commas;
    rows_by_shape[*shape].push_back(line);
  }
  if (rows_by_shape.empty()) return {};
  const auto& [shape, rows] =
      *std::ranges::max_element(rows_by_shape, {}, [](const auto& entry) { return entry.second.size(); });
  for (const std::string_view row : rows) {
    has_decimal_points |= std::ranges::any_of(row_fields(row, shape.syntax), [](std::string_view field) {
      return field.find('.') != std::string_view::npos && parse_number(field);
    });
  }
  RowSample sample{shape, rows};
  sample.shape.syntax.has_decimal_commas = has_decimal_commas && !has_decimal_points;
  return sample;
}

/// The names in a line that may be a header, in lower case. Empty unless there is one for each column.
std::vector<std::string> column_names_in(std::string_view line, const RowShape& shape) {
  const std::string lower = lowercase(trim(line, " #/%"));
  std::vector<std::string> names;
  for (const std::string_view field : row_fields(lower, shape.syntax)) {
    const bool is_unit = !names.empty() && (field.starts_with('(') || field.starts_with('['));
    if (is_unit) {
      names.back() += field;
    } else {
      names.emplace_back(field);
    }
  }
  // Between spaces, a title that mentions x and y would pass for more names.
  const bool fits = shape.syntax.separator == ' ' ? names.size() == shape.width : names.size() >= shape.numeric_width;
  return fits ? names : std::vector<std::string>();
}

constexpr std::string_view column_name_marks = " _-.:/()[]";

/// The column whose name holds the earliest of `words`.
std::optional<std::size_t> column_named(const std::vector<std::string>& names, std::string_view words) {
  for (const std::string_view word : split(words, " ")) {
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (std::ranges::count(split(names[column], column_name_marks), word) > 0) return column;
    }
  }
  return std::nullopt;
}

/// Returns whether the names are those of coordinates.
bool take_named_columns(const std::vector<std::string>& names, PointTable& table) {
  const auto x = column_named(names, "x easting east longitude lon long lng rechtswert ost e");
  const auto y = column_named(names, "y northing north latitude lat hochwert nord n");
  auto z = column_named(names, "z elevation elev ele height altitude alt hoehe höhe h");
  if (!x || !y || x == y) return false;
  if (!z && table.numeric_width == 3 && *x < 3 && *y < 3) z = 3 - *x - *y;
  if (!z || z == x || z == y) {
    throw Error(ErrorCode::unsupported_file, "Its header does not say which column holds heights. Name that one z.");
  }
  table.xyz = {{{*x}, {*y}, {*z}}};
  if (const auto las_class = column_named(names, "classification")) table.las_class = {{*las_class}};
  const std::string& z_name = names[*z];
  if (const std::size_t mark = z_name.find_first_of(column_name_marks); mark != std::string::npos) {
    for (const std::string_view unit : {"m", "metres", "meters", "cm", "mm", "ft", "feet", "usft", "ftus"}) {
      if (column_named({z_name.substr(mark)}, unit)) table.metres_per_height_unit = unit_named(unit);
    }
  }
  return true;
}

/// Surveyors put a point's number first, and then easting and northing in either order.
void refuse_numbered_rows(const RowSample& sample) {
  if (sample.shape.numeric_width < 4 || sample.rows.size() < 3) return;
  const auto value = [&](std::size_t row, std::size_t column) {
    return sample.shape.syntax.number(row_fields(sample.rows[row], sample.shape.syntax).at(column)).value_or(NAN);
  };
  // The x of a grid can also count up by one, but only while y stands still.
  bool counts_up = true;
  bool second_moves = false;
  for (std::size_t row = 1; row + 1 < sample.rows.size(); ++row) {
    counts_up &= value(row, 0) == value(row - 1, 0) + 1;
    second_moves |= value(row, 1) != value(0, 1);
  }
  if (std::isnan(value(0, 0)) || (counts_up && second_moves)) {
    throw Error(ErrorCode::unsupported_file,
                "Its first column seems to name the points, so it is not clear which are x, y and z. Add a line of "
                "column names, such as id,y,x,z.");
  }
}

}  // namespace

bool has_xyz_rows(std::string_view head, std::size_t fewest_rows) {
  return head.find('\0') >= head.size() / 2 && sample_rows(head).rows.size() >= fewest_rows;
}

PointTable read_xyz_header(ByteSource& source) {
  const std::string head = source.read(0, xyz_sample_bytes);
  const RowSample sample = sample_rows(head);
  if (sample.rows.empty()) throw Error(ErrorCode::unsupported_file, "None of its first lines holds three numbers.");
  PointTable table{.row_width = sample.shape.width,
                   .xyz = {{{0}, {1}, {2}}},
                   .syntax = sample.shape.syntax,
                   .numeric_width = sample.shape.numeric_width};

  // A first row may have a note that the others lack.
  const auto is_row = [&](std::string_view line) {
    const std::optional<RowShape> shape = shape_of_row(line);
    const std::vector<std::string_view> fields = row_fields(line, table.syntax);
    return line == sample.rows.front() || (shape && !fields.empty() && table.syntax.number(fields[0]) &&
                                           table.syntax.numeric_width(fields) == table.numeric_width);
  };
  MemorySource top(head);
  Lines lines(top);
  for (auto line = lines.next(); line && !is_row(*line); line = lines.next()) {
    // Below the column names, a line with a number in it is no title but a faulty row, which must be reported.
    if (!table.header_line.empty() && table.syntax.numeric_width(row_fields(*line, table.syntax)) > 0) break;
    if (take_named_columns(column_names_in(*line, sample.shape), table)) table.header_line = *line;
    table.start = lines.position();
  }
  if (table.header_line.empty()) refuse_numbered_rows(sample);
  return table;
}

}  // namespace cairn
