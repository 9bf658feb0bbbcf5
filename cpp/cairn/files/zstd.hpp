#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cairn {

/// One frame, which states its size.
std::string zstd_compress(std::string_view bytes, int level);

/// Refuses a frame that does not hold exactly as much as `into`.
void zstd_decompress(std::string_view frame, std::span<std::byte> into);

}  // namespace cairn
