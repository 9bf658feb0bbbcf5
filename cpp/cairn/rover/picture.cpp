#include "cairn/rover/picture.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"

namespace cairn {
namespace {

/// PROJ is asked only this often. In between, a projection is straight to far less than a pixel.
constexpr int mesh_px = 16;
constexpr int widest_px = 4096;

Grid<Vec2> project_mesh(const Frame& frame, const Position& south_west, const Position& north_east, GridSize size) {
  const bool is_geographic = std::holds_alternative<LatLon>(south_west);
  const auto flat = [&](const Position& corner) {
    return is_geographic ? to_web_mercator(std::get<LatLon>(corner)) : std::get<Vec2>(corner);
  };
  const Vec2 top_left{flat(south_west).x, flat(north_east).y};
  const Vec2 pixel = (flat(north_east) - flat(south_west)) / as_vector({size.cols, -size.rows});
  Grid<Vec2> mesh({size.cols / mesh_px + 2, size.rows / mesh_px + 2});
  for (std::size_t index = 0; index < mesh.values().size(); ++index) {
    const Vec2 point = top_left + centre_of(mesh.size().cell_of(index) * mesh_px) * pixel;
    const Position position = is_geographic ? Position(from_web_mercator(point)) : Position(point);
    mesh.values()[index] = frame.grid_point_of(position).value_or(Vec2{NAN, NAN});
  }
  return mesh;
}

Vec2 grid_point_at(const Grid<Vec2>& mesh, Cell pixel) {
  const Cell node{pixel.col / mesh_px, pixel.row / mesh_px};
  const Vec2 share = as_vector(pixel - node * mesh_px) / mesh_px;
  return lerp(lerp(mesh[node], mesh[node + Cell{1, 0}], share.x),
              lerp(mesh[node + Cell{0, 1}], mesh[node + Cell{1, 1}], share.x), share.y);
}

std::uint8_t to_byte(double share) {
  return share > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(share, 1.0))) : 0;
}

MapPixel pixel_at(const MoveGraph& graph, Vec2 point) {
  const Surface& surface = graph.surface();
  const Interval heights_m = surface.site().facts.height_m;
  Vec2 gradient{bilinear(point, [&](Cell cell) { return surface.gradient(cell).x; }),
                bilinear(point, [&](Cell cell) { return surface.gradient(cell).y; })};
  if (std::isnan(gradient.x)) gradient = {};
  // The sun stands 45 degrees up.
  const double light = (std::sqrt(0.5) + (gradient.x - gradient.y) / 2) / std::sqrt(1 + dot(gradient, gradient));
  return {to_byte(light), to_byte((height_at(surface.site().height_m, point) - heights_m.low) / heights_m.size()),
          drivability_of(graph, cell_at(point))};
}

}  // namespace

Drivability drivability_of(const MoveGraph& graph, Cell cell) {
  const Surface& surface = graph.surface();
  const Hazard hazard = surface.hazard(cell);
  if (hazard == Hazard::unknown_ground) return Drivability::unknown;
  // A cliff is both, and better known as the first.
  if (hazard == Hazard::step) return surface.is_cliff(cell) ? Drivability::too_steep : Drivability::step;
  if (hazard != Hazard::none) return Drivability::obstacle;
  if (graph.headings_in(cell) == every_move) return Drivability::any_heading;
  return graph.headings_in(cell) == 0 ? Drivability::too_steep : Drivability::some_headings;
}

Grid<MapPixel> draw(const MoveGraph& graph, const Position& south_west, const Position& north_east, GridSize size) {
  if (std::min(size.cols, size.rows) < 1 || std::max(size.cols, size.rows) > widest_px ||
      south_west.index() != north_east.index()) {
    throw Error(ErrorCode::bad_usage, "A picture needs two corners of one kind, and sides of 1 to {} pixels.",
                widest_px);
  }
  const Grid<Vec2> mesh = project_mesh(graph.surface().site().frame, south_west, north_east, size);
  Grid<MapPixel> picture(size);
  for (int row = 0; row < size.rows; ++row) {
    for (int col = 0; col < size.cols; ++col) {
      const Vec2 point = grid_point_at(mesh, {col, row});
      if (graph.size().box().contains(point)) picture[{col, row}] = pixel_at(graph, point);
    }
  }
  return picture;
}

}  // namespace cairn
