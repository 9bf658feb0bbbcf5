#pragma once

#include <cstdint>

namespace cairn {

/// SplitMix64, with distributions of our own: those of the standard library differ between platforms.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// An unrelated stream for each key, so that a value need not depend on what was drawn before it.
  [[nodiscard]] Random fork(std::uint64_t key) const { return Random(Random(state_ ^ Random(key).bits()).bits()); }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  int below(int bound) { return static_cast<int>(uniform() * bound); }

 private:
  std::uint64_t state_;
};

}  // namespace cairn
