#include "cairn/obstacles/route_file.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"

namespace cairn::obstacles {
namespace {

/// As in PASSAGE, x is the column and y the row. Its metadata calls them j and i.
constexpr auto row_headings = std::to_array<std::string_view>({"row", "r", "i", "y"});
constexpr auto col_headings = std::to_array<std::string_view>({"col", "column", "c", "j", "x"});

/// With the empty ones, since pandas leaves the heading of its index empty.
std::vector<std::string_view> fields_of(std::string_view line) {
  constexpr std::string_view wrapping = " \"'()[]";
  for (const char separator : {';', '\t', ',', '|'}) {
    if (line.find(separator) == std::string_view::npos) continue;
    std::vector<std::string_view> fields;
    for (std::size_t first = 0; first <= line.size();) {
      const std::size_t end = std::min(line.find(separator, first), line.size());
      fields.push_back(trim(line.substr(first, end - first), wrapping));
      first = end + 1;
    }
    return fields;
  }
  return split(line, wrapping);
}

struct RouteHeading {
  std::size_t line = 0;
  std::size_t row_field = 0;
  std::size_t col_field = 1;
};

std::optional<std::size_t> field_named(const std::vector<std::string_view>& fields,
                                       std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(fields, name, lowercase);
    if (found != fields.end()) return static_cast<std::size_t>(found - fields.begin());
  }
  return std::nullopt;
}

/// NumPy's `savetxt` writes 3 as 3.000000000000000000e+00.
std::optional<int> index_in(const std::vector<std::string_view>& fields, std::size_t field) {
  const double number = field < fields.size() ? parse_number(fields[field]).value_or(NAN) : NAN;
  return std::abs(number) < 1e9 && number == std::floor(number) ? std::optional(static_cast<int>(number))
                                                                : std::nullopt;
}

/// An empty row, Excel's line that names the separator, or a comment. A spreadsheet's #REF! or #N/A is none of them.
bool holds_no_cell(const std::vector<std::string_view>& fields) {
  if (std::ranges::all_of(fields, [](std::string_view field) { return field.empty(); })) return true;
  const std::string_view first = fields.front();
  const bool is_error = fields.size() > 1 && (first.ends_with('!') || first.ends_with('?') || first == "#N/A");
  return first == "sep=" || (first.starts_with('#') && (!is_error || first.starts_with("# ")));
}

/// It may stand under a title, but not under a cell. `savetxt` puts a # before it.
std::optional<RouteHeading> find_heading(const std::vector<std::string_view>& lines) {
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::vector<std::string_view> fields = fields_of(trim(lines[line], "# "));
    const std::optional<std::size_t> row = field_named(fields, row_headings);
    const std::optional<std::size_t> col = field_named(fields, col_headings);
    // A comment such as "row and col of each step" is no heading.
    const bool is_remark = lines[line].starts_with('#') && fields.size() != 2;
    if (row && col && !is_remark) return RouteHeading{line, *row, *col};
    if (index_in(fields, 0) && index_in(fields, 1)) break;
  }
  return std::nullopt;
}

}  // namespace

std::string route_csv(std::span<const Cell> route) {
  std::string text;
  for (const Cell cell : route) text += fmt::format("{},{}\r\n", cell.row, cell.col);
  return text;
}

std::vector<Cell> read_route_csv(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(without_byte_order_mark(text));
  const std::optional<RouteHeading> heading = find_heading(lines);
  std::vector<Cell> route;
  for (std::size_t line = heading ? heading->line + 1 : 0; line < lines.size(); ++line) {
    std::vector<std::string_view> fields = fields_of(lines[line]);
    if (holds_no_cell(fields)) continue;
    if (!heading) std::erase(fields, "");
    const std::optional<int> row = index_in(fields, heading ? heading->row_field : 0);
    const std::optional<int> col = index_in(fields, heading ? heading->col_field : 1);
    if (row && col && (heading || fields.size() == 2)) {
      route.push_back({*col, *row});
      continue;
    }
    if (!is_utf8(text)) throw Error(ErrorCode::corrupt_file, "It is not UTF-8: {}.", why_not_utf8(text));
    throw Error(ErrorCode::corrupt_file, "Line {} is {}; it must be a whole row and column, such as 44,160.{}",
                line + 1, excerpt(lines[line]),
                !heading && fields.size() > 2 ? " With more columns, a heading must name row and col." : "");
  }
  return route;
}

}  // namespace cairn::obstacles
