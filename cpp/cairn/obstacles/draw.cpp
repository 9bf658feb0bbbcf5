#include "cairn/obstacles/draw.hpp"

#include <numbers>

#include <fmt/format.h>

#include "cairn/base/portable_math.hpp"
#include "cairn/obstacles/internal/blake2b.hpp"

namespace cairn::obstacles {
namespace {

/// By the polar method.
double draw_normal(Random& random) {
  for (;;) {
    const Vec2 point{random.uniform(-1, 1), random.uniform(-1, 1)};
    const double square = dot(point, point);
    if (square > 0 && square < 1) return point.x * std::sqrt(-2 * portable::log(square) / square);
  }
}

/// The logarithm of a gamma variate, which itself underflows for a small `shape`. By Marsaglia and Tsang's method.
double draw_log_gamma(double shape, Random& random) {
  const double boost = shape < 1 ? portable::log(1 - random.uniform()) / shape : 0;
  const double mode = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  for (;;) {
    const double normal = draw_normal(random);
    const double root = 1 + normal / std::sqrt(9 * mode);
    if (root <= 0) continue;
    const double cube = root * root * root;
    if (portable::log(random.uniform()) < normal * normal / 2 + mode * (1 - cube + portable::log(cube))) {
      return portable::log(mode * cube) + boost;
    }
  }
}

/// Where the exponent lies between its limits, from 0 to 1.
double draw_share(const Settings& settings, Random& random) {
  if (settings.distribution == Distribution::beta) {
    constexpr double least_shape = 0.01;
    const double log_a = draw_log_gamma(std::max(settings.beta_a, least_shape), random);
    const double log_b = draw_log_gamma(std::max(settings.beta_b, least_shape), random);
    return 1 / (1 + portable::exp(log_b - log_a));
  }
  if (settings.distribution == Distribution::exponential) {
    return -portable::log(1 - random.uniform() * (1 - portable::exp(-settings.lambda))) / settings.lambda;
  }
  return random.uniform();
}

double draw_semi_axis(const Settings& settings, int side, Random& random) {
  const auto cells = [&](double ratio) { return std::max(1, static_cast<int>(ratio * side)); };
  const int least = cells(settings.min_ratio);
  return std::max((least + random.below(cells(settings.max_ratio) - least + 1)) / 2.0, 1.0);
}

}  // namespace

Cell draw_cell(GridSize size, Random& random) { return {random.below(size.cols), random.below(size.rows)}; }

Endpoints draw_endpoints(GridSize size, Random& random) {
  const Cell start = draw_cell(size, random);
  const auto other = static_cast<std::size_t>(random.below(static_cast<int>(size.cell_count()) - 1));
  return {start, size.cell_of(other < size.index_of(start) ? other : other + 1)};
}

double draw_exponent(const Settings& settings, Random& random) {
  const double share = draw_share(settings, random);
  const double exponent = settings.distribution == Distribution::log_uniform
                              ? settings.n_min * portable::pow(settings.n_max / settings.n_min, share)
                              : settings.n_min + (settings.n_max - settings.n_min) * share;
  return std::clamp(exponent, settings.n_min, settings.n_max);
}

Superellipse draw_shape(const Settings& settings, GridSize size, Random& random) {
  Superellipse shape;
  shape.semi_axes = {draw_semi_axis(settings, size.cols, random), draw_semi_axis(settings, size.rows, random)};
  shape.centre = draw_cell(size, random);
  shape.angle_rad = random.uniform(0, 2 * std::numbers::pi);
  // Some distributions take more draws than others. With a stream of its own, a change of them moves no shape.
  Random exponents(random.bits());
  shape.exponent = draw_exponent(settings, exponents);
  return shape;
}

std::uint64_t sample_seed(std::uint64_t seed, int side, int index, std::string_view split) {
  return blake2b_64(fmt::format("{}:{}:{}:{}", seed, side, index, split)) << 1U >> 1U;
}

}  // namespace cairn::obstacles
