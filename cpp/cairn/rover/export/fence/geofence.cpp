#include "cairn/rover/export/fence/geofence.hpp"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/rover/export/fence/fit.hpp"
#include "cairn/rover/export/writers.hpp"

namespace cairn {
namespace {

using fence::Shape;

/// MAVLink keeps 7 decimals of a degree, which can move the route and the fence this much toward each other.
constexpr double rounding_m = 0.03;
/// The default FENCE_RADIUS.
constexpr double home_circle_m = 300;
/// Of the polygon that stands for a line.
constexpr Interval half_widths_m{0.02, 0.1};
/// The most by which ArduPilot's round Earth differs from the ellipsoid, as a share of a distance.
constexpr double sphere_error = 0.007;

/// Degrees scaled to metres as ArduPilot scales them, so that distances are those that it will find.
class FlatEarth {
 public:
  explicit FlatEarth(LatLon home)
      : home_(home), metres_per_deg_(Vec2{portable::direction(to_radians(home.lat_deg)).x, 1} * 111'318.845) {}

  [[nodiscard]] Vec2 point_m(LatLon place) const {
    return Vec2{std::remainder(place.lon_deg - home_.lon_deg, 360), place.lat_deg - home_.lat_deg} * metres_per_deg_;
  }
  [[nodiscard]] LatLon place_of(Vec2 point_m) const {
    const Vec2 offset_deg = point_m / metres_per_deg_;
    return {home_.lat_deg + offset_deg.y, std::remainder(home_.lon_deg + offset_deg.x, 360)};
  }

 private:
  LatLon home_;
  Vec2 metres_per_deg_;
};

/// Out along one side of a line, and back along the other.
std::vector<Vec2> outline_of(const std::vector<Vec2>& line_m, double half_width_m) {
  const auto normal = [&](std::size_t side) {
    const Vec2 along = line_m[side + 1] - line_m[side];
    return Vec2{-along.y, along.x} / norm(along);
  };
  std::vector<Vec2> outline(2 * line_m.size());
  for (std::size_t index = 0; index < line_m.size(); ++index) {
    const Vec2 before = normal(std::max<std::size_t>(index, 1) - 1);
    const Vec2 after = normal(std::min(index, line_m.size() - 2));
    // The limit keeps a hairpin from growing a long spike.
    const Vec2 mitre_m = (before + after) * (half_width_m / std::max(1 + dot(before, after), 0.5));
    outline[index] = line_m[index] + mitre_m;
    outline[outline.size() - 1 - index] = line_m[index] - mitre_m;
  }
  return outline;
}

/// Missions that users have saved hold a keep-in polygon as two lines: all its sides but one, and then that one.
bool closes(const Zone& line, const Zone& next) {
  const std::vector<Position>& ring = line.rings.front();
  return line.is_fence && next.is_fence && ring.size() >= 3 &&
         next.rings.front() == std::vector{ring.back(), ring.front()};
}

bool is_in_degrees(const Zone& zone) {
  return std::ranges::all_of(zone.rings, [](const std::vector<Position>& ring) {
    return std::ranges::all_of(ring, [](const Position& corner) { return std::holds_alternative<LatLon>(corner); });
  });
}

class Builder {
 public:
  explicit Builder(const Route& route) : route_(route), earth_(writers::place_of(route.points.at(0), "A fence")) {
    for (const RoutePoint& point : route.points)
      route_m_.push_back(earth_.point_m(writers::place_of(point, "A fence")));
  }

  Geofence build() && {
    const std::vector<Zone>& zones = route_.zones;
    for (std::size_t index = 0; index < zones.size(); ++index) {
      if (!is_in_degrees(zones[index])) {
        unplaced_.insert(index);
      } else if (index + 1 < zones.size() && closes(zones[index], zones[index + 1])) {
        add_wall(index++);
      } else {
        add_zone(index);
      }
    }
    std::set<std::size_t> left_out;
    for (const Shape& shape : fence::fit(shapes_, route_m_)) left_out.insert(shape.zone);
    std::set<std::size_t> coarsened;
    for (const Shape& shape : shapes_) {
      if (shape.is_coarsened) coarsened.insert(shape.zone);
      fence_.parts.push_back(part_of(shape));
    }
    warn("The route enters or touches {}. The fence leaves that out, since it would stop the rover there.", entered_);
    warn("The fence leaves out {}, since x and y cannot be placed without the terrain.", unplaced_);
    warn("The whole fence will not fit in ArduPilot, which holds 83 corners or 51 circles, so it leaves out {}.",
         left_out);
    warn("The exact fence will not fit in ArduPilot, which holds 83 corners, so it forbids more ground than {}.",
         coarsened);
    if (fence::stored_bytes(shapes_) > fence::small_capacity_bytes) {
      fence_.warnings.emplace_back("The fence will not fit an autopilot with 8 KB of storage, which holds 51 corners.");
    }
    find_conflicts();
    return std::move(fence_);
  }

 private:
  [[nodiscard]] std::vector<Vec2> ring_m(std::size_t zone, std::size_t ring) const {
    std::vector<Vec2> corners_m;
    for (const Position& corner : route_.zones[zone].rings[ring]) {
      corners_m.push_back(earth_.point_m(std::get<LatLon>(corner)));
    }
    return corners_m;
  }

