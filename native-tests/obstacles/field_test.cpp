#include <numbers>

#include "cairn/base/portable_math.hpp"
#include "cairn/obstacles/draw.hpp"
#include "obstacles/support.hpp"

namespace cairn::test {
namespace {

/// Covers the nine cells around its centre.
Superellipse block_at(Cell centre) { return {centre, {1.4, 1.4}, 0, 80}; }

/// Places the listed blocks, the last again and again, on 10 by 10 cells with an endpoint in the last corner.
std::pair<Field, std::string> place_blocks(std::vector<Cell> centres, double target, std::size_t rounds) {
  std::string verdicts;
  const Field field =
      place({.size = {10, 10},
             .ratio_target = target,
             .max_rounds = rounds,
             .endpoints = {{9, 9}},
             .draw_shape = [&] { return block_at(centres[std::min(verdicts.size(), centres.size() - 1)]); },
             .on_candidate = [&](const Candidate& drawn) { verdicts += "+eT"[static_cast<int>(drawn.verdict)]; }})
          .finish();
  return {field, verdicts};
}

TEST_CASE("A positive angle turns a shape clockwise", "[obstacles]") {
  const Rasteriser bar({{0, 0}, {5, 1}, std::numbers::pi / 4, 2});
  CHECK(bar.covers({3, 3}));
  CHECK_FALSE(bar.covers({3, -3}));
}

TEST_CASE("A shape's runs are the cells that it covers, one by one", "[obstacles]") {
  Random random(2);
  const GridSize size{40, 30};
  for (int trial = 0; trial < trials(400); ++trial) {
    const Superellipse shape{draw_cell({60, 50}, random) - Cell{10, 10},
                             {random.uniform(0.2, 30), random.uniform(0.2, 6)},
                             random.uniform(0, 7),
                             std::exp(random.uniform(-1, 5))};
    const Rasteriser rasteriser(shape, {1, random.uniform(0.5, 2)});
    Mask from_runs(size);
    for (const Run run : rasteriser.runs(size)) {
      for (std::uint8_t& times : cells_of(from_runs, run)) ++times;
    }
    Mask from_cells(size);
    for_each_cell("", size, [&](Cell cell) { from_cells[cell] = rasteriser.covers(cell) ? 1 : 0; }).finish();
    REQUIRE(from_runs == from_cells);
  }
}

TEST_CASE("A shape covers just the cells that its formula does", "[obstacles]") {
  Random random(3);
  for (int trial = 0; trial < trials(60); ++trial) {
    // Upright diamonds and ellipses with whole axes pass exactly through cells.
    const bool is_exact = trial % 4 == 0;
    const Vec2 axes{1 + random.below(100) / 2.0, 1 + random.below(100) / 2.0};
    const double angle_rad = is_exact ? 0 : random.uniform(0, 7);
    const double exponent = is_exact ? 1 + random.below(2) : std::exp(random.uniform(0, trial % 2 == 0 ? 1 : 9));
    const Rasteriser rasteriser({{72, 72}, axes, angle_rad, exponent});
    const Vec2 axis = portable::direction(angle_rad);
    int wrong = 0;
    for_each_cell("", {145, 145}, [&](Cell cell) {
      const Vec2 offset = as_vector(cell - Cell{72, 72});
      const double sum = std::pow(std::abs(dot(axis, offset) / axes.x), exponent) +
                         std::pow(std::abs(cross(axis, offset) / axes.y), exponent);
      wrong += rasteriser.covers(cell) == (sum <= 1) ? 0 : 1;
    }).finish();
    CAPTURE(trial);
    REQUIRE(wrong == 0);
  }
}

TEST_CASE("Placement stops by each of its three rules", "[obstacles]") {
  SECTION("A shape that meets the target stays, and one that exceeds it does not") {
    const auto [field, verdicts] = place_blocks({{1, 1}, {5, 1}, {1, 5}}, 0.18, 200);
    CHECK(std::tuple(verdicts, field.stop, field.ratio_actual) == std::tuple("++T", Stop::target_reached, 0.18));
    CHECK(std::ranges::count(field.mask.values(), 1) == 18);
  }
  SECTION("The tenth shape in a row on an endpoint ends it, and each round counts afresh") {
    std::vector<Cell> centres(9, {8, 8});
    centres.insert(centres.end(), {{1, 1}, {8, 8}});
    const auto [field, verdicts] = place_blocks(centres, 0.09, 200);
    CHECK(std::tuple(verdicts, field.stop) == std::tuple("eeeeeeeee+eeeeeeeeee", Stop::endpoints_in_the_way));
  }
  SECTION("A shape that adds nothing uses a round") {
    const auto [field, verdicts] = place_blocks({{1, 1}}, 0.5, 3);
    CHECK(std::tuple(verdicts, field.stop, field.ratio_actual) == std::tuple("+++", Stop::out_of_rounds, 0.09));
  }
  SECTION("With a target of zero, nothing is drawn") {
    const auto [field, verdicts] = place_blocks({{1, 1}}, 0, 200);
    CHECK(std::tuple(verdicts, field.stop) == std::tuple("", Stop::no_target));
  }
}

TEST_CASE("Widths and heights are whole cells, from the least to the most", "[obstacles]") {
  Random random(3);
  Box seen;
  for (int trial = 0; trial < 3000; ++trial) {
    const Vec2 extent = draw_shape({}, {256, 64}, random).semi_axes * 2;
    REQUIRE(extent == as_vector(cell_at(extent)));
    seen.include(extent);
  }
  CHECK(seen == Box{{5, 64}, {2, 16}});
}

TEST_CASE("A field leaves its endpoints free, and its record rebuilds it", "[obstacles]") {
  Random random(4);
  for (int trial = 0; trial < trials(100); ++trial) {
    const Endpoints ends = draw_endpoints({32, 32}, random);
    std::vector<Candidate> record;
    const Field field = draw_field({.ratio_max = 0.8}, {32, 32}, ends, random, [&](const Candidate& drawn) {
                          record.push_back(drawn);
                        }).finish();
    REQUIRE(field.mask[ends.start] + field.mask[ends.goal] == 0);
    REQUIRE(field.ratio_actual == static_cast<double>(std::ranges::count(field.mask.values(), 1)) / 1024);
    REQUIRE(field.ratio_actual <= field.ratio_target);
    REQUIRE(std::ranges::equal(placed_by(record, {32, 32}).values(), field.mask.values(),
                               [](std::uint32_t shape, int is_covered) { return (shape > 0) == (is_covered == 1); }));
  }
  CHECK(draw_field({.enabled = false}, {32, 32}, {{0, 0}, {1, 1}}, random).finish().ratio_target == 0);
}

TEST_CASE("Every key of the configuration is read, and what is outside obstacles: is passed over", "[obstacles]") {
  const Settings read = read_settings(R"(
resolutions: [64]
obstacles:
  enabled: no
  ratio_max: 0.5
  shape:
    size: {min_ratio: 0.1, max_ratio: 0.2}
    n: {min: 2, max: 3, distribution: {type: Log-Uniform, a: 4, b: 6, rate: 7}}
  generation: {candidates_per_mask: 8, max_attempts: 9}
  impassable: False
  obstacle_penalty: 1e3
)");
  CHECK(as_config(read) ==
        as_config({false, 0.5, 0.1, 0.2, 2, 3, Distribution::log_uniform, 4, 6, 7, 8, 9, false, 1e3}));
  CHECK(as_config(read_settings(as_config(read))) == as_config(read));
  CHECK(as_config(read_settings("obstacles:")) == as_config({}));
}

TEST_CASE("A bad setting is an error that names the key", "[obstacles]") {
  const auto [yaml, pattern] = GENERATE(table<std::string, std::string>({
      {"{shape: {n: {min: 90}}}", "shape.n.min is 90, which is above obstacles.shape.n.max"},
      {"{shape: {size: {max_ratio: 0.01}}}", "size.min_ratio is 0.02, which is above"},
      {"{shape: {n: {distribution: {type: normal}}}}", "distribution.type is .normal.; it must be one of log_uniform"},
      {"{shape: {n: {distribution: beta}}}", "distribution is .beta.; it must hold the keys"},
      {"{shape: {n: {distribution: {lambda: 0}}}}", "distribution.lambda is 0"},
      {"{ratio_max: 30}", "ratio_max is 30; it must be from 0 to 1"},
      {"{ratio_max: nan}", "ratio_max is nan"},
      {"{ratio_max: [1]}", "ratio_max is .*plain number"},
      {"{ratio_max: 0.1, ratio_max: 0.2}", "ratio_max is given twice"},
      {"{generation: {candidates_per_mask: 2.5}}", "candidates_per_mask is 2.5; it must be a whole"},
      {"{impassable: maybe}", "impassable is .maybe.; it must be true or false"},
      {"\n  ratio: 0.1", "Line 2: .ratio. is not a key of obstacles, whose keys are .*ratio_max"},
  }));
  const std::string text = "obstacles: " + yaml;
  CHECK_THAT(failure_of([&] { read_settings(text); }), Matches("bad_setting.*" + pattern + ".*"));
  CHECK_FAILS(read_settings("ratio_max: 0.1"), "no \"obstacles:\" key");
  CHECK_FAILS(read_settings(""), "no \"obstacles:\" key");
}

}  // namespace
}  // namespace cairn::test
