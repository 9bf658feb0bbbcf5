#include <array>
#include <numbers>

#include "cairn/base/portable_math.hpp"

namespace cairn::portable {
namespace {

/// A number held as the sum of two doubles, after Dekker.
struct Wide {
  double high = 0;
  double low = 0;
};

constexpr Wide log_of_two{std::numbers::ln2, 2.3190468138462996e-17};
constexpr Wide quarter_turn{std::numbers::pi / 2, 6.123233995736766e-17};

Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double part_of_b = sum - a;
  return {sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

Wide exact_product(double a, double b) {
  const auto halves = [](double value) {
    const double spread = value * (0x1p27 + 1);
    const double high = spread - (spread - value);
    return Wide{high, value - high};
  };
  const Wide x = halves(a);
  const Wide y = halves(b);
  return {a * b, x.high * y.high - a * b + x.high * y.low + x.low * y.high + x.low * y.low};
}

Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + a.low + b.low);
}

Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + a.high * b.low + a.low * b.high);
}

Wide operator/(Wide a, Wide b) {
  const double first = a.high / b.high;
  return exact_sum(first, (a + b * Wide{-first}).high / b.high);
}

}  // namespace

double rounded_log(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // log m = 2 atanh((m - 1) / (m + 1))
  const Wide ratio = Wide{mantissa - 1} / exact_sum(mantissa, 1);
  const Wide square = ratio * ratio;
  Wide series;
  for (int odd = 35; odd >= 1; odd -= 2) series = series * square + Wide{2} / Wide{static_cast<double>(odd)};
  return (log_of_two * Wide{static_cast<double>(exponent)} + ratio * series).high;
}

double rounded_exp(double x) {
  const double doublings = std::round(x / log_of_two.high);
  const Wide rest = Wide{x} + log_of_two * Wide{-doublings};
  Wide series{1};
  for (int term = 22; term >= 1; --term) series = Wide{1} + series * rest / Wide{static_cast<double>(term)};
  return std::ldexp(series.high, static_cast<int>(doublings));
}

Vec2 rounded_direction(double angle_rad) {
  // The remainder keeps the count of quarters small, and leaves every sensible angle as it is.
  const double angle = std::fmod(angle_rad, 2048 * std::numbers::pi);
  const double quarters = std::round(angle / quarter_turn.high);
  const Wide rest = Wide{angle} + quarter_turn * Wide{-quarters};
  const Wide square = rest * rest;
  Wide cosine{1};
  Wide sine_over_angle{1};
  for (int even = 22; even >= 2; even -= 2) {
    cosine = Wide{1} + cosine * square / Wide{-1.0 * even * (even - 1)};
    sine_over_angle = Wide{1} + sine_over_angle * square / Wide{-1.0 * even * (even + 1)};
  }
  const double c = cosine.high;
  const double s = (sine_over_angle * rest).high;
  const std::array<Vec2, 4> by_quarter{{{c, s}, {-s, c}, {-c, -s}, {s, -c}}};
  return by_quarter.at(static_cast<unsigned>(static_cast<int>(quarters)) % 4);
}

}  // namespace cairn::portable
