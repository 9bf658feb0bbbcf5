#include "cairn/terrain/raster/deflate_check.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include <tiffio.h>
#include <zlib.h>

namespace cairn {

Job<bool> is_intact(ByteSource& source, DeflateBlock block) {
  constexpr std::uint64_t piece_bytes = 262'144;
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
  // Some writers pad a short strip with many rows that the image does not have.
  const std::uint64_t most_bytes = block.most_unpacked_bytes + (std::uint64_t{1} << 26U);

  std::string packed;
  std::vector<Bytef> discarded(static_cast<std::size_t>(std::min(piece_bytes, block.most_unpacked_bytes + 1)));
  std::uint64_t bytes_read = 0;
  int status = Z_OK;
  for (std::uint64_t unpacked = 0; status == Z_OK && unpacked <= most_bytes;) {
    if (stream.avail_in == 0) {
      packed = source.read(block.offset + bytes_read,
                           static_cast<std::size_t>(std::min(piece_bytes, block.length - bytes_read)));
      bytes_read += packed.size();
      stream.next_in = reinterpret_cast<Bytef*>(packed.data());
      stream.avail_in = static_cast<uInt>(packed.size());
      if (block.has_reversed_bits) TIFFReverseBits(stream.next_in, std::ssize(packed));
    }
    stream.next_out = discarded.data();
    stream.avail_out = static_cast<uInt>(discarded.size());
    status = inflate(&stream, Z_NO_FLUSH);
    unpacked += discarded.size() - stream.avail_out;
    // With no stage, a pause leaves the caller's progress as it was.
    if (status == Z_OK) co_yield Progress{};
  }
  co_return status == Z_STREAM_END;
}

}  // namespace cairn
