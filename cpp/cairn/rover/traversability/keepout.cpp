#include "cairn/rover/traversability/keepout.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

constexpr double widest_radius_m = 1e6;

/// A side that is straight in degrees bends on the grid, but by under a millimetre over this much.
constexpr double straight_deg = 0.002;
constexpr double most_bends = 64;

double gap_m(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 along = to - from;
  const double share = from == to ? 0 : std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0);
  return norm(point - (from + along * share));
}

Box widened(const Box& box, double margin) {
  return {{box.x.low - margin, box.x.high + margin}, {box.y.low - margin, box.y.high + margin}};
}

Box box_around(Vec2 first, Vec2 second) {
  Box box;
  box.include(first);
  box.include(second);
  return box;
}

/// The points of a side after its first.
std::vector<Position> points_along(const Position& from, const Position& to) {
  const auto* start = std::get_if<LatLon>(&from);
  const auto* end = std::get_if<LatLon>(&to);
  std::vector<Position> points;
  if (start != nullptr && end != nullptr) {
    const Vec2 span_deg{end->lat_deg - start->lat_deg, std::remainder(end->lon_deg - start->lon_deg, 360)};
    const int pieces = static_cast<int>(std::min(most_bends, std::ceil(norm(span_deg) / straight_deg)));
    for (int piece = 1; piece < pieces; ++piece) {
      const Vec2 offset_deg = span_deg * (1.0 * piece / pieces);
      points.emplace_back(LatLon{start->lat_deg + offset_deg.x, start->lon_deg + offset_deg.y});
    }
  }
  points.push_back(to);
  return points;
}

bool is_a_shape(const Zone& zone) {
  if (zone.rings.empty() || !Interval{0, widest_radius_m}.contains(zone.radius_m)) return false;
  if (zone.is_circle()) return zone.rings.size() == 1 && zone.rings[0].size() == 1;
  return std::ranges::all_of(zone.rings, [&](const auto& ring) { return ring.size() >= (zone.is_fence ? 2U : 3U); });
}

}  // namespace

bool Keepout::Shape::is_near(const Side& side, const Side& line, double margin_m) const {
  const auto parts = [](const Side& knife, const Side& other) {
    const Vec2 along = knife.to_m - knife.from_m;
    return cross(along, other.from_m - knife.from_m) * cross(along, other.to_m - knife.from_m) < 0;
  };
  return (parts(side, line) && parts(line, side)) ||
         std::min({gap_m(line.from_m, side.from_m, side.to_m), gap_m(line.to_m, side.from_m, side.to_m),
                   gap_m(side.from_m, line.from_m, line.to_m), gap_m(side.to_m, line.from_m, line.to_m)}) <
             radius_m + margin_m;
}

std::vector<double> Keepout::Shape::crossings(double y_m) const {
  std::vector<double> xs_m;
  for (const auto& [from, to] : sides) {
    if ((from.y > y_m) != (to.y > y_m)) xs_m.push_back(from.x + (y_m - from.y) / (to.y - from.y) * (to.x - from.x));
  }
  std::ranges::sort(xs_m);
  return xs_m;
}

bool Keepout::Shape::contains(Vec2 point_m) const {
  if (!has_inside || !bounds_m.contains(point_m)) return false;
  return std::ranges::count_if(crossings(point_m.y), [&](double x_m) { return x_m < point_m.x; }) % 2 == 1;
}

Keepout::Keepout(std::vector<Zone> zones, const Frame& frame, GridSize size)
    : zones_(std::move(zones)), cell_m_(frame.cell_m()), size_(size) {
  std::size_t corners = 0;
  for (std::size_t index = 0; index < zones_.size(); ++index) {
    for (const auto& ring : zones_[index].rings) corners += ring.size();
    if (corners > max_zone_corners) {
      throw Error(ErrorCode::too_large, "The no-go zones have more than {} corners.", with_thousands(max_zone_corners));
    }
    shapes_.push_back(shape_of(index, frame));
    if (shapes_.back().bounds_m.within(box_around({}, size.box().size() * cell_m_)).empty()) {
      warnings_.push_back(fmt::format("No-go {}, at {}, is off the terrain and blocks nothing.", name_of(index),
                                      describe(zones_[index].rings[0][0])));
    }
  }
}

std::string Keepout::name_of(std::size_t zone) const {
  const std::string& name = zones_.at(zone).name;
  return fmt::format("zone {}{}", zone + 1, name.empty() ? "" : " (" + excerpt(name) + ")");
}

