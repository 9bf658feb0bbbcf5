#include <numbers>

#include "cairn/base/random.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// A zone, judged by looking at every one of its sides.
struct PlainZone {
  explicit PlainZone(Zone given) : zone(std::move(given)) {
    for (const std::vector<Position>& ring : zone.rings) {
      for (std::size_t corner = 0; corner + (zone.is_fence ? 1 : 0) < ring.size(); ++corner)
        sides.push_back({std::get<Vec2>(ring[corner]), std::get<Vec2>(ring[(corner + 1) % ring.size()])});
    }
  }

  [[nodiscard]] bool forbids(Vec2 point) const {
    const auto crossed = std::ranges::count_if(sides, [&](const Segment& side) {
      const auto [from, to] = side;
      return (from.y > point.y) != (to.y > point.y) &&
             from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) < point.x;
    });
    return !zone.is_fence && (crossed % 2 == 1) != zone.is_keep_in;
  }

  [[nodiscard]] double gap_m(const Segment& line) const {
    double least_m = HUGE_VAL;
    for (const Segment& side : sides) least_m = std::min(least_m, distance(line, side) - zone.radius_m);
    return forbids(line.from) ? -HUGE_VAL : least_m;
  }

  Zone zone;
  std::vector<Segment> sides;
};

/// Corners fall on quarters of a metre, so that many lie just on a cell's centre or edge.
std::vector<Position> ragged_ring(Vec2 centre, Interval radius_m, int corners, Random& random) {
  std::vector<Position> ring;
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / corners;
    const Vec2 offset = Vec2{std::cos(angle), std::sin(angle)} * random.uniform(radius_m.low, radius_m.high);
    ring.emplace_back(as_vector(cell_at((centre + offset) * 4)) / 4);
  }
  return ring;
}

std::vector<Zone> motley_zones(Random& random) {
  const auto place = [&] { return as_vector({random.below(216), random.below(216)}) / 4 - Vec2{3, 3}; };
  const Vec2 centre = place();
  std::vector<Zone> zones{{.rings = {ragged_ring(centre, {7, 14}, 60, random), ragged_ring(centre, {3, 6}, 9, random)}},
                          {.rings = {{place(), place(), place()}}, .radius_m = 0, .is_fence = true},
                          {.rings = {ragged_ring({24, 24}, {22, 30}, 30, random)}, .is_keep_in = true}};
  for (int count = 0; count < 7; ++count) {
    zones.push_back({.rings = {ragged_ring(place(), {0.5, 2}, 4, random)}});
    zones.push_back({.rings = {{place()}}, .radius_m = random.uniform(0.1, 3)});
  }
  zones.push_back(zones[3]);
  return zones;
}

TEST_CASE("Indexed zones give the very answers that a look at every side does") {
  const Vec2 cell_m = GENERATE(Vec2{1, 1}, Vec2{2, 0.5});
  const Site site =
      dem({static_cast<int>(48 / cell_m.x), static_cast<int>(48 / cell_m.y)}, [](Vec2) { return 0; }, cell_m);
  Random random(1);
  for (int trial = 0; trial < trials(2); ++trial) {
    const std::vector<Zone> zones = motley_zones(random);
    const std::vector<PlainZone> plain(zones.begin(), zones.end());
    std::vector<double> gaps_m(zones.size());
    const auto least_gap_m = [&](Vec2 from, Vec2 to) {
      std::ranges::transform(plain, gaps_m.begin(),
                             [&](const PlainZone& zone) { return zone.gap_m({from * cell_m, to * cell_m}); });
      return std::ranges::min(gaps_m);
    };
    const Rover rover{.width_m = 1, .position_error_m = trial % 3 == 1 ? 0 : 1.5, .min_margin_m = 0.25 * (trial % 2)};
    const Planner open = planner_for(site, rover);
    Planner zoned = planner_for(site, rover);
    // By way of other zones, so that only some rows are worked out again.
    zoned.set_zones({zones.begin(), zones.end() - 2}).finish();
    zoned.set_zones(zones).finish();
    const MoveGraph& graph = zoned.graph();
    const Keepout& keepout = graph.surface().keepout();

    for (int query = 0; query < 1500; ++query) {
      const Vec2 from = Vec2{random.uniform(-5, 53), random.uniform(-5, 53)} / cell_m;
      const Vec2 to = from + Vec2{random.uniform(-1, 1), random.uniform(-1, 1)} * (query % 3 * (query % 11));
      const double margin_m = random.uniform(0, 4);
      const double gap_m = least_gap_m(from, to);
      const auto first = std::ranges::find_if(gaps_m, [&](double each_m) { return each_m < margin_m; });
      REQUIRE(std::cmp_equal(keepout.zone_near(from, to, margin_m).value_or(zones.size()), first - gaps_m.begin()));
      REQUIRE(keepout.gap_m(from, to, margin_m) == std::clamp(gap_m, 0.0, margin_m));
      const Segment line_m{from * cell_m, to * cell_m};
      const auto nearest =
          keepout.nearest(line_m, 0, margin_m, [&](const Segment& side) { return distance(line_m, side); });
      REQUIRE(std::cmp_equal(nearest.zone.value_or(zones.size()),
                             (gap_m < margin_m ? std::ranges::min_element(gaps_m) : gaps_m.end()) - gaps_m.begin()));
    }
    int wrong_moves = 0;
    for_each_cell("", site.size(), [&](Cell cell) {
      for (std::size_t move = 0; move < moves.size(); ++move) {
        const double margin_m = least_gap_m(centre_of(cell), centre_of(cell + moves[move])) - rover.width_m / 2;
        const bool is_allowed = open.graph().allows(cell, move) && margin_m >= rover.min_margin_m;
        const Node node = graph.node_at(cell);
        const std::size_t grade =
            std::max(open.graph().margin_grade(node, move), graph.margin_cost().grade_of(margin_m));
        wrong_moves +=
            graph.allows(cell, move) != is_allowed || (is_allowed && graph.margin_grade(node, move) != grade) ? 1 : 0;
      }
    }).finish();
    CHECK(wrong_moves == 0);
  }
}

TEST_CASE("Few of 10,000 sides are looked at") {
  std::vector<Box> boxes;
  Zone ring{.rings = {{}}};
  for (int corner = 0; corner < 10'000; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / 10'000;
    const Vec2 point = Vec2{std::cos(angle), std::sin(angle)} * 400;
    boxes.push_back(widened(Segment{point, point}.bounds(), 0.2));
    ring.rings[0].emplace_back(point);
  }
  int boxes_tested = 0;
  std::vector<std::size_t> found;
  BoxTree(boxes).search([&](const Box& box) { return ++boxes_tested > 0 && box.contains({400, 0}); },
                        [&](std::size_t item) { found.push_back(item); });
  CHECK(std::ranges::count(found, 0) == 1);
  CHECK((boxes_tested < 60 && found.size() < 20));

  // A quarter of the sides are in the box around this line.
  const Site site = dem({10, 10}, [](Vec2) { return 0; });
  const Segment line_m{{570, 0}, {0, 570}};
  int sides_tested = 0;
  const auto nearest = Keepout({ring}, site.frame, site.size()).nearest(line_m, 0, 5, [&](const Segment& side) {
    ++sides_tested;
    return distance(line_m, side);
  });
  CHECK_THAT(nearest.gap_m, WithinAbs(570 / std::numbers::sqrt2 - 400, 1e-3));
  CHECK(sides_tested < 400);
}

}  // namespace
}  // namespace cairn::test
