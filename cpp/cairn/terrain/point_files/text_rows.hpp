#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace cairn {

/// How a line of text holds a row of numbers.
struct RowSyntax {
  /// A space stands for any run of spaces and tabs.
  char separator = ' ';
  bool has_decimal_commas = false;

  friend auto operator<=>(RowSyntax, RowSyntax) = default;

  /// Replaces `fields` with those of `line`, without their quotes. A comment or an empty row has none.
  void split(std::string_view line, std::vector<std::string_view>& fields) const;
  [[nodiscard]] std::optional<double> number(std::string_view field) const;
  /// How many fields there are up to the last that is a number.
  [[nodiscard]] std::size_t numeric_width(std::span<const std::string_view> fields) const;
};

}  // namespace cairn
