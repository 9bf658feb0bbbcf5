#pragma once

#include <cstdint>
#include <optional>
#include <random>

// The two Mersenne Twister streams that RoboVAST and FloorPlan-DSL draw from, bit for bit.
namespace cairn {

class Twister {
 public:
  /// In [0, 1).
  double uniform();
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

 protected:
  explicit Twister(const std::mt19937& engine) : engine_(engine) {}
  std::uint32_t word() { return static_cast<std::uint32_t>(engine_()); }

 private:
  std::mt19937 engine_;
};

/// Python's `random.Random(seed)`.
class PythonRandom : public Twister {
 public:
  explicit PythonRandom(std::int64_t seed);

  /// `randrange(bound)`, for a bound of one or more.
  std::uint64_t below(std::uint64_t bound);
};

/// NumPy's `RandomState(seed)`.
class NumpyRandom : public Twister {
 public:
  static constexpr std::int64_t largest_seed = 0xffff'ffff;

  explicit NumpyRandom(std::int64_t seed) : Twister(std::mt19937(static_cast<std::uint32_t>(seed))) {}

  /// `randint(bound)`, for a bound of one or more.
  std::uint32_t below(std::uint32_t bound);
  double normal(double mean, double deviation);

 private:
  std::optional<double> spare_normal_;
};

}  // namespace cairn
