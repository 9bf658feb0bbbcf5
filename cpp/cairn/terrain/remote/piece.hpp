#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

// The core knows no network. It names the pieces that it wants, and the host program fetches them.
namespace cairn {

struct ByteRange {
  std::uint64_t offset = 0;
  /// Never zero.
  std::uint64_t length = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + length; }
  friend auto operator<=>(ByteRange, ByteRange) = default;
};

/// A file, or with a range, a part of one.
struct Piece {
  std::string address;
  /// It may reach past the end of the file, whose size is never needed.
  std::optional<ByteRange> range;

  friend auto operator<=>(const Piece&, const Piece&) = default;
};

/// What came of fetching a piece.
struct Reply {
  /// Fewer than were asked for where the file ends.
  std::string bytes;
  /// Why the piece could not be had, as a sentence for the user. Empty if it came.
  std::string failure;
};

/// No piece is larger, so a host may give up on a reply that is.
inline constexpr std::uint64_t max_piece_bytes = 256'000'000;
/// No range starts later, so an offset is exact as a double.
inline constexpr std::uint64_t max_file_offset = std::uint64_t{1} << 52U;

}  // namespace cairn
