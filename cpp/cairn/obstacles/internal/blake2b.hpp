#pragma once

#include <cstdint>
#include <string_view>

namespace cairn::obstacles {

/// The eight-byte BLAKE2b digest (RFC 7693), read as a big-endian number.
std::uint64_t blake2b_64(std::string_view bytes);

}  // namespace cairn::obstacles
