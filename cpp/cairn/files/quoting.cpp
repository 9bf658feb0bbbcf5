#include "cairn/files/quoting.hpp"

#include <algorithm>

#include "cairn/base/json.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"

namespace cairn {
namespace {

/// Without what neither XML nor YAML allows: bytes that are not UTF-8, control characters and U+FFFE and U+FFFF.
std::string printable(std::string_view text) {
  std::string valid = decode_utf8(text);
  std::ranges::replace_if(valid, [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f; }, ' ');
  for (char second = '\x80'; second != '\xa0'; ++second) valid = replace_all(valid, std::string{'\xc2', second}, " ");
  return replace_all(replace_all(valid, "\uFFFE", " "), "\uFFFF", " ");
}

}  // namespace

std::string csv_field(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
  std::string field = (is_formula ? "'" : "") + std::string(text);
  // With a NUL in it, a file is not taken for text.
  std::ranges::replace(field, '\0', ' ');
  if (field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  return '"' + replace_all(field, "\"", "\"\"") + '"';
}

// A JSON string is a YAML one.
std::string yaml_string(std::string_view text) { return to_text(Json(printable(text))); }

std::string yaml_float(double value) {
  if (std::isnan(value)) return ".nan";
  if (std::isinf(value)) return value < 0 ? "-.inf" : ".inf";
  std::string text = fmt::format("{}", value);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

std::string xml_text(std::string_view text) {
  std::string escaped = replace_all(printable(text), "&", "&amp;");
  escaped = replace_all(replace_all(escaped, "<", "&lt;"), ">", "&gt;");
  return replace_all(replace_all(escaped, "\"", "&quot;"), "'", "&#39;");
}

}  // namespace cairn
