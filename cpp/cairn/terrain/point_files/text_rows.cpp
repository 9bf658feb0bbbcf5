#include "cairn/terrain/point_files/text_rows.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"

namespace cairn {
namespace {

/// With the control characters, since old programs end a file with one.
bool is_blank_byte(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string_view bare_field(std::string_view field) {
  const auto is_padding = [](char c) { return is_blank_byte(c) || c == '"'; };
  while (!field.empty() && is_padding(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_padding(field.back())) field.remove_suffix(1);
  return field;
}

}  // namespace

void RowSyntax::split(std::string_view line, std::vector<std::string_view>& fields) const {
  fields.clear();
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      if (line[at] == '"') is_quoted = !is_quoted;
      if (is_quoted || !(separator == ' ' ? is_blank_byte(line[at]) : line[at] == separator)) continue;
    }
    if (separator != ' ' || at > start) fields.push_back(bare_field(line.substr(start, at - start)));
    start = at + 1;
  }
  if (std::ranges::all_of(fields, [](std::string_view field) { return field.empty(); }) ||
      fields.front().starts_with('#') || fields.front().starts_with("//")) {
    fields.clear();
  }
}

std::optional<double> RowSyntax::number(std::string_view field) const {
  if (!has_decimal_commas) return parse_number(field);
  // In "1, 2, 3" the commas separate, and in "1.371,5" the point groups thousands.
  return field.ends_with(',') || field.find('.') != std::string_view::npos ? std::nullopt : parse_decimal(field);
}

std::size_t RowSyntax::numeric_width(std::span<const std::string_view> fields) const {
  while (!fields.empty() && !number(fields.back())) fields = fields.first(fields.size() - 1);
  return fields.size();
}

}  // namespace cairn