  void add(Shape shape) {
    if (fence::clearance_m(route_m_, shape) > rounding_m) {
      shapes_.push_back(std::move(shape));
    } else {
      entered_.insert(shape.zone);
    }
  }

  /// A closed line keeps the rover on the side where it starts.
  void add_wall(std::size_t index) {
    const std::vector<Vec2> corners_m = ring_m(index, 0);
    add({index, fence::contains(corners_m, route_m_.front()), corners_m});
  }

  void add_circle(std::size_t index) {
    const Zone& zone = route_.zones[index];
    Shape circle{index, zone.is_keep_in, ring_m(index, 0), zone.radius_m};
    // The autopilot misjudges the radius of a large circle by enough to take the route's room.
    const double lacking_m = route_.rover.width_m / 2 - fence::clearance_m(route_m_, circle);
    circle.radius_m += std::clamp(lacking_m, 0.0, sphere_error * zone.radius_m) * (zone.is_keep_in ? 1 : -1);
    add(std::move(circle));
  }

  void add_line(std::size_t index) {
    std::vector<Vec2> line_m = ring_m(index, 0);
    line_m.erase(std::ranges::unique(line_m).begin(), line_m.end());
    if (line_m.size() == 1) {
      add({index, false, line_m, half_widths_m.high});
      return;
    }
    double gap_m = HUGE_VAL;
    for (std::size_t side = 1; side < line_m.size(); ++side) {
      gap_m = fence::gap_to_side_m(route_m_, line_m[side - 1], line_m[side], gap_m);
    }
    const double spare_m = gap_m - route_.rover.width_m / 2;
    add({index, false, outline_of(line_m, std::clamp(spare_m / 2, half_widths_m.low, half_widths_m.high))});
  }

  void add_polygon(std::size_t index) {
    const Zone& zone = route_.zones[index];
    for (std::size_t hole = 1; hole < zone.rings.size(); ++hole) {
      const std::vector<Vec2> hole_m = ring_m(index, hole);
      if (zone.is_keep_in) {
        add({index, false, hole_m});
      } else if (fence::contains(hole_m, route_m_.front())) {
        add({index, true, hole_m});
        return;
      }
    }
    add({index, zone.is_keep_in, ring_m(index, 0)});
  }

  void add_zone(std::size_t index) {
    if (route_.zones[index].is_circle()) {
      add_circle(index);
    } else if (route_.zones[index].is_fence) {
      add_line(index);
    } else {
      add_polygon(index);
    }
  }

  [[nodiscard]] Geofence::Part part_of(Shape shape) const {
    fence::wind(shape.corners_m, true);
    Geofence::Part part{.is_inclusion = shape.is_inclusion, .radius_m = round_to(shape.radius_m, 1e4)};
    for (const Vec2 corner_m : shape.corners_m) part.corners.push_back(earth_.place_of(corner_m));
    return part;
  }

  void warn(fmt::format_string<std::string> sentence, const std::set<std::size_t>& zones) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> names;
    for (const std::size_t zone : zones) {
      if (names.size() == most_named) break;
      const std::string& name = route_.zones[zone].name;
      names.push_back(fmt::format("zone {}{}", zone + 1, name.empty() ? "" : " (" + excerpt(name) + ")"));
    }
    if (zones.size() > most_named) names.push_back(fmt::format("and {} more", zones.size() - most_named));
    if (!zones.empty()) fence_.warnings.push_back(fmt::format(sentence, fmt::format("{}", fmt::join(names, ", "))));
  }

  void find_conflicts() {
    if (shapes_.empty()) return;
    double clearance_m = HUGE_VAL;
    for (const Shape& shape : shapes_) clearance_m = std::min(clearance_m, fence::clearance_m(route_m_, shape));
    // The rover leaves the line as it rounds a corner.
    const double room_m = clearance_m - corner_radius_m - rounding_m;
    fence_.margin_m = std::clamp(std::floor(10 * room_m) / 10, 0.0, Geofence::default_margin_m);
    if (fence_.margin_m < Geofence::default_margin_m) {
      fence_.conflicts.push_back(fmt::format(
          "The route passes {:.1f} m from its fence, and by default ArduPilot stops a rover {:g} m short of one. Set "
          "FENCE_MARGIN to {:g}, as the .param file does.",
          clearance_m, Geofence::default_margin_m, fence_.margin_m));
    }
    const double reach_m = norm(std::ranges::max(route_m_, {}, [](Vec2 point_m) { return norm(point_m); }));
    if (reach_m + corner_radius_m + Geofence::default_margin_m > home_circle_m) {
      fence_.conflicts.push_back(
          fmt::format("The route goes {} from home, and by default ArduPilot adds a circle of {:g} m to its fence. Set "
                      "FENCE_TYPE to 4, as the .param file does.",
                      describe_distance(reach_m), home_circle_m));
    }
  }

  const Route& route_;
  FlatEarth earth_;
  std::vector<Vec2> route_m_;
  std::vector<Shape> shapes_;
  std::set<std::size_t> entered_;
  std::set<std::size_t> unplaced_;
  Geofence fence_;
};

}  // namespace

Geofence geofence_of(const Route& route) { return Builder(route).build(); }

}  // namespace cairn