Keepout::Shape Keepout::shape_of(std::size_t index, const Frame& frame) const {
  const Zone& zone = zones_[index];
  if (!is_a_shape(zone)) {
    throw Error(ErrorCode::bad_setting, "No-go {} needs three corners, or a centre and a radius of up to {}.",
                name_of(index), describe_distance(widest_radius_m));
  }
  const auto place_m = [&](const Position& position) {
    const std::optional<Vec2> point = frame.grid_point_of(position);
    if (point && norm(*point * cell_m_) < 1e8) return *point * cell_m_;
    throw Error(ErrorCode::bad_setting, "No-go {} has a corner at {}, which {}.", name_of(index), describe(position),
                frame.is_local() ? "needs a terrain with a coordinate system (--crs)" : "is nowhere near the terrain");
  };
  Shape shape{.radius_m = zone.radius_m, .has_inside = !zone.is_circle() && !zone.is_fence};
  for (const std::vector<Position>& ring : zone.rings) {
    Vec2 from_m = place_m(ring.front());
    for (std::size_t corner = 0; corner + (zone.is_fence ? 1 : 0) < ring.size(); ++corner) {
      for (const Position& next : points_along(ring[corner], ring[(corner + 1) % ring.size()])) {
        shape.sides.push_back({from_m, place_m(next)});
        shape.bounds_m.include(box_around(from_m, shape.sides.back().to_m));
        from_m = shape.sides.back().to_m;
      }
    }
  }
  shape.bounds_m = widened(shape.bounds_m, shape.radius_m);
  return shape;
}

std::optional<std::size_t> Keepout::zone_near(Vec2 from, Vec2 to, double margin_m) const {
  const Side line{from * cell_m_, to * cell_m_};
  const Box reach_m = widened(box_around(line.from_m, line.to_m), margin_m);
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    const Shape& shape = shapes_[index];
    if (shape.bounds_m.within(reach_m).empty()) continue;
    const Box side_reach_m = widened(reach_m, shape.radius_m);
    const auto is_near = [&](const Side& side) {
      return !box_around(side.from_m, side.to_m).within(side_reach_m).empty() && shape.is_near(side, line, margin_m);
    };
    if (std::ranges::any_of(shape.sides, is_near) || shape.contains(line.from_m)) return index;
  }
  return std::nullopt;
}

/// Those whose centres are in the box.
void Keepout::for_each_cell_in(const Box& box_m, const std::function<void(Cell)>& visit) const {
  const Box box = box_around(box_m.low() / cell_m_, box_m.high() / cell_m_).within(size_.box());
  if (box.empty()) return;
  const Cell first = cell_at(box.low() + Vec2{0.5, 0.5});
  const Cell last = cell_at(box.high() - Vec2{0.5, 0.5});
  for (int row = first.row; row <= last.row; ++row) {
    for (int col = first.col; col <= last.col; ++col) visit({col, row});
  }
}

void Keepout::fill(const Shape& shape, const std::function<void(Cell)>& inside) const {
  for (int row = 0; row < size_.rows; ++row) {
    const double y_m = (row + 0.5) * cell_m_.y;
    if (!shape.bounds_m.y.contains(y_m)) continue;
    const std::vector<double> xs_m = shape.crossings(y_m);
    for (std::size_t entry = 0; entry + 1 < xs_m.size(); entry += 2) {
      for_each_cell_in({{xs_m[entry], xs_m[entry + 1]}, {y_m - cell_m_.y / 4, y_m + cell_m_.y / 4}}, inside);
    }
  }
}

Job<> Keepout::survey(double reach_m, std::function<void(Cell)> inside,
                      std::function<void(Cell, const SideTest&)> beside) const {
  double done = 0;
  for (const Shape& shape : shapes_) {
    if (shape.has_inside) fill(shape, inside);
    for (const Side& side : shape.sides) {
      const SideTest test = [&](Vec2 from, Vec2 to, double margin_m) {
        return shape.is_near(side, {from * cell_m_, to * cell_m_}, margin_m);
      };
      for_each_cell_in(widened(box_around(side.from_m, side.to_m), shape.radius_m + reach_m), [&](Cell cell) {
        const double centre_gap_m = gap_m(centre_of(cell) * cell_m_, side.from_m, side.to_m);
        if (centre_gap_m < shape.radius_m) {
          inside(cell);
        } else if (centre_gap_m <= shape.radius_m + reach_m) {
          beside(cell, test);
        }
      });
      co_yield Progress{"Marking no-go zones", done / static_cast<double>(shapes_.size())};
    }
    ++done;
  }
}

}  // namespace cairn
