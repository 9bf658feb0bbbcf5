#include "cairn/base/text.hpp"

#include <algorithm>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

namespace cairn {

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\uFEFF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
    replaced.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return replaced.append(text);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  return lines;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* const first = text.data();
  const auto [end, error] = fast_float::from_chars(first, first + text.size(), number);
  if (error != std::errc{} || end != first + text.size()) return std::nullopt;
  return number;
}

std::string file_name_of(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

std::string extension_of(std::string_view path) {
  const std::size_t mark = path.find_last_of("./");
  return mark != std::string_view::npos && path[mark] == '.' ? lowercase(path.substr(mark + 1)) : "";
}

bool is_web_address(std::string_view address) {
  const std::string start = lowercase(address.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::string_view path_of_address(std::string_view address) {
  return is_web_address(address) ? address.substr(0, address.find_first_of("?#")) : address;
}

std::string with_thousands(double count) {
  if (!(count >= 0 && count < 1e18)) return fmt::format("{:g}", count);
  return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(std::round(count))));
}

std::string describe_distance(double distance_m) {
  if (distance_m < 10) return fmt::format("{:.1f} m", distance_m);
  if (distance_m < 1000) return fmt::format("{:.0f} m", distance_m);
  if (distance_m < 100'000) return fmt::format("{:.1f} km", distance_m / 1000);
  return with_thousands(distance_m / 1000) + " km";
}

std::string list_some(const std::vector<std::string>& names) {
  constexpr std::size_t most_named = 12;
  std::string list;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index == most_named) return fmt::format("{} and {} more", list, with_thousands(names.size() - index));
    if (index > 0) list += index + 1 < names.size() ? ", " : " and ";
    list += names[index];
  }
  return list;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown(trim(text).substr(0, longest));
  std::ranges::replace_if(shown, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, trim(text).size() > longest ? "..." : "");
}

}  // namespace cairn
