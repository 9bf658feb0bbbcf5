#include "cairn/rover/vehicle/compass.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/portable_math.hpp"

namespace cairn {
namespace {

Vec2 north_at(const Frame& frame, Vec2 grid_point) {
  const Position here = frame.position_of(grid_point);
  const auto* place = std::get_if<LatLon>(&here);
  const std::optional<Vec2> ahead = place != nullptr ? frame.grid_point_of(moved(*place, {0, 1000})) : std::nullopt;
  return ahead ? heading_along((*ahead - grid_point) * frame.cell_m()) : Vec2{0, 1};
}

}  // namespace

std::optional<Approach> approach_at(const Frame& frame, Vec2 grid_point, std::optional<double> bearing_deg) {
  if (!bearing_deg) return std::nullopt;
  if (!Interval{-360, 360}.contains(*bearing_deg)) {
    throw Error(ErrorCode::bad_setting, "heading_deg is {}; it must be from -360 to 360, clockwise from north.",
                *bearing_deg);
  }
  return Approach{rotated(north_at(frame, grid_point), portable::direction(-to_radians(*bearing_deg)))};
}

double bearing_deg(const Frame& frame, const Pose& pose) {
  return std::fmod(360 + to_degrees(angle_rad(pose.heading, north_at(frame, pose.point))), 360);
}

}  // namespace cairn
