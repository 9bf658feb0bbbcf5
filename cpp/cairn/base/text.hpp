#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n");
std::string_view without_byte_order_mark(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The pieces between `separators`, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Every line, whichever system's line ends it has, so that line N is at index N - 1.
std::vector<std::string_view> lines_of(std::string_view text);

/// The whole of `text` as a number, in any locale. "nan" and "inf" are numbers.
std::optional<double> parse_number(std::string_view text);

std::string file_name_of(std::string_view path);

/// In lower case, without the dot.
std::string extension_of(std::string_view path);

/// Whether it starts with http:// or https://, in any case.
bool is_web_address(std::string_view address);

/// A web address without its fragment or its query, which may hold a secret. A file's path is left as it is.
std::string_view path_of_address(std::string_view address);

/// "1,234,567".
std::string with_thousands(double count);
std::string with_thousands(std::integral auto count) { return with_thousands(static_cast<double>(count)); }

/// "2.4 m", "850 m" or "12.6 km".
std::string describe_distance(double distance_m);

/// "a, b and c". Of a long list, the first few and "and 12 more".
std::string list_some(const std::vector<std::string>& names);

/// Users' text in quotes, cut short enough for a message.
std::string excerpt(std::string_view text);

}  // namespace cairn
