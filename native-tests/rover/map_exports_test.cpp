#include <algorithm>

#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/pgm.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/export/writers.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

double number_after(const std::string& text, const std::string& label, std::size_t index = 0) {
  return parse_number(split(std::string_view(text).substr(text.find(label) + label.size()), " ,]\n").at(index)).value();
}

/// A map and its waypoints as nav2 has them, from the files alone.
class Nav2 {
 public:
  explicit Nav2(const Exportable& subject)
      : files_(export_files({"route.yaml", "map.pgm"}, subject)),
        image_(read_pgm(files_[1].bytes)),
        datum_{number_after(yaml(), "datum: ["), number_after(yaml(), "datum: [", 1)} {}

  [[nodiscard]] std::vector<Vec2> goals_m() const {
    std::vector<Vec2> goals;
    for (const Waypoint& goal : read_route(files_[0].bytes, FrameKind::geographic).waypoints) {
      goals.push_back(in_map_m(goal.position));
    }
    return goals;
  }

  /// On the plane that touches the ellipsoid at the datum, as navsat_transform has it.
  [[nodiscard]] Vec2 in_map_m(const Position& position) const {
    const auto geocentric = [&](LatLon place) {
      const double lat = to_radians(place.lat_deg);
      const double lon = to_radians(place.lon_deg - datum_.lon_deg);
      const double normal_m = 6'378'137 / std::sqrt(1 - 0.00669438 * std::sin(lat) * std::sin(lat));
      return std::array{normal_m * std::cos(lat) * std::cos(lon), normal_m * std::cos(lat) * std::sin(lon),
                        normal_m * (1 - 0.00669438) * std::sin(lat)};
    };
    const auto from = geocentric(datum_);
    const auto to = geocentric(std::get<LatLon>(position));
    const double lat = to_radians(datum_.lat_deg);
    const Vec2 offset_m{to[1], std::cos(lat) * (to[2] - from[2]) - std::sin(lat) * (to[0] - from[0])};
    const double yaw = number_after(yaml(), "datum: [", 2);
    const Vec2 x_axis{std::cos(yaw), std::sin(yaw)};
    return {dot(x_axis, offset_m), cross(x_axis, offset_m)};
  }

  [[nodiscard]] bool is_free(Vec2 point_m) const {
    const Vec2 origin_m{number_after(yaml(), "origin: ["), number_after(yaml(), "origin: [", 1)};
    const Cell pixel = cell_at((point_m - origin_m) / static_cast<float>(number_after(yaml(), "resolution:")));
    return image_.value_or({pixel.col, image_.size().rows - 1 - pixel.row}, 0) == 254;
  }

  /// How many samples under the rover are not free.
  [[nodiscard]] int blocked(double width_m) const {
    int count = 0;
    const std::vector<Vec2> goals = goals_m();
    for (std::size_t index = 1; index < goals.size(); ++index) {
      const Vec2 run_m = goals[index] - goals[index - 1];
      const Vec2 aside_m = Vec2{-run_m.y, run_m.x} / norm(run_m) * (width_m / 2 - 0.03);
      for (int step = 0; step <= 200; ++step) {
        for (const double side : {-1, 0, 1})
          count += is_free(goals[index - 1] + run_m * (step / 200.0) + aside_m * side) ? 0 : 1;
      }
    }
    return count;
  }

  [[nodiscard]] std::string warnings() const { return joined(files_[1].warnings); }

 private:
  [[nodiscard]] const std::string& yaml() const { return files_[2].bytes; }

  std::vector<ExportedFile> files_;
  Grid<std::uint8_t> image_;
  LatLon datum_;
};

