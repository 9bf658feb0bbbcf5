#include "cairn/rover/traversability/keepout.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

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

/// A test that passes every box within `reach_m` of a line, and few others.
auto may_be_near(const Segment& line_m, double reach_m) {
  constexpr double rounding_m = 1e-6;
  const Vec2 along_m = line_m.to - line_m.from;
  return [=, around_m = widened(line_m.bounds(), reach_m + rounding_m)](const Box& box_m) {
    const Box part_m = box_m.within(around_m);
    if (part_m.empty()) return false;
    // The box around a long slanting line is mostly far from it. All three terms are scaled by the line's length.
    const Vec2 half_m = part_m.size() / 2;
    return std::abs(cross(along_m, part_m.centre() - line_m.from)) <=
           std::abs(along_m.x) * half_m.y + std::abs(along_m.y) * half_m.x + norm(along_m) * (reach_m + rounding_m);
  };
}

/// The range of x over which a side is within a range of y.
Interval x_range_within(const Segment& side, Interval y) {
  const Vec2 along = side.to - side.from;
  if (along.y == 0) return side.bounds().x;
  Interval x;
  for (const double end : {y.low, y.high})
    x.include(side.from.x + along.x * std::clamp((end - side.from.y) / along.y, 0.0, 1.0));
  return x;
}

/// The first and last of `count` cells along an axis whose centres are in a range, which is given in cells.
std::pair<int, int> centres_in(Interval range, int count) {
  return {static_cast<int>(std::floor(std::clamp(range.low, 0.0, 1.0 * count) + 0.5)),
          static_cast<int>(std::floor(std::clamp(range.high, 0.0, 1.0 * count) - 0.5))};
}

/// A step that visits each of `count` items in a ring once, and spreads its first visits evenly.
std::size_t spreading_step(std::size_t count) {
  auto step = static_cast<std::size_t>(static_cast<double>(count) / std::numbers::phi);
  while (std::gcd(step, count) != 1) ++step;
  return step;
}

}  // namespace

template <class Visit>
void Keepout::Shape::for_each_crossing(double y_m, Interval x_m, Visit visit) const {
  side_tree.search([&](const Box& box_m) { return box_m.y.contains(y_m) && !box_m.x.within(x_m).empty(); },
                   [&](std::size_t side) {
                     const auto& [from, to] = sides[side];
                     if ((from.y > y_m) == (to.y > y_m)) return;
                     const double crossing_m = from.x + (y_m - from.y) / (to.y - from.y) * (to.x - from.x);
                     if (x_m.contains(crossing_m)) visit(crossing_m);
                   });
}

template <class Visit>
void Keepout::Shape::for_each_side_near(const Segment& line_m, double reach_m, Visit visit) const {
  const auto is_near = may_be_near(line_m, reach_m + radius_m);
  side_tree.search(is_near, [&](std::size_t side) {
    if (is_near(sides[side].bounds())) visit(sides[side]);
  });
}

bool Keepout::Shape::forbids(Vec2 point_m) const {
  if (!has_inside || !bounds_m.contains(point_m)) return false;
  // A ray to either side will do, and the shorter crosses fewer sides.
  const bool looks_west = point_m.x < bounds_m.centre().x;
  bool is_inside = false;
  for_each_crossing(point_m.y, looks_west ? Interval{-HUGE_VAL, point_m.x} : Interval{point_m.x, HUGE_VAL},
                    [&](double x_m) { is_inside = is_inside != ((x_m < point_m.x) == looks_west); });
  return is_inside != is_keep_in;
}

bool Keepout::Shape::is_within(double margin_m, const Segment& line_m) const {
  bool is_near = false;
  for_each_side_near(line_m, margin_m,
                     [&](const Segment& side) { is_near = is_near || Side{side, radius_m}.gap_m(line_m) < margin_m; });
  return is_near || forbids(line_m.from);
}

