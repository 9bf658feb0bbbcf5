#include "cairn/rover/vehicle/s_curve.hpp"

namespace cairn {
namespace {

constexpr double acceleration_m_s2 = 1;
constexpr double jerk_m_s3 = 1;

/// How long the acceleration takes to build up.
double jerk_time_s(double speed_m_s) {
  return std::min(acceleration_m_s2 / jerk_m_s3, std::sqrt(speed_m_s / jerk_m_s3));
}
double ramp_time_s(double speed_m_s) {
  return speed_m_s / (jerk_m_s3 * jerk_time_s(speed_m_s)) + jerk_time_s(speed_m_s);
}

/// The greatest value up to `most` for which `holds` does. It must hold for all that are smaller.
template <class Holds>
double greatest(double most, Holds holds) {
  if (holds(most)) return most;
  Interval range{0, most};
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (range.low + range.high) / 2;
    (holds(middle) ? range.low : range.high) = middle;
  }
  return range.low;
}

}  // namespace

SCurve::SCurve(Vec2 from_m, Vec2 to_m, double speed_m_s)
    : run_m_(to_m - from_m),
      length_m_(norm(run_m_)),
      speed_m_s_(greatest(speed_m_s, [&](double speed) { return speed * ramp_time_s(speed) <= length_m_; })) {
  if (speed_m_s_ == 0) return;
  ramp_s_ = ramp_time_s(speed_m_s_);
  duration_s_ = length_m_ / speed_m_s_ + ramp_s_;
}

double SCurve::distance_m(double time_s) const {
  // The acceleration is four ramps of constant jerk added together, and so is the distance.
  const auto since = [&](double start_s) {
    const double elapsed_s = std::max(0.0, time_s - start_s);
    return jerk_m_s3 * elapsed_s * elapsed_s * elapsed_s / 6;
  };
  if (time_s >= ramp_s_) return speed_m_s_ * (time_s - ramp_s_ / 2);
  const double jerk_s = jerk_time_s(speed_m_s_);
  return since(0) - since(jerk_s) - since(ramp_s_ - jerk_s);
}

Vec2 SCurve::offset_m(double time_s) const {
  if (time_s >= duration_s_) return run_m_;
  if (time_s <= 0) return {};
  return run_m_ *
         ((time_s < duration_s_ / 2 ? distance_m(time_s) : length_m_ - distance_m(duration_s_ - time_s)) / length_m_);
}

double SCurve::overlap_s(const SCurve& next, double radius_m) const {
  return greatest(std::min(ramp_s_, next.ramp_s_), [&](double overlap) {
    return norm(offset_m(duration_s_ - overlap / 2) - run_m_ + next.offset_m(overlap / 2)) <= radius_m;
  });
}

}  // namespace cairn