/// The same ground in UTM, on a turned grid, or in degrees with cells that are far from square.
Site on_earth(Site site, int kind) {
  const Vec2 corner = kind == 2 ? Vec2{18.5, -62} : Vec2{700'000.3, 4'250'000.7};
  const std::array lattices{Lattice{corner, {1, 0}, {0, 1}}, Lattice{corner, {0.8, 0.6}, {-0.6, 0.8}},
                            Lattice{corner, {1.3e-5, 0}, {0, 1e-5}}};
  const Crs crs = parse_crs(kind == 2 ? "EPSG:4326" : "EPSG:32612").horizontal.value();
  site.frame = {Georeference::create(crs, corner).value(), lattices.at(static_cast<std::size_t>(kind)), site.size()};
  return site;
}

/// How many samples on the route's line have no cost.
int without_cost(const Exportable& subject) {
  const Grid<float> cost_per_m = writers::cost_raster_of(subject).cost_per_m;
  const auto corner = [&](std::size_t index) {
    return subject.graph.surface().site().frame.grid_point_of(subject.route->points[index].position).value();
  };
  int count = 0;
  for (std::size_t index = 1; index < subject.route->points.size(); ++index) {
    for (int step = 0; step <= 200; ++step) {
      count += std::isnan(cost_per_m[cell_at(lerp(corner(index - 1), corner(index), step / 200.0))]) ? 1 : 0;
    }
  }
  return count;
}

TEST_CASE("Neither a ROS map nor a cost raster blocks the route that it came with") {
  const int kind = GENERATE(0, 1, 2);
  const auto hills = [](Vec2 point) { return 2.2 * std::sin(point.x / 7) * std::cos(point.y / 9) + 0.1 * point.x; };
  const Site site = on_earth(dem({90, 70}, hills), kind);
  const Mission mission{.rover = {.width_m = 0.8, .max_side_tilt_deg = 14, .position_error_m = 0},
                        .options = {.zones = {{"", {{site.frame.position_of({45, 35})}}, 9.3}}}};
  Planner planner = planner_for(site, mission.rover);
  Random random(4);
  int routed = 0;
  for (int trial = 0; trial < trials(6); ++trial) {
    const auto spot = [&](double col) { return Waypoint{site.frame.position_of({col, random.uniform(25, 45)})}; };
    Route route;
    if (failure_of([&] { route = planner.plan({spot(8), spot(80)}, mission.options).finish(); }) != "no failure")
      continue;
    ++routed;
    planner.set_zones(mission.options.zones).finish();
    const Nav2 nav2({planner.graph(), mission, &route});
    CAPTURE(kind, trial);
    CHECK(nav2.blocked(mission.rover.width_m) == 0);
    CHECK(without_cost({planner.graph(), mission, &route}) == 0);
    const Vec2 centre_m = nav2.in_map_m(mission.options.zones[0].rings[0][0]);
    for (int degrees = 0; degrees < 360; ++degrees) {
      CHECK_FALSE(nav2.is_free(centre_m + Vec2{std::cos(to_radians(degrees)), std::sin(to_radians(degrees))} * 8.9));
    }
  }
  CHECK(routed >= 3);
}

TEST_CASE("Far from its origin, a ROS map still has the hazards where nav2 meets them") {
  const int kind = GENERATE(0, 2);
  const auto is_hole = [](Vec2 point) {
    return point.y > 2900 && point.y < 2950 && (point.x < 1900 || point.x > 1910);
  };
  Site site = dem({400, 600}, [&](Vec2 point) { return is_hole(point * 5) ? NAN : 0; });
  site = on_earth(std::move(site), kind);
  const Lattice fine = site.frame.lattice();
  site.frame = {site.frame.georeference(), {fine.origin, fine.col_step * 5, fine.row_step * 5}, site.size()};
  const Planner planner = planner_for(site);
  const Route route =
      check_route(planner.graph(), {{site.frame.position_of({381, 100})}, {site.frame.position_of({381, 595})}})
          .finish();
  REQUIRE(route.violations.empty());
  const Nav2 nav2({planner.graph(), {}, &route});
  CHECK(nav2.blocked(route.rover.width_m) == 0);
  for (const double col : {379.9, 382.1}) CHECK_FALSE(nav2.is_free(nav2.in_map_m(site.frame.position_of({col, 585}))));
}

TEST_CASE("A ROS map is not opened where a route breaks a limit") {
  const Site site = on_earth(dem({40, 40}, [](Vec2 point) { return 0.6 * std::max(0.0, point.y - 20); }), 0);
  const auto at = [&](double col, double row) { return site.frame.position_of({col, row}); };
  Planner planner = planner_for(site);
  planner.set_zones({{"", {{at(10, 10)}}, 3}}).finish();
  const Route route = check_route(planner.graph(), {{at(10, 2)}, {at(10, 30)}, {at(30, 30)}}).finish();
  const Nav2 nav2({planner.graph(), {}, &route});
  CHECK(nav2.is_free(nav2.in_map_m(at(10, 25))));
  CHECK(std::isnan(writers::cost_raster_of({planner.graph(), {}, &route}).cost_per_m[{10, 10}]));
  // In the zone, beside the climb, and along the side slope.
  for (const Position& place : {at(10, 10), at(12, 25), at(20, 30)}) CHECK_FALSE(nav2.is_free(nav2.in_map_m(place)));
}

TEST_CASE("A route along a zone's edge gets smaller pixels, and a warning") {
  const Site site = on_earth(dem({30, 30}, [](Vec2) { return 0; }), 0);
  const auto at = [&](double col, double row) { return site.frame.position_of({col, row}); };
  Planner planner = planner_for(site, {.width_m = 0.5});
  planner.set_zones({{.rings = {{at(5, 10.4), at(25, 10.4), at(25, 20), at(5, 20)}}}}).finish();
  const Route route = check_route(planner.graph(), {{at(2, 10.14)}, {at(28, 10.14)}}).finish();
  const Nav2 nav2({planner.graph(), {}, &route});
  CHECK(nav2.blocked(route.rover.width_m) == 0);
  CHECK_FALSE(nav2.is_free(nav2.in_map_m(at(15, 10.6))));
  CHECK_THAT(nav2.warnings(), ContainsSubstring("less than a pixel (0.25 m)"));
  CHECK(without_cost({planner.graph(), {}, &route}) == 0);
  CHECK_THAT(joined(export_files({"cost.tif"}, {planner.graph(), {}, &route}).at(0).warnings),
             ContainsSubstring("less than a cell from a zone"));
}

}  // namespace
}  // namespace cairn::test
