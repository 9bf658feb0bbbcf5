// Routes on real ground.
#include "cairn/base/random.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/simulate.hpp"
#include "rover/drive_audit.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

TEST_CASE("Two known missions have their known lengths") {
  const Site competition = load(files_at(sample("dem/mdrs_urc2024_site_1m_cog.tif")));
  const Route route = plan(
      competition, {LatLon{38.425776, -110.784407}, LatLon{38.426363, -110.785093}, LatLon{38.425900, -110.783112}},
      {.position_error_m = 0});
  CHECK_THAT(route.legs[0].measures.length_m, WithinAbs(104, 0.15 * 104));
  CHECK_THAT(route.legs[1].measures.length_m, WithinAbs(192, 0.15 * 192));

  const Site quarry = load(files_at(sample("lidar/isprs_samp53.laz")));
  CHECK_THAT(plan(quarry, {LatLon{48.936484, 8.928812}, LatLon{48.938734, 8.931021}}, {.position_error_m = 0})
                 .measures.length_m,
             WithinAbs(395, 0.15 * 395));
}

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

/// Random pairs of level spots at least 100 m apart. The first so many are always the same.
std::vector<std::vector<Waypoint>> level_pairs(const Site& site, bool hard, int count) {
  const std::vector<Cell> spots = level_spots(site, hard);
  Random random(1);
  const auto any_spot = [&] {
    return centre_of(spots[static_cast<std::size_t>(random.below(static_cast<int>(spots.size())))]);
  };
  std::vector<std::vector<Waypoint>> pairs;
  while (std::cmp_less(pairs.size(), count)) {
    const Vec2 from = any_spot();
    const Vec2 to = any_spot();
    if (norm(to - from) >= 100) pairs.push_back({{site.frame.position_of(from)}, {site.frame.position_of(to)}});
  }
  return pairs;
}

constexpr const char* competition_dem = "mdrs_urc2024_site_1m_cog.tif";

/// How routes with the default margin fare, beside those with none.
struct Tally {
  double routes = 0;
  DriveAudit::Tilts on_the_line;
  /// Within 1.5 degrees of the limits at 1.5 m off, leaving out 4 m at each end.
  double safe_off_line = 0;
  double safe_without_margin = 0;
  /// Poses that are not, and yet lie in no narrow stretch.
  int silent_poses = 0;
  double length_m = 0;
  double length_without_margin_m = 0;
  double corners = 0;
  double stops = 0;

  void add(const Site& site, const Route& route, const Route& without_margin) {
    ++routes;
    const DriveAudit audit(site, route);
    on_the_line.include(audit.tilts_on_the_line());
    const std::vector<double> unsafe_m = unsafe_places_m(audit);
    safe_off_line += unsafe_m.empty() ? 1 : 0;
    safe_without_margin += unsafe_places_m(DriveAudit(site, without_margin)).empty() ? 1 : 0;
    for (const double along_m : unsafe_m) {
      const auto covers = [&](const Narrow& narrow) {
        // The route's distances are over the ground, and so a little longer.
        return narrow.along_m.low - 2 <= along_m * 1.1 && along_m <= narrow.along_m.high + 2;
      };
      silent_poses += std::ranges::any_of(route.narrow, covers) ? 0 : 1;
    }
    length_m += route.measures.length_m;
    length_without_margin_m += without_margin.measures.length_m;
    corners += static_cast<double>(route.points.size()) - 2;
    stops += static_cast<double>(std::ranges::count(route.points, true, &RoutePoint::must_stop));
  }

  static std::vector<double> unsafe_places_m(const DriveAudit& audit) {
    std::vector<double> places_m;
    for (const DriveAudit::Pose& pose : audit.poses()) {
      const bool is_inner = Interval{4, audit.length_m() - 4}.contains(pose.along_m);
      if (is_inner && audit.tilts_near(pose, 1.5).past({}) > 1.5) places_m.push_back(pose.along_m);
    }
    return places_m;
  }
};

Tally tally_of(const std::string& name, bool hard, int count) {
  const Site site = load(files_at(sample("dem/" + name)));
  Planner planner = planner_for(site);
  Planner exact_planner = planner_for(site, {.position_error_m = 0});
  Tally tally;
  for (const std::vector<Waypoint>& pair : level_pairs(site, hard, count)) {
    tally.add(site, planner.plan(pair).finish(), exact_planner.plan(pair).finish());
  }
  return tally;
}

/// A row of the table in docs/rover-model.md, which is of 100 pairs.
struct Claim {
  std::string dem;
  bool is_hard = false;
  double safe_off_line = 0;
  double longer_percent = 0;
  double worst_pitch_deg = 0;
  double worst_side_tilt_deg = 0;
  double stops_percent = 0;
};

