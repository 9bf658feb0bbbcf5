#include "cairn/maze/internal/leg.hpp"

#include "cairn/base/random.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::Leg;
using maze::Vector;

/// By ternary search, since the distance is convex in time.
double closest_approach(const Leg& move, double departure_s, const Leg& other) {
  Interval time_s = other.time_s.within({departure_s, departure_s + move.time_s.high});
  if (time_s.empty()) return INFINITY;
  const auto gap_m = [&](double at_s) { return (move.at(at_s - departure_s) - other.at(at_s)).norm(); };
  for (int round = 0; round < 60; ++round) {
    const double third_s = time_s.size() / 3;
    const bool is_falling = gap_m(time_s.low + third_s) > gap_m(time_s.high - third_s);
    time_s = is_falling ? Interval{time_s.low + third_s, time_s.high} : Interval{time_s.low, time_s.high - third_s};
  }
  return gap_m(time_s.low);
}

TEST_CASE("A departure is blocked exactly when it leads to a contact", "[maze]") {
  Random random(1);
  const auto any = [&] { return Vector(random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-0.3, 0.3)); };
  int contacts = 0;
  int mistakes = 0;
  for (int trial = 0; trial < trials(1000); ++trial) {
    const Leg move{{0, trial % 7 == 0 ? 0 : random.uniform(0, 3)}, any(), any()};
    // At rest, alongside, on the same line, or anyhow.
    const std::array<Vector, 4> velocities{Vector::Zero(), move.velocity_m_s, -0.5 * move.velocity_m_s, any()};
    const Leg other{{2, random.uniform(2, 6)}, any(), velocities.at(static_cast<std::size_t>(trial % 4))};
    const Interval blocked_s = maze::blocked_departures(move, other, 0.5);
    for (int sample = 0; sample < 40; ++sample) {
      const double departure_s = random.uniform(-2, 7);
      const bool touches = closest_approach(move, departure_s, other) < 0.5;
      contacts += touches ? 1 : 0;
      mistakes += touches == blocked_s.contains(departure_s) ? 0 : 1;
    }
  }
  CHECK(contacts > 1000);
  CHECK(mistakes == 0);
}

}  // namespace
}  // namespace cairn::test
