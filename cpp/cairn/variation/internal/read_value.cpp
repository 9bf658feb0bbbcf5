#include <algorithm>
#include <charconv>
#include <limits>

#include <yaml-cpp/yaml.h>

#include "cairn/base/text.hpp"
#include "cairn/files/yaml.hpp"
#include "cairn/variation/value.hpp"

namespace cairn::variation {
namespace {

constexpr std::size_t largest_file_bytes = 16'000'000;
constexpr std::string_view digits = "0123456789_";

bool is_among(std::string_view text, std::string_view words) {
  const auto choices = split(words, " ");
  return std::ranges::find(choices, text) != choices.end();
}

bool is_made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

/// The base of an unsigned whole number and its digits, or base 0 if it is not one.
std::pair<int, std::string_view> as_whole(std::string_view text) {
  if (text.size() > 2 && text.starts_with("0x") && is_made_of(text.substr(2), "0123456789abcdefABCDEF_")) {
    return {16, text.substr(2)};
  }
  if (text.size() > 2 && text.starts_with("0b") && is_made_of(text.substr(2), "01_")) return {2, text.substr(2)};
  if (text.starts_with('0')) return {is_made_of(text, "01234567_") ? 8 : 0, text};
  return {!text.empty() && is_digit(text.front()) && is_made_of(text, digits) ? 10 : 0, text};
}

/// YAML 1.1 wants a point, and a sign in the exponent.
bool is_float(std::string_view text) {
  const std::size_t exponent = std::min(text.find_first_of("eE"), text.size());
  const std::string_view mantissa = text.substr(0, exponent);
  return mantissa.find('.') != std::string_view::npos && !text.starts_with('_') &&
         is_made_of(mantissa, "0123456789_.") && (exponent == text.size() || text.find_first_of("+-") == exponent + 1);
}

class Reader {
 public:
  explicit Reader(Place file) : file_(std::move(file)) {}

  Value read(const YAML::Node& node) {
    const Place place = place_of(node);
    Value value;
    if (node.IsScalar()) value = Value(scalar(node, place));
    if (node.IsMap()) value = Value(entries(node));
    if (node.IsSequence()) {
      Value::List items;
      for (const YAML::Node& item : node) items.push_back(read(item));
      value = Value(std::move(items));
    }
    value.place = place;
    return value;
  }

 private:
  [[nodiscard]] Place place_of(const YAML::Node& node) const {
    return {file_.file, std::max(node.Mark().line, 0) + 1, std::max(node.Mark().column, 0) + 1};
  }

  static Value::Scalar scalar(const YAML::Node& node, const Place& place) {
    const std::string& text = node.Scalar();
    const std::string tag = replace_all(node.Tag(), "tag:yaml.org,2002:", "!!");
    if (tag == "!" || tag == "!!str") return text;
    if (const auto number = parse_number(text); number && tag == "!!float") return *number;
    if (!is_among(tag, "? !!int !!float !!bool !!null"))
      throw place.error("The tag {} is not supported.", excerpt(tag));
    auto resolved = resolve_plain(text);
    if (!resolved) throw place.error("{} is too large for a whole number. Put it in quotes.", excerpt(text));
    return std::move(*resolved);
  }

  Value::Map entries(const YAML::Node& node) {
    Value::Map written;
    for (const auto& pair : node) {
      if (!pair.first.IsScalar()) throw place_of(pair.first).error("A key must be a name.");
      Value value = read(pair.second);
      // What starts on a later line is best known by its key.
      if (!pair.second.IsScalar()) value.place = place_of(pair.first);
      written.push_back({pair.first.Scalar(), std::move(value)});
    }
    return merged(written);
  }

  Place file_;
};

YAML::Node read_yaml_file(const std::string& path, std::string_view text) {
  try {
    return read_yaml(text);
  } catch (const Error& error) {
    ErrorDetails details = DetailedError::current().details();
    details.file = path;
    throw DetailedError(Error(error.code, "{}: {}", path, error.what()), std::move(details));
  }
}

}  // namespace

std::optional<Value::Scalar> resolve_plain(std::string_view text) {
  if (is_among(text, "true True TRUE yes Yes YES on On ON")) return true;
  if (is_among(text, "false False FALSE no No NO off Off OFF")) return false;
  if (is_among(text, "null Null NULL ~")) return std::monostate{};
  if (is_among(text, ".nan .NaN .NAN")) return std::numeric_limits<double>::quiet_NaN();

  const bool is_negative = text.starts_with('-');
  const std::string_view magnitude = text.substr(is_negative || text.starts_with('+') ? 1 : 0);
  const double sign = is_negative ? -1 : 1;
  if (is_among(magnitude, ".inf .Inf .INF")) return sign * std::numeric_limits<double>::infinity();
  if (const auto [base, figures] = as_whole(magnitude); base != 0) {
    const std::string bare = (is_negative ? "-0" : "0") + replace_all(figures, "_", "");
    std::int64_t whole = 0;
    if (std::from_chars(bare.data(), bare.data() + bare.size(), whole, base).ec != std::errc{}) return std::nullopt;
    return whole;
  }
  if (const auto number = parse_number(replace_all(magnitude, "_", "")); number && is_float(magnitude)) {
    return sign * *number;
  }
  return std::string(text);
}

Value read_value(const FileTree& files, const FileName& name) {
  const std::string text = name.read_text(files, largest_file_bytes);
  return Reader(name.start()).read(read_yaml_file(name.path, text));
}

}  // namespace cairn::variation
