#include "cairn/rover/view/picture.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"
#include "cairn/geo/projection_mesh.hpp"

namespace cairn {
namespace {

constexpr int widest_px = 4096;

ProjectionMesh project_mesh(const Frame& frame, const Position& south_west, const Position& north_east, GridSize size) {
  const bool is_geographic = std::holds_alternative<LatLon>(south_west);
  const auto flat = [&](const Position& corner) {
    return is_geographic ? to_web_mercator(std::get<LatLon>(corner)) : std::get<Vec2>(corner);
  };
  const Vec2 top_left{flat(south_west).x, flat(north_east).y};
  const Vec2 pixel = (flat(north_east) - flat(south_west)) / as_vector({size.cols, -size.rows});
  return {size, [&](Cell node) {
            const Vec2 point = top_left + centre_of(node) * pixel;
            const Position position = is_geographic ? Position(from_web_mercator(point)) : Position(point);
            return frame.grid_point_of(position).value_or(Vec2{NAN, NAN});
          }};
}

template <class Pixel, class PixelAt>
Grid<Pixel> project(const Frame& frame, const Position& south_west, const Position& north_east, GridSize size,
                    PixelAt pixel_at) {
  if (std::min(size.cols, size.rows) < 1 || std::max(size.cols, size.rows) > widest_px ||
      south_west.index() != north_east.index()) {
    throw Error(ErrorCode::bad_usage, "A picture needs two corners of one kind, and sides of 1 to {} pixels.",
                widest_px);
  }
  const ProjectionMesh mesh = project_mesh(frame, south_west, north_east, size);
  Grid<Pixel> picture(size);
  for (int row = 0; row < size.rows; ++row) {
    for (int col = 0; col < size.cols; ++col) picture[{col, row}] = pixel_at(mesh.grid_point({col, row}));
  }
  return picture;
}

std::uint8_t to_byte(double share) {
  return share > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(share, 1.0))) : 0;
}

/// The sun stands 45 degrees up.
std::uint8_t shade_of(Vec2 gradient) {
  return to_byte((std::sqrt(0.5) + (gradient.x - gradient.y) / 2) / std::sqrt(1 + dot(gradient, gradient)));
}

MapPixel pixel_at(const MoveGraph& graph, Vec2 point) {
  const Surface& surface = graph.surface();
  const Interval heights_m = surface.site().facts.height_m;
  Vec2 gradient{bilinear(point, [&](Cell cell) { return surface.gradient(cell).x; }),
                bilinear(point, [&](Cell cell) { return surface.gradient(cell).y; })};
  if (std::isnan(gradient.x)) gradient = {};
  return {shade_of(gradient), to_byte((height_at(surface.site().height_m, point) - heights_m.low) / heights_m.size()),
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

Grid<Drivability> drivability_grid(const MoveGraph& graph) {
  Grid<Drivability> kinds(graph.size());
  for_each_cell("", graph.size(), [&](Cell cell) { kinds[cell] = drivability_of(graph, cell); }).finish();
  const double half_diagonal_m = norm(graph.surface().cell_m()) / 2;
  const auto block = [&](Cell cell) { kinds[cell] = Drivability::obstacle; };
  graph.surface()
      .keepout()
      .survey(half_diagonal_m, block, [&](Cell cell, const Keepout::SideTest&) { block(cell); })
      .finish();
  return kinds;
}

Ground sample_ground(const MoveGraph& graph, double most_cells) {
  const GridSize whole = graph.size();
  const int stride = static_cast<int>(
      std::max(1.0, std::ceil(std::sqrt(static_cast<double>(whole.cell_count()) / std::max(most_cells, 1.0)))));
  const GridSize size{std::max(1, whole.cols / stride), std::max(1, whole.rows / stride)};
  const Grid<Drivability> kinds = drivability_grid(graph);
  Ground ground{graph.surface().cell_m() * stride, Grid<float>(size), Grid<Drivability>(size)};
  for_each_cell("", size, [&](Cell cell) {
    const Vec2 middle = centre_of({cell.col, size.rows - 1 - cell.row}) * stride;
    const bool is_known = graph.surface().site().is_known(cell_at(middle));
    ground.height_m[cell] =
        is_known ? static_cast<float>(height_at(graph.surface().site().height_m, middle)) : unknown_height;
    ground.drivability[cell] = kinds.value_or(cell_at(middle), Drivability::outside);
  }).finish();
  return ground;
}

Cloud describe_cloud(const MoveGraph& graph) {
  Cloud cloud;
  for (const CloudPoint& point : graph.surface().site().cloud) {
    const Vec2 at{point.x, point.y};
    if (!graph.size().box().contains(at)) continue;
    const Vec2 at_m = at * graph.surface().cell_m();
    cloud.position_m.insert(cloud.position_m.end(),
                            {static_cast<float>(at_m.x), static_cast<float>(at_m.y), point.height_m});
    cloud.las_class.push_back(static_cast<std::uint8_t>(point.las_class));
    cloud.drivability.push_back(drivability_of(graph, cell_at(at)));
  }
  return cloud;
}

Grid<MapPixel> draw(const MoveGraph& graph, const Position& south_west, const Position& north_east, GridSize size) {
  return project<MapPixel>(graph.surface().site().frame, south_west, north_east, size, [&](Vec2 point) {
    return graph.size().box().contains(point) ? pixel_at(graph, point) : MapPixel{};
  });
}

Grid<MapPixel> draw_heights(const Grid<float>& height_m, double cell_m) {
  const GridSize size = height_m.size();
  Interval range_m;
  for (const float each_m : height_m.values()) {
    if (!std::isnan(each_m)) range_m.include(each_m);
  }
  Grid<MapPixel> picture(size);
  size.for_each_near({}, {size.cols, size.rows}, [&](Cell cell) {
    if (std::isnan(height_m[cell])) return;
    picture[{cell.col, size.rows - 1 - cell.row}] = {shade_of(rise_per_cell(height_m, cell) / cell_m),
                                                     to_byte((height_m[cell] - range_m.low) / range_m.size()),
                                                     Drivability::any_heading};
  });
  return picture;
}

Grid<std::uint8_t> friction_levels(const Friction& friction) {
  Grid<std::uint8_t> levels(friction.factors.size());
  std::ranges::transform(friction.factors.values(), levels.values().begin(), [](float factor) {
    return static_cast<std::uint8_t>(factor > 1 ? std::min(1 + 32 * std::log2(factor), 255.0F) : 0);
  });
  return levels;
}

Grid<std::uint8_t> draw_mask(const Frame& frame, const Grid<std::uint8_t>& mask, const Position& south_west,
                             const Position& north_east, GridSize size) {
  return project<std::uint8_t>(frame, south_west, north_east, size, [&](Vec2 point) {
    return mask.size().box().contains(point) ? mask.value_or(cell_at(point), 0) : std::uint8_t{0};
  });
}

}  // namespace cairn
