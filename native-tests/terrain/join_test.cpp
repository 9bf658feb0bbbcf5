#include "cairn/base/random.hpp"
#include "cairn/terrain/step.hpp"
#include "support/checks.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

/// A slope, with a real ledge 0.6 m high that runs east across both surveys.
double ledged_slope_m(Vec2 at_m) { return 1400 + 0.1 * at_m.x + (at_m.y > 30 ? 0.6 : 0); }

/// Ground points from `west_m` to `east_m`, and 40 m north.
std::string strip_cloud(double west_m, double east_m, const HeightFunction& height_m) {
  const Vec2 corner{west_m, 0};
  std::vector<LasPoint> points =
      scan({east_m - west_m, 40}, 6, [&](Vec2 at_m) { return height_m(at_m + corner); }, 0.01);
  for (LasPoint& point : points) point.xy = point.xy + corner;
  return las_bytes(points);
}

std::string strip_model(double west_m, double east_m, const HeightFunction& height_m) {
  const int cols = static_cast<int>(east_m - west_m);
  std::string text = fmt::format("ncols {}\nnrows 40\nxllcorner {}\nyllcorner 0\ncellsize 1\n", cols, west_m);
  for (int row = 39; row >= 0; --row) {
    for (int col = 0; col < cols; ++col)
      text += fmt::format("{:.3f} ", height_m(centre_of({col, row}) + Vec2{west_m, 0}));
  }
  return text;
}

/// "new" runs from 0 to 40 m east, and "old" from `west_m` to 70 m. Their files sort the other way.
Site two_surveys(bool are_clouds, double west_m, const HeightFunction& old_height_m, LoadOptions options = {}) {
  const auto strip = are_clouds ? strip_cloud : strip_model;
  const std::string extension = are_clouds ? ".las" : ".asc";
  options.sources = {{"new", "b" + extension}, {"old", "a" + extension}};
  return load({{"b" + extension, strip(0, 40, ledged_slope_m)}, {"a" + extension, strip(west_m, 70, old_height_m)}},
              options);
}

/// The worst step along a line from west to east, inside cells or between them. Unknown ground is infinite.
double worst_step_along(const Site& site, double north_m, Interval east_m = {3, 67}) {
  double worst_m = 0;
  for (int east = static_cast<int>(east_m.low); east < east_m.high; ++east) {
    const Cell cell = cell_at(site.frame.grid_point_of(Vec2{east + 0.5, north_m}).value());
    const double inside_m = site.is_known(cell) ? site.roughness_m.value_or(cell, 0) : HUGE_VAL;
    worst_m = std::max({worst_m, inside_m, StepGauge(site.frame.cell_m()).step_m(site.height_m, cell)});
  }
  return worst_m;
}

TEST_CASE("an offset between surveys that overlap is measured and taken out, and real ledges stay") {
  const bool are_clouds = GENERATE(true, false);
  const double offset_m = GENERATE(0.4, -21.0);
  const Site site = two_surveys(are_clouds, 20, [&](Vec2 at_m) { return ledged_slope_m(at_m) + offset_m; });
  CHECK(site.facts.name == "new with old");
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring(offset_m > 0 ? "lay 0.40 m above it, and was lowered"
                                                                         : "lay 21.00 m below it, and was raised"));
  for (const double north_m : {5.5, 12.5, 20.5}) CHECK(worst_step_along(site, north_m) < 0.06);
  for (const double east_m : {10, 30, 40, 60}) {
    CHECK_THAT(height_of(site, Vec2{east_m, 15}), WithinAbs(ledged_slope_m({east_m, 15}), 0.03));
    CHECK(worst_step_along(site, 30.2, {east_m, east_m + 1}) > 0.3);
  }
}

TEST_CASE("a step between surveys that only meet is measured, and left as a ledge") {
  const bool are_clouds = GENERATE(true, false);
  const Site site = two_surveys(are_clouds, 40, [](Vec2 at_m) { return ledged_slope_m(at_m) + 0.5; });
  CHECK_THAT(joined(site.facts.warnings), Matches(".*step of about 0.(49|50|51) m at the seam.*"));
  CHECK_THAT(worst_step_along(site, 10.5), WithinAbs(0.5, 0.05));

  const Site smooth = two_surveys(are_clouds, 40, ledged_slope_m);
  CHECK_THAT(joined(smooth.facts.warnings),
             ContainsSubstring("old fills in beside new") && !ContainsSubstring("step of about"));
  CHECK(worst_step_along(smooth, 10.5) < 0.06);
}

/// A slope of 70 by 40 m, cut in two along a line that is straight north for even seeds and diagonal for odd ones.
Site split_survey(unsigned seed, double offset_m, double gap_m) {
  Random random(seed);
  const Vec2 through_m{random.uniform(33, 37), 20};
  const double angle = seed % 2 == 0 ? 0 : random.uniform(-0.8, 0.8);
  std::vector<LasPoint> west;
  std::vector<LasPoint> east;
  for (LasPoint point : scan({70, 40}, 6, [](Vec2 at_m) { return 1400 + dot(at_m, {0.15, 0.05}); }, 0.01)) {
    const double beyond_m = dot(point.xy - through_m, {std::cos(angle), std::sin(angle)});
    if (beyond_m < 0) west.push_back(point);
    point.z += offset_m;
    if (beyond_m >= gap_m) east.push_back(point);
  }
  LoadOptions options;
  options.sources = {{"west", "a.las"}, {"east", "b.las"}};
  return load({{"a.las", las_bytes(west)}, {"b.las", las_bytes(east)}}, options);
}

