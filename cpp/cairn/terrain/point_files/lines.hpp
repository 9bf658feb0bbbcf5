#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cairn/base/io.hpp"

namespace cairn {

struct TextPosition {
  std::uint64_t offset = 0;
  std::uint64_t lines_before = 0;
};

/// The lines of a file of any length, whichever system's line ends it has.
class Lines {
 public:
  static constexpr std::size_t longest_line_bytes = 65'536;

  /// `source` must outlive this.
  explicit Lines(ByteSource& source, TextPosition start = {}) : source_(source), position_(start) {}

  /// Nothing at the end of the file. The view lasts until the next call.
  std::optional<std::string_view> next();
  /// Just after the line last given, whose number is therefore `lines_before`.
  [[nodiscard]] TextPosition position() const { return position_; }

 private:
  ByteSource& source_;
  TextPosition position_;
  std::string window_;
  /// How much of the window lies before `position_`.
  std::size_t passed_ = 0;
};

}  // namespace cairn
