#pragma once

#include <array>
#include <string>

#include "cairn/rover/route.hpp"
#include "cairn/terrain/raster/image.hpp"

// What the report's map is drawn with. Each function gives SVG, in which `kind` is a class of report.css.
namespace cairn::writers {

/// The part of the world that the map shows: Web Mercator, or a local frame's own x and y.
class MapView {
 public:
  static constexpr GridSize size_px{1000, 620};

  /// It holds the route and the other places.
  MapView(const Frame& frame, const Route& route, const std::vector<Position>& others) : frame_(frame) {
    Box box;
    for (const RoutePoint& point : route.points) box.include(flat(point.position));
    for (const Position& place : others) box.include(flat(place));
    const Vec2 first = frame.grid_point_of(route.points.at(0).position).value_or(Vec2{});
    units_per_m_ =
        norm(flat(frame.position_of(first + Vec2{1, 0})) - flat(frame.position_of(first))) / frame.cell_m().x;
    const Vec2 needed = (box.size() * 1.25 + Vec2{20, 20} * (units_per_m_ * frame.cell_m().x)) / size_px.box().size();
    units_per_px_ = std::max(needed.x, needed.y);
    top_left_ = box.centre() + Vec2{-0.5 * size_px.cols, 0.5 * size_px.rows} * units_per_px_;
  }

  [[nodiscard]] Vec2 pixel_of(const Position& position) const { return pixel_at(flat(position)); }
  [[nodiscard]] Vec2 pixel_at(Vec2 point) const { return (point - top_left_) / Vec2{units_per_px_, -units_per_px_}; }
  [[nodiscard]] Position position_at(Vec2 pixel) const {
    const Vec2 point = top_left_ + pixel * Vec2{units_per_px_, -units_per_px_};
    return frame_.is_local() ? Position(point) : Position(from_web_mercator(point));
  }
  [[nodiscard]] Position south_west() const { return position_at(as_vector({0, size_px.rows})); }
  [[nodiscard]] Position north_east() const { return position_at(as_vector({size_px.cols, 0})); }
  [[nodiscard]] double px_per_m() const { return units_per_m_ / units_per_px_; }

 private:
  /// A zone or a station may be in x and y on terrain that is on Earth.
  [[nodiscard]] Vec2 flat(const Position& given) const {
    const Vec2* point = std::get_if<Vec2>(&given);
    const Position position = point != nullptr ? frame_.georeference().position_of(*point) : given;
    const auto* place = std::get_if<LatLon>(&position);
    return place != nullptr ? to_web_mercator(*place) : std::get<Vec2>(position);
  }

  const Frame& frame_;
  double units_per_m_ = 1;
  double units_per_px_ = 1;
  Vec2 top_left_;
};

/// It fills the view.
std::string picture(const Grid<std::uint8_t>& levels, const std::array<Rgba, 256>& palette);
std::string polyline(const std::vector<Position>& points, const MapView& view, std::string_view kind);
std::string zone_shape(const Zone& zone, const MapView& view, std::string_view kind);
/// A stretch of the route's line.
std::string stretch(const Route& route, const MapView& view, Interval along_m, std::string_view kind, double width_px);
std::string pin(Vec2 pixel, std::string_view kind, const std::string& mark, std::string_view title);

}  // namespace cairn::writers
