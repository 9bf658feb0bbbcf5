#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "cairn/base/io.hpp"

// How a LAZ file's points are cut into chunks, by the LAZ 1.4 specification and by COPC 1.0.
namespace cairn {

/// What a reader of the points must know of it. All zero for an uncompressed file.
struct LazFraming {
  /// Each chunk starts with a point as it is.
  std::uint32_t first_point_bytes = 0;
  /// Formats 6 to 10 code each field apart.
  std::uint32_t layer_count = 0;
  /// The laz-rs library, which laspy writes with, labels the coding of waveform packets as version 2. There is only
  /// version 1, and LASzip refuses any other. This is where in the file that label is.
  std::optional<std::uint64_t> mislabelled_version_offset;
  /// Where the file points to its table of chunks, if that is unusable. The chunks can still be read in turn.
  std::optional<std::uint64_t> broken_table_pointer_offset;
  /// laz-rs can end a COPC file's table with a chunk of no bytes, and LASzip then refuses the table. This is where the
  /// table gives its count of chunks, and the count without that one.
  std::optional<std::uint64_t> miscounted_chunks_offset;
  std::uint32_t true_chunk_count = 0;
};

/// The record that says how the points are compressed.
struct LazRecord {
  static constexpr std::uint32_t varying = UINT32_MAX;

  LazFraming framing;
  /// Nothing in early files, whose points are one run with no table.
  std::optional<std::uint32_t> points_per_chunk;
};

/// Throws `corrupt_file` for one that LASzip would misread. `offset` is the record's in the file.
LazRecord read_laz_record(std::string_view content, std::uint64_t offset);

/// How many chunks the table lists, or nothing if it is missing or damaged. The file points to it at `pointer_offset`.
std::optional<std::uint32_t> count_tabled_chunks(ByteSource& source, std::uint64_t pointer_offset);

/// A COPC file's hierarchy is pages of these, as they lie in the file.
struct CopcEntry {
  /// The level, x, y and z.
  std::array<std::int32_t, 4> key;
  std::uint64_t offset;
  std::uint32_t bytes;
  /// Below zero where the entry is another page.
  std::int32_t points;
};

/// From a COPC file's hierarchy: the number of each chunk's first point, and lastly the count of all points.
std::vector<std::uint64_t> copc_chunk_starts(std::string_view hierarchy);

/// The size of all its chunks together.
std::uint64_t copc_chunk_bytes(std::string_view hierarchy);

/// An arithmetic code lies below the width of its interval, which starts as four bytes of 0xFF. Erased flash memory is
/// just such bytes.
inline bool can_start_laz_code(std::string_view bytes) {
  return bytes.size() >= 4 && !bytes.starts_with("\xFF\xFF\xFF\xFF");
}

}  // namespace cairn
