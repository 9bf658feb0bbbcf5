// Routes on real ground.
#include "cairn/base/random.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

TEST_CASE("Two known missions have their known lengths") {
  const Site competition = load(files_at(sample("dem/mdrs_urc2024_site_1m_cog.tif")));
  const Route route = plan(
      competition, {LatLon{38.425776, -110.784407}, LatLon{38.426363, -110.785093}, LatLon{38.425900, -110.783112}});
  CHECK_THAT(route.legs[0].measures.length_m, WithinAbs(104, 0.15 * 104));
  CHECK_THAT(route.legs[1].measures.length_m, WithinAbs(192, 0.15 * 192));

  const Site quarry = load(files_at(sample("lidar/isprs_samp53.laz")));
  CHECK_THAT(plan(quarry, {LatLon{48.936484, 8.928812}, LatLon{48.938734, 8.931021}}).measures.length_m,
             WithinAbs(395, 0.15 * 395));
}

/// Tilt from heights a metre to each side of the line, every quarter metre: no plane, and no cells.
struct Audit {
  Interval pitch_deg;
  Interval side_tilt_deg;

  void follow(const Site& site, const Route& route) {
    for (std::size_t point = 1; point < route.points.size(); ++point) {
      const Vec2 from = *site.frame.grid_point_of(route.points[point - 1].position);
      const Vec2 way = *site.frame.grid_point_of(route.points[point].position) - from;
      const Vec2 ahead = way / norm(way);
      for (int step = 0; step < 4 * norm(way); ++step) {
        const Vec2 at = from + ahead * (step / 4.0);
        const auto angle_deg = [&](Vec2 axis) {
          return slope_deg((height_at(site.height_m, at + axis) - height_at(site.height_m, at - axis)) / 2);
        };
        pitch_deg.include(std::abs(angle_deg(ahead)));
        side_tilt_deg.include(std::abs(angle_deg({-ahead.y, ahead.x})));
      }
    }
  }
};

/// Cells under 8 degrees over 5 by 5. With `hard`, one from each 20 m square, which favours ledges and hilltops.
std::vector<Cell> level_spots(const Site& site, bool hard) {
  std::map<Cell, Cell> spots;
  for_each_cell("", site.size(), [&](Cell cell) {
    int level = 0;
    site.size().for_each_near(cell, {2, 2}, [&](Cell near) {
      level += norm(rise_per_cell(site.height_m, near)) < std::tan(to_radians(8)) ? 1 : 0;
    });
    if (level == 25) spots[hard ? Cell{cell.col / 20, cell.row / 20} : cell] = cell;
  }).finish();
  std::vector<Cell> cells;
  cells.reserve(spots.size());
  for (const auto& [key, cell] : spots) cells.push_back(cell);
  return cells;
}

TEST_CASE("Level spots on real terrain are joined by sparse routes that pass an audit") {
  const std::string name =
      GENERATE("mdrs_urc2024_site_1m_cog.tif", "utah_rock_canyon_1m_cog.tif", "utah_slate_canyon_1m.tif");
  const bool hard = GENERATE(false, true);
  CAPTURE(name, hard);
  const Site site = load(files_at(sample("dem/" + name)));
  const std::vector<Cell> spots = level_spots(site, hard);
  Planner planner = planner_for(site);
  Random random(1);
  const auto any_spot = [&] {
    return centre_of(spots[static_cast<std::size_t>(random.below(static_cast<int>(spots.size())))]);
  };
  const int pairs = trials(name.starts_with("mdrs") ? 100 : 10);
  Audit audit;
  double routed = 0;
  double length_m = 0;
  double points = 0;
  for (int pair = 0; pair < pairs;) {
    const Vec2 from = any_spot();
    const Vec2 to = any_spot();
    if (norm(to - from) < 100) continue;
    ++pair;
    failure_of([&] {
      const Route route = planner.plan({{site.frame.position_of(from)}, {site.frame.position_of(to)}}).finish();
      audit.follow(site, route);
      ++routed;
      length_m += route.measures.length_m;
      points += static_cast<double>(route.points.size());
    });
  }
  CHECK(routed / pairs >= 0.97);
  CHECK(length_m / points >= 15);
  CHECK(audit.pitch_deg.high <= 36 + 3);
  CHECK(audit.side_tilt_deg.high <= 25 + 3);
}

}  // namespace
}  // namespace cairn::test
