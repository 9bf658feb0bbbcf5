#include "cairn/rover/traversability/keepout.hpp"

#include <algorithm>
#include <numbers>

#include "cairn/base/error.hpp"
#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

constexpr double widest_radius_m = 1e6;

/// A side that is straight in degrees bends on the grid, but by under a millimetre over this much.
constexpr double straight_deg = 0.002;
constexpr double most_bends = 64;

/// Enough that the polygon strays under a centimetre inside a circle of a kilometre.
constexpr int keep_in_circle_sides = 720;

std::vector<Segment> polygon_inside(Vec2 centre_m, double radius_m) {
  const auto corner_m = [&](int corner) {
    return centre_m +
           portable::direction(2 * std::numbers::pi * (corner % keep_in_circle_sides) / keep_in_circle_sides) *
               radius_m;
  };
  std::vector<Segment> sides;
  sides.reserve(keep_in_circle_sides);
  for (int corner = 0; corner < keep_in_circle_sides; ++corner)
    sides.push_back({corner_m(corner), corner_m(corner + 1)});
  return sides;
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
  if (zone.is_keep_in && zone.is_fence) return false;
  if (zone.is_circle()) return zone.rings.size() == 1 && zone.rings[0].size() == 1;
  return std::ranges::all_of(zone.rings, [&](const auto& ring) { return ring.size() >= (zone.is_fence ? 2U : 3U); });
}

}  // namespace

std::vector<double> Keepout::Shape::crossings(double y_m) const {
  std::vector<double> xs_m;
  for (const auto& [from, to] : sides) {
    if ((from.y > y_m) != (to.y > y_m)) xs_m.push_back(from.x + (y_m - from.y) / (to.y - from.y) * (to.x - from.x));
  }
  std::ranges::sort(xs_m);
  return xs_m;
}

bool Keepout::Shape::forbids(Vec2 point_m) const {
  if (!has_inside || !bounds_m.contains(point_m)) return false;
  const auto crossed = std::ranges::count_if(crossings(point_m.y), [&](double x_m) { return x_m < point_m.x; });
  return (crossed % 2 == 1) != is_keep_in;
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
    if (shapes_.back().bounds_m.within(Segment{{}, size.box().size() * cell_m_}.bounds()).empty()) {
      warnings_.push_back(fmt::format("No-go {}, at {}, is off the terrain and blocks nothing.", name_of(index),
                                      describe(zones_[index].rings[0][0])));
    }
  }
}

std::string Keepout::name_of(std::size_t zone) const {
  const std::string& name = zones_.at(zone).name;
  return fmt::format("zone {}{}", zone + 1, name.empty() ? "" : " (" + excerpt(name) + ")");
}

std::string Keepout::area_of(std::size_t zone) const {
  return (zones_.at(zone).is_keep_in ? "the area outside keep-in " : "no-go ") + name_of(zone);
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
        shape.bounds_m.include(shape.sides.back().bounds());
        from_m = shape.sides.back().to;
      }
    }
  }
  shape.bounds_m = widened(shape.bounds_m, shape.radius_m);
  if (!zone.is_keep_in) return shape;
  if (zone.is_circle()) shape.sides = polygon_inside(shape.sides.front().from, zone.radius_m);
  return {.sides = std::move(shape.sides), .has_inside = true, .is_keep_in = true, .bounds_m = Box::everywhere()};
}

std::optional<std::size_t> Keepout::zone_near(Vec2 from, Vec2 to, double margin_m) const {
  const Segment line_m{from * cell_m_, to * cell_m_};
  const Box reach_m = widened(line_m.bounds(), margin_m);
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    const Shape& shape = shapes_[index];
    if (shape.bounds_m.within(reach_m).empty()) continue;
    const Box side_reach_m = widened(reach_m, shape.radius_m);
    const auto is_near = [&](const Segment& side) {
      return !side.bounds().within(side_reach_m).empty() && Side{side, shape.radius_m}.gap_m(line_m) < margin_m;
    };
    if (std::ranges::any_of(shape.sides, is_near) || shape.forbids(line_m.from)) return index;
  }
  return std::nullopt;
}

Keepout::Nearest Keepout::nearest(const Segment& line_m, double radius_m, double range_m, const GapTo& gap_m) const {
  Nearest found{range_m};
  const Box reach_m = widened(line_m.bounds(), radius_m + range_m);
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    const Shape& shape = shapes_[index];
    if (shape.bounds_m.within(reach_m).empty()) continue;
    if (shape.forbids(line_m.from)) return {-radius_m, index};
    const Box side_reach_m = widened(reach_m, shape.radius_m);
    for (const Segment& side : shape.sides) {
      if (side.bounds().within(side_reach_m).empty()) continue;
      if (const double side_gap_m = gap_m(side) - shape.radius_m; side_gap_m < found.gap_m) found = {side_gap_m, index};
    }
  }
  return found;
}

