#pragma once

#include <string>
#include <string_view>

namespace cairn {

/// Bytes that are not UTF-8 become U+FFFD. No other encoding is ever guessed.
std::string decode_utf8(std::string_view bytes);

inline bool is_utf8(std::string_view bytes) { return decode_utf8(bytes) == bytes; }

/// For bytes that are not UTF-8, a clause that names the first of them and the likely cause.
std::string why_not_utf8(std::string_view bytes);

}  // namespace cairn