/// Each figure gets the half of a last digit that rounding took from it. A mean over fewer pairs gets more.
void check_claim(const Claim& claim, const Tally& tally) {
  CAPTURE(claim.dem, claim.is_hard, tally.routes, tally.safe_without_margin);
  CHECK(tally.on_the_line.pitch_deg <= claim.worst_pitch_deg + 0.05);
  CHECK(tally.on_the_line.side_deg <= claim.worst_side_tilt_deg + 0.05);
  CHECK(tally.routes - tally.safe_off_line <= 100 - claim.safe_off_line);
  CHECK(tally.silent_poses == 0);
  CHECK(tally.length_m / (tally.corners + 2 * tally.routes) >= 15);
  const bool is_whole_set = tally.routes == 100;
  const double longer_percent = 100 * (tally.length_m / tally.length_without_margin_m - 1);
  CHECK(longer_percent <= claim.longer_percent + (is_whole_set ? 0.05 : 3));
  CHECK(100 * tally.stops / tally.corners <= claim.stops_percent + (is_whole_set ? 0.5 : 3));
}

TEST_CASE("Level spots on the competition site have the README's figures") {
  const Tally tally = tally_of(competition_dem, false, 100);
  check_claim({competition_dem, false, 98, 0.5, 35.8, 24.6, 2}, tally);
  CHECK(tally.safe_without_margin == 73);
}

TEST_CASE("Level spots on real terrain are all joined by routes that are safe 1.5 m off the line") {
  const Claim claim = GENERATE(Claim{competition_dem, true, 99, 1.8, 34.7, 24.9, 2},
                               Claim{"utah_rock_canyon_1m_cog.tif", false, 100, 0.2, 36.0, 24.6, 0},
                               Claim{"utah_rock_canyon_1m_cog.tif", true, 100, 0.0, 36.0, 25.7, 1},
                               Claim{"utah_slate_canyon_1m.tif", false, 100, 0.6, 35.5, 25.9, 1},
                               Claim{"utah_slate_canyon_1m.tif", true, 99, 1.3, 36.7, 26.0, 2});
  check_claim(claim, tally_of(claim.dem, claim.is_hard, std::min(trials(30), 100)));
}

TEST_CASE("On real terrain a steered rover's every corner fits its radius, and no turn passes a limit") {
  const Site site = load(files_at(sample(std::string("dem/") + competition_dem)));
  const Rover rover{.width_m = 1, .length_m = 1.2, .max_side_tilt_deg = 22, .min_turn_radius_m = GENERATE(0.0, 2.0)};
  Planner planner = planner_for(site, rover);
  for (const std::vector<Waypoint>& mission : level_pairs(site, false, std::min(trials(15), 100))) {
    const Route route = planner.plan(mission, {.finish = Finish::start, .heading_deg = 40}).finish();
    const DriveAudit audit(site, route);
    REQUIRE(audit.tilts_on_the_line().past(rover) <= 1.5);
    REQUIRE(audit.tightest_radius_m() >= rover.min_turn_radius_m);
  }
}

/// The share of runs that break a limit, when each pair's exported file is read back and rehearsed.
double breach_share(const Site& site, const Rover& planned_for, const std::string& format, Autopilot follower) {
  Planner planner = planner_for(site, planned_for);
  const Planner real = planner_for(site, {.min_turn_radius_m = planned_for.min_turn_radius_m});
  const auto pairs = level_pairs(site, false, 20);
  double sum = 0;
  for (const std::vector<Waypoint>& pair : pairs) {
    MemorySink file;
    route_format(format).write(planner.plan(pair).finish(), file);
    const Simulation found = simulate(real.graph(), read_route(file.bytes, FrameKind::geographic).waypoints,
                                      {.follower = follower, .runs = 20})
                                 .finish();
    REQUIRE(found.unfinished_share == 0);
    sum += found.breach_share;
  }
  return sum / static_cast<double>(pairs.size());
}

TEST_CASE("Exported missions on the competition site rehearse safely, and do not without their margin") {
  const Site site = load(files_at(sample(std::string("dem/") + competition_dem)));
  const auto [format, follower] =
      GENERATE(table<std::string, Autopilot>({{"waypoints", Autopilot::ardupilot}, {"plan", Autopilot::px4}}));
  CAPTURE(format);
  CHECK(breach_share(site, {}, format, follower) <= 0.02);
  CHECK(breach_share(site, {.min_turn_radius_m = 2}, format, follower) <= 0.02);
  CHECK(breach_share(site, {.position_error_m = 0}, format, follower) >= 0.1);
}

}  // namespace
}  // namespace cairn::test
