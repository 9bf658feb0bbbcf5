#pragma once

#include <numbers>
#include <utility>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/random.hpp"

namespace cairn {

/// How far a receiver's fix is from the truth. It wanders smoothly between normal draws, which are spread so that one
/// in twenty would pass `limit_m`. Those are cut back to it.
class PositionError {
 public:
  PositionError(double limit_m, Random random)
      : limit_m_(limit_m), random_(random), from_m_(draw_m()), to_m_(draw_m()) {}

  /// Time must not go back.
  Vec2 at(double time_s) {
    while (time_s >= from_s_ + seconds_between_draws) {
      from_s_ += seconds_between_draws;
      from_m_ = std::exchange(to_m_, draw_m());
    }
    const double share = (time_s - from_s_) / seconds_between_draws;
    return lerp(from_m_, to_m_, share * share * (3 - 2 * share));
  }

 private:
  static constexpr double seconds_between_draws = 60;

  Vec2 draw_m() {
    const double share = std::sqrt(portable::log(1 - random_.uniform()) / portable::log(0.05));
    return portable::direction(random_.uniform(0, 2 * std::numbers::pi)) * (limit_m_ * std::min(share, 1.0));
  }

  double limit_m_;
  Random random_;
  Vec2 from_m_;
  Vec2 to_m_;
  double from_s_ = 0;
};

}  // namespace cairn
