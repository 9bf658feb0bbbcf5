#include "cairn/maze/chacha.hpp"

#include <bit>

namespace cairn::maze {
namespace {

void quarter_round(std::uint32_t& a, std::uint32_t& b, std::uint32_t& c, std::uint32_t& d) {
  d = std::rotl(d ^ (a += b), 16);
  b = std::rotl(b ^ (c += d), 12);
  d = std::rotl(d ^ (a += b), 8);
  b = std::rotl(b ^ (c += d), 7);
}

}  // namespace

ChaCha8::ChaCha8(std::uint64_t seed) {
  // Rust stretches the seed into a key with PCG32.
  for (std::size_t index = 4; index < 12; ++index) {
    seed = seed * 6364136223846793005U + 11634580027462260723U;
    input_[index] = std::rotr(static_cast<std::uint32_t>(((seed >> 18U) ^ seed) >> 27U), static_cast<int>(seed >> 59U));
  }
}

ChaCha8 ChaCha8::fork(std::uint32_t stream) const {
  ChaCha8 other = *this;
  other.input_[12] = other.input_[13] = 0;
  other.input_[14] = stream;
  other.unread_ = 0;
  return other;
}

std::uint64_t ChaCha8::words_drawn() const {
  return (std::uint64_t{input_[13]} << 32U | input_[12]) * output_.size() - unread_;
}

void ChaCha8::seek(std::uint64_t words) {
  const std::uint64_t blocks = words / output_.size();
  input_[12] = static_cast<std::uint32_t>(blocks);
  input_[13] = static_cast<std::uint32_t>(blocks >> 32U);
  unread_ = 0;
  while (words_drawn() < words) word();
}

std::uint32_t ChaCha8::word() {
  if (unread_ == 0) {
    Block& x = output_ = input_;
    for (int double_round = 0; double_round < 4; ++double_round) {
      for (std::size_t i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
      for (std::size_t i = 0; i < 4; ++i) {
        quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
      }
    }
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += input_[i];
    if (++input_[12] == 0) ++input_[13];
    unread_ = x.size();
  }
  return output_[output_.size() - unread_--];
}

}  // namespace cairn::maze
