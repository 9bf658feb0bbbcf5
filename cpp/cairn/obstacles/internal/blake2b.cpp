#include "cairn/obstacles/internal/blake2b.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace cairn::obstacles {
namespace {

static_assert(std::endian::native == std::endian::little);

using State = std::array<std::uint64_t, 8>;
using Block = std::array<std::uint64_t, 16>;

constexpr State initial{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                        0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/// The order in which each round takes the block's words, a hexadecimal digit each.
constexpr auto word_orders = std::to_array<std::uint64_t>(
    {0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
     0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0});

void compress(State& state, const Block& block, std::uint64_t bytes_so_far, bool is_last) {
  Block work{};
  std::ranges::copy(initial, std::ranges::copy(state, work.begin()).out);
  work[12] ^= bytes_so_far;
  if (is_last) work[14] = ~work[14];
  for (std::size_t round = 0; round < 12; ++round) {
    std::uint64_t order = word_orders[round % word_orders.size()];
    // The four columns of the 4 by 4 words, and then the four diagonals.
    for (std::size_t line = 0; line < 8; ++line) {
      const auto word = [&](std::size_t row) -> std::uint64_t& { return work[4 * row + (line + line / 4 * row) % 4]; };
      for (const auto [first_turn, second_turn] : {std::array{32, 24}, std::array{16, 63}}) {
        order = std::rotl(order, 4);
        word(0) += word(1) + block[order & 15U];
        word(3) = std::rotr(word(3) ^ word(0), first_turn);
        word(2) += word(3);
        word(1) = std::rotr(word(1) ^ word(2), second_turn);
      }
    }
  }
  for (std::size_t index = 0; index < state.size(); ++index) state[index] ^= work[index] ^ work[index + 8];
}

}  // namespace

std::uint64_t blake2b_64(std::string_view bytes) {
  State state = initial;
  state[0] ^= 0x01010000U | sizeof(std::uint64_t);
  for (std::size_t done = 0; done == 0 || done < bytes.size(); done += sizeof(Block)) {
    const std::string_view piece = bytes.substr(done, sizeof(Block));
    Block block{};
    std::ranges::copy(piece, reinterpret_cast<char*>(block.data()));
    compress(state, block, done + piece.size(), done + piece.size() == bytes.size());
  }
  std::uint64_t digest = 0;
  for (unsigned shift = 0; shift < 64; shift += 8) digest = digest << 8U | (state[0] >> shift & 0xFFU);
  return digest;
}

}  // namespace cairn::obstacles
