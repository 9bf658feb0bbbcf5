#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "cairn/base/branchless.hpp"

namespace cairn {

/// A point or an offset in a plane. The variable's name gives the unit.
struct Vec2 {
  double x = 0;
  double y = 0;

  friend bool operator==(Vec2, Vec2) = default;
  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
  friend Vec2 operator/(Vec2 a, double divisor) { return {a.x / divisor, a.y / divisor}; }
  /// Axis by axis, for cells that are not square.
  friend Vec2 operator*(Vec2 a, Vec2 b) { return {a.x * b.x, a.y * b.y}; }
  friend Vec2 operator/(Vec2 a, Vec2 b) { return {a.x / b.x, a.y / b.y}; }
};

inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
/// Not `std::hypot`: a square root rounds alike on every platform.
inline double norm(Vec2 a) { return std::sqrt(dot(a, a)); }
inline Vec2 lerp(Vec2 from, Vec2 to, double share) { return from * (1 - share) + to * share; }

/// A closed range of numbers, which starts empty.
struct Interval {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  friend bool operator==(Interval, Interval) = default;
  [[nodiscard]] bool empty() const { return !(low <= high); }
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  [[nodiscard]] double size() const { return empty() ? 0 : high - low; }
  [[nodiscard]] Interval within(Interval other) const { return {std::max(low, other.low), std::min(high, other.high)}; }

  void include(double value) { include(Interval{value, value}); }
  void include(Interval other) {
    low = lesser(low, other.low);
    high = greater(high, other.high);
  }
};

/// An upright rectangle, which starts empty.
struct Box {
  Interval x;
  Interval y;

  static Box everywhere() {
    constexpr double far = std::numeric_limits<double>::max();
    return {{-far, far}, {-far, far}};
  }

  friend bool operator==(Box, Box) = default;
  [[nodiscard]] bool empty() const { return x.empty() || y.empty(); }
  [[nodiscard]] bool contains(Vec2 point) const { return x.contains(point.x) && y.contains(point.y); }
  [[nodiscard]] Vec2 low() const { return {x.low, y.low}; }
  [[nodiscard]] Vec2 high() const { return {x.high, y.high}; }
  [[nodiscard]] Vec2 size() const { return {x.size(), y.size()}; }
  [[nodiscard]] Vec2 centre() const { return lerp(low(), high(), 0.5); }
  [[nodiscard]] Box within(const Box& other) const { return {x.within(other.x), y.within(other.y)}; }
  [[nodiscard]] Box moved_by(Vec2 offset) const {
    return {{x.low + offset.x, x.high + offset.x}, {y.low + offset.y, y.high + offset.y}};
  }
  [[nodiscard]] Vec2 nearest_to(Vec2 point) const {
    return {std::clamp(point.x, x.low, x.high), std::clamp(point.y, y.low, y.high)};
  }

  void include(Vec2 point) {
    x.include(point.x);
    y.include(point.y);
  }
  void include(const Box& other) {
    x.include(other.x);
    y.include(other.y);
  }
};

}  // namespace cairn