Keepout::Keepout(std::vector<Zone> zones, const Frame& frame, GridSize size, Kind kind)
    : zones_(std::move(zones)), kind_(kind == Kind::soft ? "Soft" : "No-go"), cell_m_(frame.cell_m()), size_(size) {
  std::size_t corners = 0;
  std::vector<std::string> with_factors;
  for (std::size_t index = 0; index < zones_.size(); ++index) {
    for (const auto& ring : zones_[index].rings) corners += ring.size();
    if (corners > max_zone_corners) {
      throw Error(ErrorCode::too_large, "The {} zones have more than {} corners.", lowercase(kind_),
                  with_thousands(max_zone_corners));
    }
    shapes_.push_back(shape_of(index, frame));
    if (shapes_.back().bounds_m.within(Segment{{}, size.box().size() * cell_m_}.bounds()).empty()) {
      warnings_.push_back(fmt::format("{} {}, at {}, is off the terrain and {} nothing.", kind_, name_of(index),
                                      describe(zones_[index].rings[0][0]), kind == Kind::soft ? "changes" : "blocks"));
    }
    if (kind == Kind::no_go && (zones_[index].cost_factor || zones_[index].speed_factor))
      with_factors.push_back(name_of(index));
  }
  if (!with_factors.empty()) {
    warnings_.push_back(
        fmt::format("A no-go zone is never crossed, so the cost_factor and speed_factor of {} were ignored. They are "
                    "for soft zones "
                    "(--soft).",
                    list_some(with_factors)));
  }
  build_trees();
}

void Keepout::build_trees() {
  std::vector<Box> boxes_m;
  for (Shape& shape : shapes_) {
    boxes_m.resize(shape.sides.size());
    std::ranges::transform(shape.sides, boxes_m.begin(), &Segment::bounds);
    shape.side_tree = BoxTree(boxes_m);
  }
  boxes_m.resize(shapes_.size());
  std::ranges::transform(shapes_, boxes_m.begin(), &Shape::bounds_m);
  shape_tree_ = BoxTree(boxes_m);
}

