// The site as the rover finds it, for ROS and for GIS programs.
#include "cairn/files/pgm.hpp"
#include "cairn/files/ros_map.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/vehicle/sweep.hpp"
#include "cairn/rover/view/picture.hpp"
#include "cairn/terrain/raster/geotiff_writer.hpp"

namespace cairn {
namespace {

double pixel_m(const Site& site) { return std::min(site.frame.cell_m().x, site.frame.cell_m().y); }

/// A ROS map cannot say "only up or down", so such ground is free only where the route, which was checked, crosses it.
Grid<std::uint8_t> occupancy(const Exportable& subject) {
  const Surface& surface = subject.graph.surface();
  Grid<Drivability> kinds = drivability_grid(subject.graph);
  const std::span<const RoutePoint> points =
      subject.route != nullptr ? subject.route->points : std::span<const RoutePoint>();
  for (std::size_t index = 1; index < points.size(); ++index) {
    const std::optional<Vec2> from = surface.site().frame.grid_point_of(points[index - 1].position);
    const std::optional<Vec2> to = surface.site().frame.grid_point_of(points[index].position);
    if (!from || !to || !kinds.size().box().contains(*from) || !kinds.size().box().contains(*to)) continue;
    const Sweep sweep(*from, *to, surface.rover().width_m, surface.cell_m());
    sweep.for_each_cell([&](Cell cell) {
      const bool is_passed = kinds.value_or(cell, {}) == Drivability::some_headings &&
                             surface.hazard(cell, sweep.heading()) == Hazard::none;
      if (is_passed) kinds[cell] = Drivability::any_heading;
    });
  }
  Grid<std::uint8_t> greys(kinds.size());
  std::ranges::transform(kinds.values(), greys.values().begin(), [](Drivability kind) {
    if (kind == Drivability::any_heading) return ros_map::free;
    return kind == Drivability::unknown ? ros_map::unknown : ros_map::occupied;
  });
  return greys;
}

}  // namespace

void writers::ros_map_image(const Exportable& subject, Sink& sink) {
  const Site& site = subject.graph.surface().site();
  const Grid<std::uint8_t> greys = occupancy(subject);
  // ROS wants square pixels. Each takes the worst of the cells under it, and the greys run from worst to best.
  const Vec2 cells_per_pixel = Vec2{pixel_m(site), pixel_m(site)} / site.frame.cell_m();
  const Cell extent = cell_at(site.size().box().size() / cells_per_pixel + Vec2{0.5, 0.5});
  Grid<std::uint8_t> image({extent.col, extent.row});
  for_each_cell("", image.size(), [&](Cell pixel) {
    const auto grey_at = [&](Vec2 share) {
      return greys.value_or(cell_at((as_vector(pixel) + share) * cells_per_pixel), ros_map::unknown);
    };
    image[{pixel.col, extent.row - 1 - pixel.row}] = std::min(grey_at({0.05, 0.05}), grey_at({0.95, 0.95}));
  }).finish();
  sink.write(pgm_bytes(image));
}

std::string writers::ros_map_yaml(const Exportable& subject, std::string_view image_name) {
  const Site& site = subject.graph.surface().site();
  const Frame& frame = site.frame;
  if (frame.is_local()) {
    return ros_map::yaml(image_name, pixel_m(site),
                         frame.lattice().origin * frame.georeference().distance_m({0, 0}, {1, 0}));
  }
  // Projected coordinates are too large for the 32-bit floats in a costmap.
  const auto corner = std::get<LatLon>(frame.position_of({0, 0}));
  const Vec2 x_axis = to_web_mercator(std::get<LatLon>(frame.position_of({1, 0}))) - to_web_mercator(corner);
  return fmt::format(
      "# The origin is at latitude {:.9f}, longitude {:.9f}.\n# The x axis points {:.6f} rad anticlockwise of true "
      "east.\n{}",
      corner.lat_deg, corner.lon_deg, std::atan2(x_axis.y, x_axis.x), ros_map::yaml(image_name, pixel_m(site), {}));
}

void writers::slope_and_cost(const Exportable& subject, Sink& sink) {
  const Surface& surface = subject.graph.surface();
  const Grid<Drivability> kinds = drivability_grid(subject.graph);
  std::vector<Band> bands{{"slope_deg", Grid<float>(kinds.size(), NAN)},
                          {"cost_per_m", Grid<float>(kinds.size(), NAN)}};
  for_each_cell("", kinds.size(), [&](Cell cell) {
    const double steepness = surface.gradient(cell).steepness();
    if (std::isnan(steepness)) return;
    bands[0].values[cell] = static_cast<float>(slope_deg(steepness));
    if (kinds[cell] != Drivability::any_heading && kinds[cell] != Drivability::some_headings) return;
    bands[1].values[cell] = static_cast<float>(surface.cost(1, steepness) / norm({1, steepness}));
  }).finish();
  write_geotiff(surface.site().frame, bands, sink);
}

}  // namespace cairn