double Keepout::gap_m(Vec2 from, Vec2 to, double range_m) const {
  const Segment line_m{from * cell_m_, to * cell_m_};
  return std::max(0.0, nearest(line_m, 0, range_m, [&](const Segment& side) { return distance(line_m, side); }).gap_m);
}

Interval Keepout::rows_unlike(const Keepout& other) const {
  // An edit leaves the zones before it and after it as they were.
  const auto same_first = std::ranges::mismatch(zones_, other.zones_).in1 - zones_.begin();
  const auto same_last = std::mismatch(zones_.rbegin(), zones_.rend() - same_first, other.zones_.rbegin(),
                                       other.zones_.rend() - same_first)
                             .first -
                         zones_.rbegin();
  Interval rows;
  for (const Keepout* keepout : {this, &other}) {
    for (const Shape& shape : std::span(keepout->shapes_.begin() + same_first, keepout->shapes_.end() - same_last)) {
      rows.include({shape.bounds_m.y.low / keepout->cell_m_.y, shape.bounds_m.y.high / keepout->cell_m_.y});
    }
  }
  return rows;
}

/// Those whose centres are in the box.
void Keepout::for_each_cell_in(const Box& box_m, const std::function<void(Cell)>& visit) const {
  if (box_m.empty()) return;
  const Box box = Segment{box_m.low() / cell_m_, box_m.high() / cell_m_}.bounds().within(size_.box());
  if (box.empty()) return;
  const Cell first = cell_at(box.low() + Vec2{0.5, 0.5});
  const Cell last = cell_at(box.high() - Vec2{0.5, 0.5});
  for (int row = first.row; row <= last.row; ++row) {
    for (int col = first.col; col <= last.col; ++col) visit({col, row});
  }
}

void Keepout::fill(const Shape& shape, Interval band_m, const std::function<void(Cell)>& inside) const {
  for (int row = 0; row < size_.rows; ++row) {
    const double y_m = (row + 0.5) * cell_m_.y;
    if (!shape.bounds_m.y.within(band_m).contains(y_m)) continue;
    std::vector<double> xs_m = shape.crossings(y_m);
    if (shape.is_keep_in) {
      xs_m.insert(xs_m.begin(), -HUGE_VAL);
      xs_m.push_back(HUGE_VAL);
    }
    for (std::size_t entry = 0; entry + 1 < xs_m.size(); entry += 2) {
      for_each_cell_in({{xs_m[entry], xs_m[entry + 1]}, {y_m - cell_m_.y / 4, y_m + cell_m_.y / 4}}, inside);
    }
  }
}

Job<> Keepout::for_each_cell_near(Interval rows, double reach_m, std::function<void(Cell)> inside,
                                  std::function<void(Cell, const Side&)> beside) const {
  const Interval band_m{rows.low * cell_m_.y, rows.high * cell_m_.y};
  double done = 0;
  for (const Shape& shape : shapes_) {
    if (shape.has_inside) fill(shape, band_m, inside);
    for (const Segment& line_m : shape.sides) {
      const Side side{line_m, shape.radius_m};
      const Box near_m = widened(line_m.bounds(), shape.radius_m + reach_m);
      for_each_cell_in({near_m.x, near_m.y.within(band_m)}, [&](Cell cell) {
        const double centre_gap_m = side.gap_m(centre_of(cell) * cell_m_);
        if (centre_gap_m < 0) {
          inside(cell);
        } else if (centre_gap_m <= reach_m) {
          beside(cell, side);
        }
      });
      co_yield Progress{"Marking no-go zones", done / static_cast<double>(shapes_.size())};
    }
    ++done;
  }
}

Job<> Keepout::survey(double reach_m, std::function<void(Cell)> inside,
                      std::function<void(Cell, const SideTest&)> beside) const {
  return for_each_cell_near(size_.box().y, reach_m, std::move(inside),
                            [this, beside = std::move(beside)](Cell cell, const Side& side) {
                              beside(cell, [&](Vec2 from, Vec2 to, double margin_m) {
                                return side.gap_m(Segment{from * cell_m_, to * cell_m_}) < margin_m;
                              });
                            });
}

}  // namespace cairn