Keepout Keepout::cropped(Cell first, GridSize size) const {
  const Vec2 offset_m = as_vector(first) * cell_m_ * -1;
  Keepout part = *this;
  part.size_ = size;
  for (Shape& shape : part.shapes_) {
    shape.bounds_m = shape.bounds_m.moved_by(offset_m);
    for (Segment& side : shape.sides) side = {side.from + offset_m, side.to + offset_m};
  }
  part.build_trees();
  return part;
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
    throw Error(ErrorCode::bad_setting, "{} {} needs three corners, or a centre and a radius of up to {}.", kind_,
                name_of(index), describe_distance(widest_radius_m));
  }
  const auto place_m = [&](const Position& position) {
    const std::optional<Vec2> point = frame.grid_point_of(position);
    if (point && norm(*point * cell_m_) < 1e8) return *point * cell_m_;
    throw Error(ErrorCode::bad_setting, "{} {} has a corner at {}, which {}.", kind_, name_of(index),
                describe(position),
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

template <class Visit>
void Keepout::for_each_shape_near(const Segment& line_m, double reach_m, Visit visit) const {
  if (shapes_.empty()) return;
  const auto is_near = may_be_near(line_m, reach_m);
  shape_tree_.search(is_near, [&](std::size_t zone) {
    if (is_near(shapes_[zone].bounds_m)) visit(zone, shapes_[zone]);
  });
}

std::optional<std::size_t> Keepout::zone_near(Vec2 from, Vec2 to, double margin_m) const {
  const Segment line_m{from * cell_m_, to * cell_m_};
  std::optional<std::size_t> first;
  for_each_shape_near(line_m, margin_m, [&](std::size_t zone, const Shape& shape) {
    if (!(first && *first < zone) && shape.is_within(margin_m, line_m)) first = zone;
  });
  return first;
}

std::vector<std::size_t> Keepout::zones_near(Vec2 point, double margin_m) const {
  const Segment point_m{point * cell_m_, point * cell_m_};
  std::vector<std::size_t> found;
  for_each_shape_near(point_m, margin_m, [&](std::size_t zone, const Shape& shape) {
    if (shape.is_within(margin_m, point_m)) found.push_back(zone);
  });
  std::ranges::sort(found);
  return found;
}

Keepout::Nearest Keepout::nearest(const Segment& line_m, double radius_m, double range_m, const GapTo& gap_m) const {
  // Of two zones that are as near, the first is named. No zone at all sorts before either.
  std::pair<double, std::optional<std::size_t>> found{range_m, std::nullopt};
  std::optional<std::size_t> around;
  for_each_shape_near(line_m, radius_m + range_m, [&](std::size_t zone, const Shape& shape) {
    if (shape.forbids(line_m.from)) around = std::min(zone, around.value_or(zone));
    if (around) return;
    shape.for_each_side_near(line_m, radius_m + range_m, [&](const Segment& side) {
      found = std::min(found, {gap_m(side) - shape.radius_m, zone});
    });
  });
  return around ? Nearest{-radius_m, around} : Nearest{found.first, found.second};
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

template <class Visit>
void Keepout::for_each_row_in(Interval y_m, Interval rows, Visit visit) const {
  const auto [first, last] = centres_in(Interval{y_m.low / cell_m_.y, y_m.high / cell_m_.y}.within(rows), size_.rows);
  for (int row = first; row <= last; ++row) visit(row, (row + 0.5) * cell_m_.y);
}

Keepout::Run Keepout::run_in(int row, Interval x_m) const {
  const auto [first, last] = centres_in({x_m.low / cell_m_.x, x_m.high / cell_m_.x}, size_.cols);
  return {row, first, last};
}

void Keepout::fill(const Shape& shape, Interval rows, const std::function<void(Run)>& inside) const {
  std::vector<double> xs_m;
  for_each_row_in(shape.bounds_m.y, rows, [&](int row, double y_m) {
    xs_m.clear();
    if (shape.is_keep_in) xs_m = {-HUGE_VAL, HUGE_VAL};
    shape.for_each_crossing(y_m, {-HUGE_VAL, HUGE_VAL}, [&](double x_m) { xs_m.push_back(x_m); });
    std::ranges::sort(xs_m);
    for (std::size_t entry = 0; entry + 1 < xs_m.size(); entry += 2)
      inside(run_in(row, {xs_m[entry], xs_m[entry + 1]}));
  });
}

Job<> Keepout::for_each_run_near(Interval rows, double reach_m, std::function<void(Run)> inside,
                                 std::function<void(Run, const Side&)> beside) const {
  constexpr std::string_view stage = "Marking zones";
  double side_count = 0;
  for (const Shape& shape : shapes_) {
    side_count += static_cast<double>(shape.sides.size());
    if (shape.has_inside) fill(shape, rows, inside);
    co_yield Progress{stage, 0};
  }
  double done = 0;
  for (const Shape& shape : shapes_) {
    const double around_m = shape.radius_m + reach_m;
    // Taken in their own order, short sides would creep up on each cell, and every one would change it.
    const std::size_t count = shape.sides.size();
    for (std::size_t taken = 0, side = 0, step = spreading_step(count); taken < count; ++taken) {
      const Segment& line_m = shape.sides[side = (side + step) % count];
      for_each_row_in(widened(line_m.bounds(), around_m).y, rows, [&](int row, double y_m) {
        const Interval x_m = x_range_within(line_m, {y_m - around_m, y_m + around_m});
        beside(run_in(row, {x_m.low - around_m, x_m.high + around_m}), {line_m, shape.radius_m});
      });
      co_yield Progress{stage, ++done / side_count};
    }
  }
}

Job<> Keepout::for_each_cell_near(Interval rows, double reach_m, std::function<void(Cell)> inside,
                                  std::function<void(Cell, const Side&)> beside) const {
  const auto fill_run = [&](Run run) {
    for (int col = run.first_col; col <= run.last_col; ++col) inside({col, run.row});
  };
  co_await for_each_run_near(rows, reach_m, fill_run, [&](Run run, const Side& side) {
    for (Cell cell{run.first_col, run.row}; cell.col <= run.last_col; ++cell.col) {
      const double centre_gap_m = side.gap_m(centre_of(cell) * cell_m_);
      if (centre_gap_m < 0) {
        inside(cell);
      } else if (centre_gap_m <= reach_m) {
        beside(cell, side);
      }
    }
  });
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
