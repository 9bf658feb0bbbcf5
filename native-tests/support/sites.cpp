#include "support/sites.hpp"

#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/terrain/loader.hpp"

namespace cairn::test {

Site dem(GridSize size, const HeightFunction& height_m, Vec2 cell_m) {
  Site site{.frame = Frame(Georeference::local(1), {{}, {cell_m.x, 0}, {0, cell_m.y}}, size),
            .height_m = Grid<float>(size)};
  for_each_cell("", size, [&](Cell cell) {
    site.height_m[cell] = static_cast<float>(height_m(centre_of(cell) * cell_m));
  }).finish();
  return site;
}

Site drawn(const std::vector<std::string>& rows) {
  return dem({static_cast<int>(rows[0].size()), static_cast<int>(rows.size())}, [&](Vec2 point) {
    return rows[rows.size() - 1 - static_cast<std::size_t>(point.y)][static_cast<std::size_t>(point.x)] == '#' ? NAN
                                                                                                               : 0;
  });
}

std::vector<LasPoint> scan(Vec2 size_m, double points_per_m2, const HeightFunction& height_m, double noise_m) {
  Random random(1);
  std::vector<LasPoint> points(static_cast<std::size_t>(size_m.x * size_m.y * points_per_m2));
  for (LasPoint& point : points) {
    point.xy = {random.uniform(0, size_m.x - 0.001), random.uniform(0, size_m.y - 0.001)};
    point.z = height_m(point.xy) + random.uniform(-noise_m, noise_m);
  }
  return points;
}

std::string las_bytes(const std::vector<LasPoint>& points, const LasLayout& layout) {
  MemorySink sink;
  write_las(points, layout, sink);
  return std::move(sink.bytes);
}

Site load(Files files, const LoadOptions& options, unsigned threads) {
  return load_site(MemoryTree(std::move(files)), options, threads);
}

Site load_points(const std::vector<LasPoint>& points, const LoadOptions& options) {
  return load({{"scan.laz", las_bytes(points)}}, options);
}

Planner planner_for(const Site& site, const Rover& rover) { return Planner::create(site, rover).finish(); }

Route plan(const Site& site, const std::vector<Position>& positions, const Rover& rover) {
  std::vector<Waypoint> waypoints(positions.size());
  std::ranges::transform(positions, waypoints.begin(), [](const Position& position) { return Waypoint{position}; });
  return planner_for(site, rover).plan(waypoints).finish();
}

double height_of(const Site& site, const Position& position) {
  const Vec2 point = site.frame.grid_point_of(position).value();
  return site.is_known(cell_at(point)) ? height_at(site.height_m, point) : NAN;
}

bool same_raster(const Site& a, const Site& b) {
  return a.size() == b.size() && a.cover == b.cover && a.clutter == b.clutter && a.roughness_m == b.roughness_m &&
         std::ranges::equal(std::as_bytes(a.height_m.values()), std::as_bytes(b.height_m.values()));
}

}  // namespace cairn::test