TEST_CASE("surveys that abut are joined wherever the cut falls, and an offset stays a whole step") {
  const unsigned seed = GENERATE(range(0U, 16U));
  CAPTURE(seed);
  const Site level = split_survey(seed, 0, 0);
  const Site raised = split_survey(seed, 0.5, 0);
  CHECK_THAT(joined(level.facts.warnings), ContainsSubstring("They meet smoothly"));
  CHECK_THAT(joined(raised.facts.warnings), Matches(".*step of about 0.(49|50|51) m at the seam.*"));
  for (int north = 3; north < 37; ++north) {
    CHECK(worst_step_along(level, north + 0.5) < 0.06);
    // The gauge reads up to double where the seam has a tooth one cell wide, so the heights give the step's size.
    CHECK(worst_step_along(raised, north + 0.5) > 0.44);
    double highest_m = 0;
    for (int east = 3; east < 67; ++east) {
      const Vec2 at_m = centre_of({east, north});
      highest_m = std::max(highest_m, height_of(raised, at_m + Vec2{1, 0}) - height_of(raised, at_m) - 0.15);
    }
    CHECK_THAT(highest_m, WithinAbs(0.5, 0.06));
  }
}

TEST_CASE("a wide gap between surveys stays unknown, and the warning says so") {
  const Site site = split_survey(GENERATE(range(0U, 6U)), 0, 6);
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("They do not meet, and no route crosses the gap"));
  for (int north = 3; north < 37; ++north) CHECK(std::isinf(worst_step_along(site, north + 0.5)));
}

TEST_CASE("a fence that crosses the seam has no hole in it") {
  std::array<std::vector<LasPoint>, 2> halves;
  for (LasPoint point : scan({70, 40}, 6, [](Vec2) { return 1400; }, 0.01)) {
    std::vector<LasPoint>& half = halves.at(point.xy.x < 35.5 ? 0 : 1);
    half.push_back(point);
    point.z += 1;
    point.classification = 1;
    if (std::abs(point.xy.y - 20.5) < 0.5) half.push_back(point);
  }
  LoadOptions options;
  options.sources = {{"west", "a.las"}, {"east", "b.las"}};
  const Site site = load({{"a.las", las_bytes(halves[0])}, {"b.las", las_bytes(halves[1])}}, options);
  const Cell seam = cell_at(site.frame.grid_point_of(Vec2{35.5, 20.5}).value());
  CHECK(site.is_known(seam));
  CHECK(std::ranges::any_of(site.clutter, [&](Clutter entry) {
    return entry.cell_index == site.size().index_of(seam) && entry.height_cm > 80;
  }));
}

TEST_CASE("a hole in surveys that overlap is not bridged") {
  const auto holed = [](double west_m) {
    return strip_model(0, 70, [=](Vec2 at_m) { return at_m.x > west_m && at_m.x < west_m + 2 ? -9999 : 1400; });
  };
  const auto with_no_data = [](std::string text) {
    return text.insert(text.find("cellsize 1\n") + 11, "NODATA_value -9999\n");
  };
  LoadOptions options;
  options.sources = {{"new", "b.asc"}, {"old", "a.asc"}};
  const Site site = load({{"b.asc", with_no_data(holed(30))}, {"a.asc", with_no_data(holed(29))}}, options);
  CHECK(std::isinf(worst_step_along(site, 10.5, {30, 31})));
  CHECK(worst_step_along(site, 10.5, {31, 67}) == 0);
}

TEST_CASE("surveys that differ by more than an offset are not forced to match") {
  const Site site = two_surveys(false, 20, [](Vec2 at_m) { return ledged_slope_m(at_m) / 0.3048; });
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("too uneven to correct") && ContainsSubstring("in feet") &&
                                              ContainsSubstring("step of about"));
}

TEST_CASE("a survey whose cells lie between the first's keeps its ledges") {
  const Site site =
      two_surveys(false, 20.5, [](Vec2 at_m) { return ledged_slope_m(at_m) + (at_m.x > 55.4 ? 0.5 : 0); });
  CHECK(worst_step_along(site, 10.5, {3, 52}) < 0.01);
  CHECK(worst_step_along(site, 10.5, {54, 57}) > 0.49);
}

TEST_CASE("a survey with nothing in the bounds is left out, with a warning") {
  const Site site = two_surveys(false, 40, ledged_slope_m, {.bounds = {{45, 5, 65, 35}}});
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("new was left out"));
  CHECK(site.known_share() == 1);
}

TEST_CASE("the points model's nodes come from one survey at each place") {
  const Site site = two_surveys(true, 20, [](Vec2 at_m) { return ledged_slope_m(at_m) + 2; }, {.nodes = Thinning{}});
  const auto& nodes = site.nodes.value().points;
  CHECK(std::ranges::any_of(nodes, [](const auto& node) { return node[0] > 60; }));
  CHECK(std::ranges::all_of(nodes, [](const auto& node) {
    return node[1] > 29 || std::abs(node[2] - ledged_slope_m({node[0], node[1]})) < 0.05;
  }));
}

}  // namespace
}  // namespace cairn::test
