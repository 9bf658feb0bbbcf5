#include "cairn/variation/value.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "cairn/base/text.hpp"
#include "cairn/files/quoting.hpp"

namespace cairn::variation {
namespace {

constexpr double bytes_per_value = 64;

bool is_plain_text(std::string_view text) {
  const auto is_safe = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("_-+./:=, ").find(c) != std::string_view::npos;
  };
  // Of what starts with a digit, only a path cannot be some YAML reader's number or date.
  const bool is_path = text.find('/') != std::string_view::npos;
  return !text.empty() &&
         (is_letter(text.front()) || text.front() == '/' || text.front() == '_' ||
          (is_path && is_digit(text.front()))) &&
         std::ranges::all_of(text, is_safe) && text.find(": ") == std::string_view::npos && !text.ends_with(':') &&
         !text.ends_with(' ') && resolve_plain(text) == Value::Scalar(std::string(text));
}

std::string text_yaml(const std::string& text) { return is_plain_text(text) ? text : yaml_string(text); }

bool is_block(const Value& value) {
  return (value.list() != nullptr && !value.list()->empty()) || (value.map() != nullptr && !value.map()->empty());
}

std::string one_line(const Value& value) {
  if (const auto* text = value.scalar<std::string>()) return text_yaml(*text);
  if (const auto* number = value.scalar<double>()) return yaml_float(*number);
  if (const auto* whole = value.scalar<std::int64_t>()) return fmt::format("{}", *whole);
  if (const auto* truth = value.scalar<bool>()) return *truth ? "true" : "false";
  if (value.list() != nullptr) return "[]";
  return value.map() != nullptr ? "{}" : "null";
}

void write_value(const Value& value, std::size_t indent, std::string& out);

/// Indents a line, unless it follows a dash.
void start_line(std::size_t indent, std::string& out) {
  if (out.ends_with('\n')) out.append(indent, ' ');
}

void write_map(const Value::Map& map, std::size_t indent, std::string& out) {
  for (const auto& [key, value] : map) {
    start_line(indent, out);
    const bool is_number = !key.empty() && std::ranges::all_of(key, is_digit) && (key == "0" || key[0] != '0');
    out.append(is_number ? key : text_yaml(key)).append(is_block(value) ? ":\n" : ": ");
    write_value(value, value.map() != nullptr ? indent + 2 : indent, out);
  }
}

void write_value(const Value& value, std::size_t indent, std::string& out) {
  if (!is_block(value)) {
    out.append(one_line(value)).append("\n");
  } else if (value.map() != nullptr) {
    write_map(*value.map(), indent, out);
  } else {
    for (const Value& item : *value.list()) {
      start_line(indent, out);
      write_value(item, indent + 2, out.append("- "));
    }
  }
}

}  // namespace

Value::Value(Scalar scalar) : scalar_(std::move(scalar)), weight_bytes_(bytes_per_value) {
  if (const auto* text = std::get_if<std::string>(&scalar_)) weight_bytes_ += static_cast<double>(text->size());
}

Value::Value(List items) : list_(std::make_shared<const List>(std::move(items))), weight_bytes_(bytes_per_value) {
  for (const Value& item : *list_) weight_bytes_ += item.weight_bytes_;
}

Value::Value(Map entries)
    : map_(std::make_shared<const Map>(std::move(entries))), weight_bytes_(bytes_per_value + weight_bytes_of(*map_)) {}

const Value* Value::find(std::string_view key) const { return map_ ? find_in(*map_, key) : nullptr; }

std::optional<double> Value::number() const {
  std::optional<double> result;
  if (const auto* whole = scalar<std::int64_t>()) result = static_cast<double>(*whole);
  if (const auto* real = scalar<double>()) result = *real;
  if (const auto* text = scalar<std::string>()) result = parse_number(trim(*text));
  return result && std::isfinite(*result) ? result : std::nullopt;
}

const Value* find_in(const Value::Map& map, std::string_view key) {
  const auto found = std::ranges::find(map, key, &Entry::key);
  return found == map.end() || found->value.is_null() ? nullptr : &found->value;
}

double weight_bytes_of(const Value::Map& map) {
  double total = 0;
  for (const auto& [key, value] : map) total += static_cast<double>(key.size()) + value.weight_bytes();
  return total;
}

Value::Map merged(const Value::Map& entries) {
  Value::Map result;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Entry& entry : entries) {
    const auto [known, is_new] = places.emplace(entry.key, result.size());
    if (is_new) result.emplace_back();
    result[known->second] = entry;
  }
  return result;
}

std::string to_yaml(const Value::Map& map) {
  std::string out;
  write_map(map, 0, out);
  return out;
}

std::string python_text(double number) {
  const std::string text = fmt::format("{}", number);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

}  // namespace cairn::variation
