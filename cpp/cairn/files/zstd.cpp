#include "cairn/files/zstd.hpp"

#include <zstd.h>

#include "cairn/base/error.hpp"

namespace cairn {

std::string zstd_compress(std::string_view bytes, int level) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size) != 0) throw Error(ErrorCode::too_large, "Compression failed ({}).", ZSTD_getErrorName(size));
  frame.resize(size);
  frame.shrink_to_fit();
  return frame;
}

std::optional<std::uint64_t> zstd_stated_size(std::string_view frame) {
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size == ZSTD_CONTENTSIZE_UNKNOWN) return std::nullopt;
  return size == ZSTD_CONTENTSIZE_ERROR ? 0 : size;
}

void zstd_decompress(std::string_view frame, std::span<std::byte> into) {
  if (ZSTD_decompress(into.data(), into.size(), frame.data(), frame.size()) != into.size()) {
    throw Error(ErrorCode::corrupt_file, "The compressed data is damaged, or is not the {} bytes that it should be.",
                into.size());
  }
}

}  // namespace cairn
