#include "cairn/maze/safe/power_cell.hpp"

namespace cairn::maze {
namespace {

/// Of the product of two lengths.
constexpr double relative_rounding = 1e-13;
/// Powers count as equal within this many times their rounding, so that a face too thin to be cut still leads on.
constexpr double tie_factor = 1000;

}  // namespace

bool Ball::blocks(const Vector& from_m, const Vector& to_m) const {
  const Vector way_m = to_m - from_m;
  const double approach_m2 = (centre_m - from_m).dot(way_m);
  const double closest = approach_m2 > 0 ? std::min(approach_m2 / way_m.squaredNorm(), 1.0) : 0;
  return power_m2(from_m + way_m * closest) < 0;
}

PowerCell::PowerCell(std::span<const Ball> balls, std::size_t own, const Bounds& box)
    : balls_(balls), own_(own), diagonal_m_(distance_between(box.lower_m, box.upper_m) + balls[own].radius_m) {
  std::vector<Corner> corners;
  for (unsigned bits = 0; bits < 8; ++bits) {
    Xyz position_m{};
    std::array<int, 3> faces{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const bool is_upper = (bits >> axis & 1U) != 0;
      position_m[axis] = is_upper ? box.upper_m[axis] : box.lower_m[axis];
      faces[axis] = -static_cast<int>(2 * axis) - (is_upper ? 1 : 2);
    }
    corners.push_back(corner_at(to_vector(position_m), faces));
  }
  set_corners(std::move(corners));

  const double widest_tie_m2 = tie_factor * relative_rounding * 2 * diagonal_m_ * diagonal_m_;
  for (std::size_t other = 0; other < balls.size() && !corners_.empty(); ++other) {
    const Bisector bisector = bisector_with(other);
    const double most_excess_m2 = bisector.excess_m2(middle_m_) + bisector.gradient_m.cwiseAbs().dot(half_size_m_);
    if (other != own && most_excess_m2 > -widest_tie_m2) cut_by(other, bisector);
    ++effort_;
  }
}

bool PowerCell::has_edge(std::size_t from, std::size_t to) const {
  return edge_between(corners_[from], corners_[to]).has_value();
}

std::vector<std::size_t> PowerCell::neighbours_at(std::size_t corner) const {
  const Corner& here = corners_[corner];
  std::vector<std::size_t> neighbours;
  for (const std::size_t other : near_) {
    if (bisector_with(other).excess_m2(here.position_m) > -tie_factor * here.rounding_m2) neighbours.push_back(other);
  }
  return neighbours;
}

// The half-space that begins at the point and faces away from the ball is clear, and holds the corner furthest that
// way.
std::size_t PowerCell::corner_seen_from(const Vector& point_m) const {
  const Vector away_m = point_m - balls_[own_].centre_m;
  const auto furthest = std::ranges::max_element(
      corners_, {}, [&](const Corner& corner) { return away_m.dot(corner.position_m - point_m); });
  return static_cast<std::size_t>(furthest - corners_.begin());
}

std::optional<std::array<int, 2>> PowerCell::edge_between(const Corner& from, const Corner& to) {
  std::array<int, 3> shared{};
  std::size_t count = 0;
  for (const int face : from.faces) {
    if (face == to.faces[0] || face == to.faces[1] || face == to.faces[2]) shared[count++] = face;
  }
  if (count < 2) return std::nullopt;
  return std::array{shared[0], shared[1]};
}

PowerCell::Bisector PowerCell::bisector_with(std::size_t other) const {
  const Ball& ball = balls_[own_];
  return {ball.centre_m, 2 * (balls_[other].centre_m - ball.centre_m),
          balls_[other].power_m2(ball.centre_m) + ball.radius_m * ball.radius_m};
}

PowerCell::Corner PowerCell::corner_at(const Vector& position_m, std::array<int, 3> faces) const {
  const Ball& ball = balls_[own_];
  return {position_m, faces, relative_rounding * diagonal_m_ * ((position_m - ball.centre_m).norm() + ball.radius_m)};
}

void PowerCell::cut_by(std::size_t other, const Bisector& bisector) {
  effort_ += corners_.size();
  const auto is_beyond = [&](const Corner& corner, double roundings = 1) {
    return bisector.excess_m2(corner.position_m) > roundings * corner.rounding_m2;
  };
  if (std::ranges::none_of(corners_, [&](const Corner& corner) { return is_beyond(corner, -tie_factor); })) return;
  near_.push_back(other);
  if (std::ranges::none_of(corners_, is_beyond)) return;

  std::vector<Corner> corners;
  corners.reserve(corners_.size() + 4);
  for (const Corner& corner : corners_) {
    if (!is_beyond(corner)) corners.push_back(corner);
  }
  const std::size_t kept = corners.size();
  for (const Corner& lost : corners_) {
    if (!is_beyond(lost)) continue;
    for (std::size_t index = 0; index < kept; ++index) {
      const std::optional edge = edge_between(corners[index], lost);
      if (!edge) continue;
      const Vector from_m = corners[index].position_m;
      const double short_m2 = std::max(-bisector.excess_m2(from_m), 0.0);
      const double share = short_m2 / (short_m2 + bisector.excess_m2(lost.position_m));
      corners.push_back(
          corner_at(from_m + (lost.position_m - from_m) * share, {(*edge)[0], (*edge)[1], static_cast<int>(other)}));
    }
  }
  set_corners(std::move(corners));
}

void PowerCell::set_corners(std::vector<Corner> corners) {
  corners_ = std::move(corners);
  if (corners_.empty()) return;
  Vector lower_m = corner_m(0);
  Vector upper_m = corner_m(0);
  for (const Corner& corner : corners_) {
    lower_m = lower_m.cwiseMin(corner.position_m);
    upper_m = upper_m.cwiseMax(corner.position_m);
  }
  middle_m_ = (lower_m + upper_m) / 2;
  half_size_m_ = (upper_m - lower_m) / 2;
}

}  // namespace cairn::maze
