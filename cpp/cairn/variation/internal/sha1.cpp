#include "cairn/variation/internal/sha1.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include <fmt/ranges.h>

// After FIPS 180-4.
namespace cairn::variation {
namespace {

using Digest = std::array<std::uint32_t, 5>;
constexpr std::size_t block_bytes = 64;

void absorb(std::string_view block, Digest& digest) {
  std::array<std::uint32_t, 80> words{};
  for (std::size_t at = 0; at < block_bytes; ++at) {
    words[at / 4] = words[at / 4] << 8U | static_cast<std::uint8_t>(block[at]);
  }
  for (std::size_t at = 16; at < words.size(); ++at) {
    words[at] = std::rotl(words[at - 3] ^ words[at - 8] ^ words[at - 14] ^ words[at - 16], 1);
  }
  Digest state = digest;
  for (std::size_t round = 0; round < words.size(); ++round) {
    const auto [a, b, c, d, e] = state;
    const std::array mixes{((b & c) | (~b & d)) + 0x5a82'7999U, (b ^ c ^ d) + 0x6ed9'eba1U,
                           ((b & c) | (b & d) | (c & d)) + 0x8f1b'bcdcU, (b ^ c ^ d) + 0xca62'c1d6U};
    state = {std::rotl(a, 5) + mixes[round / 20] + e + words[round], a, std::rotl(b, 30), c, d};
  }
  for (std::size_t at = 0; at < digest.size(); ++at) digest[at] += state[at];
}

}  // namespace

std::string sha1_hex(std::string bytes) {
  const std::uint64_t bit_count = std::uint64_t{bytes.size()} * 8;
  bytes += '\x80';
  while ((bytes.size() + sizeof bit_count) % block_bytes != 0) bytes += '\0';
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(bit_count >> shift);
  Digest digest{0x6745'2301, 0xefcd'ab89, 0x98ba'dcfe, 0x1032'5476, 0xc3d2'e1f0};
  for (std::size_t at = 0; at < bytes.size(); at += block_bytes) absorb(std::string_view(bytes).substr(at), digest);
  return fmt::format("{:08x}", fmt::join(digest, ""));
}

}  // namespace cairn::variation
