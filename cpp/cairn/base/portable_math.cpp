#include "cairn/base/portable_math.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace cairn::portable {
namespace {

// Each constant comes in two parts. The first is short enough that its multiples are exact.
constexpr double ln2_head = 0x1.62e42feep-1;  // NOLINT(modernize-use-std-numbers)
constexpr double ln2_tail = 0x1.a39ef35793c76p-33;
constexpr double quarter_turn_head = 0x1.921fb544p+0;
constexpr double quarter_turn_tail = 0x1.0b4611a626331p-34;

constexpr auto reciprocals = [] {
  std::array<double, 24> table{};
  for (std::size_t n = 1; n < table.size(); ++n) table.at(n) = 1 / static_cast<double>(n);
  return table;
}();

/// Lambert's continued fraction, which is tan(x) if `square` is -x², and tanh(x) if it is x².
double lambert_fraction(double x, double square) {
  double tail = 0;
  for (int odd = 81; odd > 1; odd -= 2) tail = square / (odd + tail);
  return x / (1 + tail);
}

}  // namespace

double exp(double x) {
  if (std::abs(x) > 800) return x > 0 ? HUGE_VAL : 0;
  const double doublings = std::round(x * std::numbers::log2e);
  const double rest = x - doublings * ln2_head - doublings * ln2_tail;
  double sum = 1;
  for (std::size_t n = 13; n >= 1; --n) sum = 1 + sum * (rest * reciprocals[n]);
  return std::ldexp(sum, static_cast<int>(doublings));
}

double log(double x) {
  if (x == 0) return -HUGE_VAL;
  int doublings = 0;
  double near_one = std::frexp(x, &doublings);
  if (near_one < std::numbers::sqrt2 / 2) {
    near_one *= 2;
    --doublings;
  }
  // ln x = 2 atanh((x - 1) / (x + 1)).
  const double ratio = (near_one - 1) / (near_one + 1);
  double sum = 0;
  for (std::size_t term = 11; term-- > 0;) sum = reciprocals[2 * term + 1] + sum * (ratio * ratio);
  return doublings * ln2_head + (2 * ratio * sum + doublings * ln2_tail);
}

double pow(double base, double exponent) {
  // Diamonds and ellipses pass exactly through cells, so these two must be exact.
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  return exp(exponent * log(base));
}

Vec2 direction(double angle_rad) {
  const double quarters = std::round(angle_rad / (std::numbers::pi / 2));
  const double rest = angle_rad - quarters * quarter_turn_head - quarters * quarter_turn_tail;
  Vec2 turned{1, 1};
  for (int n = 18; n >= 2; n -= 2) {
    turned = Vec2{1, 1} - turned * (rest * rest) / Vec2{n * (n - 1.0), n * (n + 1.0)};
  }
  turned.y *= rest;
  for (int quarter = (static_cast<int>(quarters) % 4 + 4) % 4; quarter > 0; --quarter) turned = {-turned.y, turned.x};
  return turned;
}

double tan(double angle_rad) { return lambert_fraction(angle_rad, -angle_rad * angle_rad); }

double tanh(double x) {
  // Beyond this it rounds to 1.
  x = std::clamp(x, -20.0, 20.0);
  return lambert_fraction(x, x * x);
}

}  // namespace cairn::portable
