#include "cairn/geo/position.hpp"

#include <fmt/format.h>
#include <geodesic.h>

#include "cairn/base/units.hpp"
#include "cairn/geo/proj_handle.hpp"

namespace cairn {
namespace {

const geod_geodesic* wgs84() {
  static const geod_geodesic ellipsoid = [] {
    geod_geodesic made{};
    geod_init(&made, 6'378'137, 1 / 298.257223563);
    return made;
  }();
  return &ellipsoid;
}

LatLon unproject(PJ* projection, Vec2 point) {
  const PJ_LP radians = proj_trans(projection, PJ_INV, proj_coord(point.x, point.y, 0, 0)).lp;
  return {to_degrees(radians.phi), to_degrees(radians.lam)};
}

PJ* web_mercator() {
  // `over` keeps longitudes past 180 degrees from wrapping, for maps that cross the antimeridian.
  static PJ* const projection = proj_create(proj_context(), "+proj=webmerc +ellps=WGS84 +over");
  return projection;
}

}  // namespace

std::string describe(const Position& position) {
  if (const auto* place = std::get_if<LatLon>(&position)) {
    return fmt::format("{:.6f}, {:.6f}", place->lat_deg, place->lon_deg);
  }
  const Vec2 point = std::get<Vec2>(position);
  return fmt::format("x {:.10g}, y {:.10g}", point.x, point.y);
}

double distance_m(LatLon from, LatLon to) {
  double metres = 0;
  geod_inverse(wgs84(), from.lat_deg, from.lon_deg, to.lat_deg, to.lon_deg, &metres, nullptr, nullptr);
  return metres;
}

LatLon moved(LatLon from, Vec2 east_north_m) {
  LatLon to;
  geod_direct(wgs84(), from.lat_deg, from.lon_deg, to_degrees(std::atan2(east_north_m.x, east_north_m.y)),
              norm(east_north_m), &to.lat_deg, &to.lon_deg, nullptr);
  return to;
}

Vec2 east_north_m(LatLon from, LatLon to) {
  double metres = 0;
  double bearing_deg = 0;
  geod_inverse(wgs84(), from.lat_deg, from.lon_deg, to.lat_deg, to.lon_deg, &metres, &bearing_deg, nullptr);
  return Vec2{std::sin(to_radians(bearing_deg)), std::cos(to_radians(bearing_deg))} * metres;
}

LatLon from_utm(int zone, bool is_south, Vec2 east_north_m) {
  const std::string definition = fmt::format("+proj=utm +ellps=WGS84 +zone={}{}", zone, is_south ? " +south" : "");
  return unproject(own(proj_create(proj_context(), definition.c_str())).get(), east_north_m);
}

Vec2 to_web_mercator(LatLon place) {
  const PJ_COORD radians = proj_coord(to_radians(place.lon_deg), to_radians(place.lat_deg), 0, 0);
  const PJ_XY point = proj_trans(web_mercator(), PJ_FWD, radians).xy;
  return {point.x, point.y};
}

LatLon from_web_mercator(Vec2 point) { return unproject(web_mercator(), point); }

}  // namespace cairn
