#include "cairn/floorplan/twister.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "cairn/base/portable_math.hpp"

namespace cairn {
namespace {

/// The twister's `init_by_array`, in the shape of a seed sequence.
struct ArraySeed {
  using result_type = std::uint32_t;
  std::uint64_t key;

  template <class Iterator>
  void generate(Iterator first, Iterator /*last*/) const {
    std::array<std::uint32_t, std::mt19937::state_size> state{19'650'218};
    const auto folded = [&](std::uint32_t index) { return state.at(index) ^ (state.at(index) >> 30U); };
    for (std::uint32_t index = 1; index < state.size(); ++index) {
      state.at(index) = 1'812'433'253 * folded(index - 1) + index;
    }
    std::uint32_t index = 1;
    const auto mix = [&](std::uint32_t factor, std::uint32_t addend) {
      state.at(index) = (state.at(index) ^ (folded(index - 1) * factor)) + addend;
      if (++index < state.size()) return;
      state.front() = state.back();
      index = 1;
    };
    const std::uint32_t key_words = (key >> 32U) == 0 ? 1 : 2;
    for (std::uint32_t round = 0; round < state.size(); ++round) {
      const std::uint32_t part = round % key_words;
      mix(1'664'525, static_cast<std::uint32_t>(key >> (32 * part)) + part);
    }
    for (std::uint32_t round = 1; round < state.size(); ++round) mix(1'566'083'941, 0 - index);
    state.front() = 0x8000'0000;
    std::ranges::copy(state, first);
  }
};

std::mt19937 seeded_as_python(std::int64_t seed) {
  const auto bits = static_cast<std::uint64_t>(seed);
  ArraySeed sequence{seed < 0 ? 0 - bits : bits};
  return std::mt19937(sequence);
}

}  // namespace

double Twister::uniform() {
  const double high = word() >> 5U;
  const double low = word() >> 6U;
  return (high * 0x1p26 + low) * 0x1p-53;
}

PythonRandom::PythonRandom(std::int64_t seed) : Twister(seeded_as_python(seed)) {}

std::uint64_t PythonRandom::below(std::uint64_t bound) {
  const int width = std::bit_width(bound);
  while (true) {
    std::uint64_t drawn = 0;
    for (int filled = 0; filled < width; filled += 32) {
      drawn |= std::uint64_t{word() >> std::max(32 - (width - filled), 0)} << filled;
    }
    if (drawn < bound) return drawn;
  }
}

std::uint32_t NumpyRandom::below(std::uint32_t bound) {
  if (bound == 1) return 0;
  while (true) {
    const std::uint32_t drawn = word() & (std::bit_ceil(bound) - 1);
    if (drawn < bound) return drawn;
  }
}

double NumpyRandom::normal(double mean, double deviation) {
  if (spare_normal_) return mean + deviation * std::exchange(spare_normal_, std::nullopt).value();
  while (true) {
    const double a = 2 * uniform() - 1;
    const double b = 2 * uniform() - 1;
    const double square = a * a + b * b;
    if (square >= 1 || square == 0) continue;
    const double factor = std::sqrt(-2 * portable::rounded_log(square) / square);
    spare_normal_ = factor * a;
    return mean + deviation * (factor * b);
  }
}

}  // namespace cairn
