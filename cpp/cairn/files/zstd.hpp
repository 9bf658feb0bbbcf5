#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cairn {

/// One frame, which states its size.
std::string zstd_compress(std::string_view bytes, int level);

/// How many bytes a frame says that it holds, if it says.
std::optional<std::uint64_t> zstd_stated_size(std::string_view frame);

/// Refuses a frame that does not hold exactly as much as `into`.
void zstd_decompress(std::string_view frame, std::span<std::byte> into);

}  // namespace cairn
