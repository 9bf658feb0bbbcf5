#pragma once

#include <array>
#include <cstdint>

namespace cairn::maze {

/// The stream of Rust's `ChaCha8Rng::seed_from_u64`, so that a seed gives the same maze here and in Peng.
class ChaCha8 {
 public:
  explicit ChaCha8(std::uint64_t seed);

  /// An unrelated stream from the same seed. The constructor's is stream 0.
  [[nodiscard]] ChaCha8 fork(std::uint32_t stream) const;

  std::uint32_t word();

  [[nodiscard]] std::uint64_t words_drawn() const;
  /// Goes to where the stream is once that many words have been drawn.
  void seek(std::uint64_t words);

  /// As the `rand` crate draws an f32: from one word, even when the range is a single value.
  template <class Real>
  Real uniform(Real low, Real high) {
    return static_cast<Real>(word() >> 9U) * static_cast<Real>(0x1p-23) * (high - low) + low;
  }

 private:
  using Block = std::array<std::uint32_t, 16>;

  /// Four constants, eight words of key, then two each for the block counter and the stream.
  Block input_{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  Block output_{};
  std::size_t unread_ = 0;
};

}  // namespace cairn::maze
