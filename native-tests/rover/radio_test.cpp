#include "cairn/base/json.hpp"
#include "cairn/base/random.hpp"
#include "cairn/rover/relay.hpp"
#include "rover/field_run.hpp"

namespace cairn::test {
namespace {

/// As in see_from_mast.py.
Site masts_hills() {
  return dem({240, 200}, [](Vec2 at) {
    return 4 * std::sin(at.x / 17) * std::cos(at.y / 13) + 1.5 * std::sin((at.x + 2 * at.y) / 9);
  });
}

/// A ridge 6 m high, which the rover can drive over.
Site ridge_site() {
  return dem({160, 80}, [](Vec2 at) { return 6 * std::exp(-std::pow((at.x - 80.5) / 12, 2)); });
}

double agreement(const Site& site, const Json& mast, int stride) {
  const Sight sight =
      find_sight(site, {{mast["cell"][0], mast["cell"][1]}, mast["mast_m"], mast["antenna_m"], 2400}).finish();
  double same = 0;
  double count = 0;
  for (int row = 0; const Json& line : mast["rows"]) {
    for (int col = 0; const char seen : line.get<std::string>()) {
      same += sight.in_sight[Cell{col++, row} * stride] == seen - '0' ? 1 : 0;
      ++count;
    }
    ++row;
  }
  return same / count;
}

/// ITU-R P.526's, over the worst edge of a line that is followed in steps of half a metre.
double worst_edge_loss_db(const Site& site, const Antennas& antennas, Cell to) {
  const double length_m = norm(as_vector(to - antennas.from));
  const double from_m = site.height_m[antennas.from] + antennas.from_height_m;
  double nu = -1;
  for (int step = 2; step < 2 * length_m - 1; ++step) {
    const double share = step / (2 * length_m);
    const double above_m = height_at(site.height_m, lerp(centre_of(antennas.from), centre_of(to), share)) -
                           std::lerp(from_m, site.height_m[to] + antennas.to_height_m, share);
    nu = std::max(nu, above_m * std::sqrt(2 * antennas.frequency_mhz / 299.79 / (length_m * share * (1 - share))));
  }
  return nu > -0.78 ? 6.9 + 20 * std::log10(std::hypot(nu - 0.1, 1) + nu - 0.1) : 0;
}

TEST_CASE("Sight agrees with gdal_viewshed") {
  const Json peer = Json::parse(read_file(fixture("../peers/sight.json")));
  const Json& mast = peer["masts"][GENERATE(range(0U, 5U))];
  const Site site = mast["file"] == "hills" ? masts_hills() : load(files_at(sample(mast["file"])));
  CHECK(agreement(site, mast, peer["stride"]) > 0.995);
}

TEST_CASE("Behind a wall, the loss is that of a knife edge") {
  const Site site = dem({301, 301}, [](Vec2 at) { return std::abs(norm(at - Vec2{150.5, 150.5}) - 50) < 1 ? 5 : 0; });
  const double frequency_mhz = GENERATE(433, 2400);
  const Antennas antennas{{150, 150}, 3, 1, frequency_mhz};
  const Sight sight = find_sight(site, antennas).finish();
  for (const Cell cell :
       {Cell{250, 150}, Cell{20, 150}, Cell{150, 290}, Cell{150, 80}, Cell{230, 230}, Cell{60, 110}}) {
    CHECK(sight.in_sight[cell] == 0);
    CHECK_THAT(sight.loss_db[cell], WithinAbs(worst_edge_loss_db(site, antennas, cell), 1));
  }
  CHECK(sight.in_sight[{180, 160}] == 1);
  CHECK(sight.loss_db[{180, 160}] == 0);
}

TEST_CASE("Among hills, the loss is near that over the worst edge of each line") {
  const Site site = masts_hills();
  const Antennas antennas{{70, 120}, 3, 1, 900};
  const Sight sight = find_sight(site, antennas).finish();
  Random random(2);
  std::vector<double> errors_db;
  for (int trial = 0; trial < 1000; ++trial) {
    const Cell cell = cell_at({random.uniform(0, 240), random.uniform(0, 200)});
    errors_db.push_back(std::abs(sight.loss_db[cell] - worst_edge_loss_db(site, antennas, cell)));
    CHECK((sight.in_sight[cell] == 1 ? sight.loss_db[cell] <= 6 : sight.loss_db[cell] >= 6));
  }
  std::ranges::sort(errors_db);
  CHECK(errors_db[500] < 0.6);
  CHECK(errors_db[950] < 3);
}

TEST_CASE("The Earth's curve hides far ground, and unknown ground hides none") {
  Site sea = dem({400, 3}, [](Vec2) { return 0; }, {50, 50});
  sea.height_m[{1, 1}] = sea.height_m[{100, 1}] = unknown_height;
  const Sight sight = find_sight(sea, {{0, 1}, 3, 1, 2400}).finish();
  // The radio horizon is 4.12 km for the root of each height in metres: 11.26 km.
  CHECK(sight.in_sight[{222, 1}] == 1);
  CHECK(sight.in_sight[{228, 1}] == 0);
  CHECK(sight.in_sight[{100, 1}] == 0);
  CHECK(sight.loss_db[{100, 1}] == Sight::unknown_loss);
}

TEST_CASE("A route says where it is out of contact, and a suggested relay mends that") {
  const Site site = ridge_site();
  const std::vector<Waypoint> waypoints{{Vec2{20.5, 40.5}}, {Vec2{50.5, 40.5}}, {Vec2{140.5, 40.5}, "Post"}};
  Radio radio{.base = {Vec2{10, 40}}};
  Planner planner = planner_for(site);
  const Route route = planner.plan(waypoints, {.radio = radio}).finish();
  CHECK_THAT(route.contact.value().dark_m, WithinAbs(54, 3));
  CHECK(route.contact->dark_waypoints == std::vector<std::size_t>{2});
  CHECK(route.profile.loss_db.front() == 0);
  CHECK(route.profile.loss_db.back() > 20);
  CHECK_THAT(joined(route.warnings), ContainsSubstring("out of radio contact for") && ContainsSubstring("Post"));

  const RelaySpot relay = suggest_relay(planner.graph(), route).finish().value();
  CHECK_THAT(relay.covered_m, WithinAbs(route.contact->dark_m, 1));
  radio.relays = {relay.station};
  const Route mended = planner.plan(waypoints, {.radio = radio}).finish();
  CHECK(mended.contact.value().dark_m == 0);
  CHECK_FALSE(suggest_relay(planner.graph(), mended).finish());

  radio.relays = {{Vec2{130, 40}}};
  const Route unlinked = planner.plan(waypoints, {.radio = radio}).finish();
  CHECK(unlinked.contact.value().dark_m == route.contact->dark_m);
  CHECK_THAT(joined(unlinked.warnings), ContainsSubstring("Relay 1") && ContainsSubstring("no contact with the base"));
  // Through the one on the ridge, it has.
  radio.relays.push_back(relay.station);
  CHECK_THAT(joined(planner.plan(waypoints, {.radio = radio}).finish().warnings), !ContainsSubstring("Relay 1"));
  CHECK(planner.plan(waypoints, {.radio = Radio{.base = radio.base, .max_loss_db = 60}})
            .finish()
            .contact.value()
            .dark_m == 0);
}

TEST_CASE("A route can prefer contact") {
  // The straight way lies in the shadow of a knoll.
  const Site site = dem({120, 120}, [](Vec2 at) { return std::max(0.0, 8 - norm(at - Vec2{60, 45}) / 2); });
  const std::vector<Waypoint> waypoints{{Vec2{15.5, 70.5}}, {Vec2{105.5, 70.5}}};
  const auto dark_m = [&](double cost_factor) {
    return route_on(site, waypoints, {.radio = Radio{.base = {Vec2{60, 8}}, .cost_factor = cost_factor}})
        .contact.value()
        .dark_m;
  };
  CHECK(dark_m(1) > 25);
  CHECK(dark_m(20) < 1);
}

TEST_CASE("A radio that cannot be is refused") {
  const Site site = drawn({"........", "...#....", "........"});
  const auto find = [&](const Radio& radio) { return RadioCoverage::find(site, radio).finish(); };
  CHECK_FAILS(find({.base = {Vec2{90, 1}}}), "off_terrain: The base.*82 m off the terrain");
  CHECK_FAILS(find({.base = {Vec2{1, 1}}, .relays = {{Vec2{3.5, 1.5}}}}), "Relay 1.*unknown ground");
  CHECK_FAILS(find({.base = {Vec2{1, 1}, -1}}), "bad_setting.*mast_m");
  CHECK_FAILS(find({.base = {Vec2{1, 1}}, .frequency_mhz = 2.4}), "bad_setting.*frequency_mhz");
  CHECK(find({.base = {Vec2{8, 3}}}).shares().first == 1);
}

}  // namespace
}  // namespace cairn::test
