#include "cairn/terrain/point_files/lines.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {

std::optional<std::string_view> Lines::next() {
  // Keeping a whole line and its end in hand means that none is ever split between two reads.
  if (const std::size_t held = window_.size() - passed_;
      held < longest_line_bytes + 2 && position_.offset + held < source_.size()) {
    window_ = window_.substr(passed_) + source_.read(position_.offset + held, 16 * longest_line_bytes);
    passed_ = 0;
  }
  const std::string_view rest = std::string_view(window_).substr(passed_);
  if (rest.empty()) return std::nullopt;
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }));
  ++position_.lines_before;
  if (line.size() > longest_line_bytes) {
    throw Error(ErrorCode::too_large, "Line {} is longer than {} bytes, so it is no row of points.",
                with_thousands(position_.lines_before), with_thousands(longest_line_bytes));
  }
  const std::size_t length = std::min(rest.size(), line.size() + (rest.substr(line.size(), 2) == "\r\n" ? 2 : 1));
  const bool is_first = position_.offset == 0;
  passed_ += length;
  position_.offset += length;
  return is_first ? without_byte_order_mark(line) : line;
}

}  // namespace cairn
