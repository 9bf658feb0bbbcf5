#pragma once

#include <cstdint>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"

namespace cairn {

/// A zlib stream inside a file.
struct DeflateBlock {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint64_t most_unpacked_bytes = 0;
  /// TIFF allows the bits of each byte to be stored in either order.
  bool has_reversed_bits = false;
};

/// Whether the block inflates to its end and matches its checksum. Its size does not affect the memory used.
Job<bool> is_intact(ByteSource& source, DeflateBlock block);

}  // namespace cairn
