#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cairn {

/// One piece of a line in which somebody wrote coordinates.
struct Token {
  enum class Kind : std::uint8_t {
    number,
    /// N, south, or a name such as "lat:", which gives the axis but no sign.
    compass,
    degree_mark,
    minute_mark,
    /// Seconds, or just a quotation mark.
    second_mark,
    /// The colon of 38:25:32 or the hyphen of 38-25-32.
    joiner,
    separator,
    word,
  };

  Kind kind = Kind::word;
  std::string_view text;

  /// Of a number: without its sign, which -0 degrees 8 minutes would lose.
  double magnitude = 0;
  int decimals = 0;
  /// Of a number or a compass word: -1, +1, or 0 where none is written.
  int sign = 0;
  /// Of a compass word.
  bool is_north_south = false;
};

enum class Comma : std::uint8_t { separates, is_decimal_point };

std::vector<Token> tokenize(std::string_view line, Comma comma);

}  // namespace cairn
