// Against NumPy and SciPy, by way of peers/solve_obstacles.py, and against published figures.
#include "cairn/base/json.hpp"
#include "cairn/obstacles/draw.hpp"
#include "cairn/obstacles/internal/blake2b.hpp"
#include "cairn/obstacles/judge.hpp"
#include "cairn/obstacles/moving_ai.hpp"
#include "obstacles/support.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

Json peer(const std::string& key) { return Json::parse(read_file(fixture("../peers/obstacles.json"))).at(key); }

bool is_full() { return trials(1) > 1; }

Mask mask_of_shapes(const Json& shapes, int side) {
  Mask mask({side, side});
  for (const Json& values : shapes) {
    const Superellipse shape{{values[1], values[0]}, {values[2], values[3]}, values[4], values[5]};
    for (const Run run : Rasteriser(shape).runs(mask.size())) std::ranges::fill(cells_of(mask, run), 1);
  }
  return mask;
}

void check_costs(const Grid<double>& height_m, const Json& expected) {
  const Mask mask = mask_of_shapes(expected["shapes"], expected["side"]);
  const Endpoints ends{mask.size().cell_of(expected["start"]), mask.size().cell_of(expected["goal"])};
  for (const std::string variant : {"free", "cut", "strict", "penalty"}) {
    World world(height_m, {.corners = variant == "strict" ? Corners::strict : Corners::cut});
    if (variant != "free") world.add_obstacles(mask, variant == "penalty" ? std::optional(1e8) : std::nullopt);
    for (const Objective& objective : objectives) {
      CAPTURE(variant, objective.name);
      const Json& cost = expected["costs"][objective.name][variant];
      const std::optional<GridRoute> route = route_in(world, objective.name, ends);
      REQUIRE(route.has_value() != cost.is_null());
      if (route) CHECK_THAT(route->cost, WithinRel(cost.get<double>(), 1e-9));
    }
  }
}

TEST_CASE("Shapes cover the cells that NumPy finds", "[obstacles]") {
  for (const Json& expected : peer("shapes")) {
    CAPTURE(expected.dump());
    const Mask mask = mask_of_shapes(Json::array({expected["shape"]}), 64);
    std::size_t index_sum = 0;
    for (std::size_t index = 0; index < mask.values().size(); ++index) index_sum += index * mask.values()[index];
    CHECK(std::ranges::count(mask.values(), 1) == expected["cells"].get<int>());
    CHECK(index_sum == expected["index_sum"].get<std::size_t>());
  }
}

TEST_CASE("Exponents have the deciles of SciPy's distributions", "[obstacles]") {
  const Json laws = peer("deciles");
  for (const auto& law : laws.items()) {
    const Settings settings = read_settings("obstacles: {shape: {n: {distribution: " + law.key() + "}}}");
    Random random(1);
    std::vector<double> exponents(40'000);
    std::ranges::generate(exponents, [&] { return draw_exponent(settings, random); });
    for (std::size_t tenth = 1; tenth < 10; ++tenth) {
      CAPTURE(law.key(), tenth);
      const double decile = law.value()[tenth - 1];
      const auto below = std::ranges::count_if(exponents, [&](double exponent) { return exponent < decile; });
      // Four standard errors.
      CHECK_THAT(static_cast<double>(below) / 40'000, WithinAbs(0.1 * static_cast<double>(tenth), 0.01));
    }
  }
}

TEST_CASE("Scene seeds are PASSAGE's, and digests are hashlib's", "[obstacles]") {
  CHECK(sample_seed(42, 64, 0) == 3665393705694730169U);
  CHECK(sample_seed(42, 256, 24, "validation") == 5548993472998125396U);
  const Json digests = peer("digests");
  for (const auto& digest : digests.items()) {
    CHECK(fmt::format("{:016x}", blake2b_64(std::string(std::stoul(digest.key()), 'x'))) ==
          digest.value().get<std::string>());
  }
}

TEST_CASE("Costs on made-up ground equal SciPy's Dijkstra", "[obstacles]") {
  check_costs(rough_ground<double>({48, 48}), peer("made_up"));
}

TEST_CASE("Costs on crops of real terrain equal SciPy's Dijkstra", "[obstacles]") {
  const std::string name =
      GENERATE("dem/N43E006.hgt", "dem/exploradores_aster_30m.tif", "dem/utah_slate_canyon_1m.tif");
  CAPTURE(name);
  const Site site = load(files_at(sample(name)));
  const Json expected = peer(name);
  const Cell origin{expected["col"], expected["row"]};
  Grid<double> crop({expected["side"], expected["side"]});
  for_each_cell("", crop.size(), [&](Cell cell) {
    crop[cell] = site.height_m[{origin.col + cell.col, site.size().rows - 1 - origin.row - cell.row}];
  }).finish();
  check_costs(crop, expected);
}

TEST_CASE("The distances between two routes are SciPy's", "[obstacles]") {
  const Json expected = peer("separation");
  const auto cells = [&](const char* key) {
    std::vector<Cell> route;
    for (const Json& cell : expected[key]) route.push_back({cell[1], cell[0]});
    return route;
  };
  const Separation found = separation(cells("route"), cells("reference"));
  CHECK_THAT(found.assd, WithinRel(expected["assd"].get<double>(), 1e-12));
  CHECK_THAT(found.hausdorff_p95, WithinRel(expected["hausdorff_p95"].get<double>(), 1e-12));
}

TEST_CASE("Moving AI scenarios have their listed lengths", "[obstacles]") {
  const auto [name, unreachable] =
      GENERATE(std::pair{"arena", 0}, std::pair{"rmtst01", 2}, std::pair{"maze512-32-9", 0});
  const Mask walls = read_moving_ai_map(read_file(sample(fmt::format("movingai/{}.map", name))));
  std::vector<Scenario> scenarios =
      read_scenarios(read_file(sample(fmt::format("movingai/{}.map.scen", name))), walls.size());
  if (!is_full() && scenarios.size() > 1000)
    std::erase_if(scenarios, [seen = 0](Scenario) mutable { return ++seen % 40 != 0; });
  World world(Grid<double>(walls.size()), moving_ai_rules);
  world.add_obstacles(walls);
  const std::vector<std::optional<double>> lengths = solve_scenarios(world, scenarios).finish();
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    CAPTURE(name, index);
    REQUIRE_THAT(lengths[index].value_or(0), WithinAbs(scenarios[index].listed_length, 0.005));
  }
  CHECK(std::ranges::count(lengths, std::optional<double>()) == unreachable);
}

TEST_CASE("The published share of disconnected scenes is reproduced", "[obstacles]") {
  const auto [side, published] = GENERATE(std::pair{64, 0.00409}, std::pair{128, 0.00340}, std::pair{256, 0.00278});
  const int count = is_full() ? 200'000 : 10'000;
  const MaskStatistics found = survey_masks({}, side, count, 42, Corners::cut).finish();
  CHECK_THAT(1.0 * found.disconnected / count,
             WithinAbs(published, 3 * std::sqrt(published * (1 - published) / count)));
  CHECK(found.max_coverage <= 0.3);
}

}  // namespace
}  // namespace cairn::test
