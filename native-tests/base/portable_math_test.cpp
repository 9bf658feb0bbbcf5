// Each function is held to the C library's.
#include "cairn/base/portable_math.hpp"

#include "cairn/base/random.hpp"
#include "cairn/base/units.hpp"
#include "support/checks.hpp"

namespace cairn::test {

TEST_CASE("The portable exponential, logarithm, sine and cosine agree with the C library's") {
  Random random(1);
  for (int trial = 0; trial < trials(2000); ++trial) {
    const double x = random.uniform(-14, 14);
    REQUIRE_THAT(portable::exp(20 * x), WithinRel(std::exp(20 * x), 1e-15));
    REQUIRE_THAT(portable::log(std::exp(x)), WithinRel(std::log(std::exp(x)), 1e-15));
    REQUIRE(norm(portable::direction(x) - Vec2{std::cos(x), std::sin(x)}) < 5e-16);
  }
  CHECK(portable::pow(0, 3.5) == 0);
  CHECK(portable::pow(1, 3.5) == 1);
}

TEST_CASE("The rounded logarithm, sine and cosine are within one bit of the C library's") {
  using Catch::Matchers::WithinULP;
  Random random(1);
  for (int trial = 0; trial < trials(2000); ++trial) {
    const double x = random.uniform(1e-9, 1);
    const double angle_rad = random.uniform(-20, 20);
    REQUIRE_THAT(portable::rounded_log(x), WithinULP(std::log(x), 1));
    REQUIRE_THAT(portable::rounded_direction(angle_rad).x, WithinULP(std::cos(angle_rad), 1));
    REQUIRE_THAT(portable::rounded_direction(angle_rad).y, WithinULP(std::sin(angle_rad), 1));
  }
}

TEST_CASE("The portable tangents agree with the C library's") {
  for (int step = 1; step <= 1000; ++step) {
    REQUIRE_THAT(portable::tan(step * 0.001562), WithinRel(std::tan(step * 0.001562), 1e-13));
    REQUIRE_THAT(portable::tanh(step * 0.03), WithinRel(std::tanh(step * 0.03), 1e-14));
  }
}

TEST_CASE("The portable slope agrees with the C library's atan") {
  Random random(1);
  double worst = 0;
  for (int trial = 0; trial < 100'000; ++trial) {
    const double gradient = std::tan(random.uniform(0, 1.57));
    worst = std::max(worst, std::abs(slope_rad(gradient) - std::atan(gradient)));
  }
  CHECK(worst < 1e-15);
  CHECK(slope_rad(0) == 0);
  CHECK_THAT(slope_deg(-1), WithinAbs(-45, 1e-13));
}

}  // namespace cairn::test
