// clouds PLOTS [POINTS_PER_M2 NOISE_M [ROCK_HEIGHT_M]]
//   Loads generated drone surveys of PLOTS by PLOTS plots with default settings, and scores each against its truth.
//   The table goes to standard error, and the same figures to standard output as JSON.
#include <fmt/ranges.h>

#include "bench/measure.hpp"
#include "cairn/terrain/loader.hpp"
#include "support/drone_survey.hpp"

namespace cairn::bench {
namespace {

using test::Classes;

std::string score_flight(const test::Flight& flight, std::string_view classes) {
  const test::DroneSurvey survey(flight);
  MemorySink las;
  write_las(survey.points(), {.is_compressed = false}, las);
  const MemoryTree files({{"survey.las", std::move(las.bytes)}});
  std::optional<Site> site;
  const double ms = best_ms(1, [&] { site = load_site(files); });
  const test::GroundScore score = survey.score(Surface::assess(site.value(), {}).finish());
  const PointFacts& facts = site.value().facts.points.value();
  fmt::println(stderr, "{:>9g}{:>7.0f} cm  {:<10}{:>8.2f}%{:>7} of {}{:>9}{:>+8.1f} cm{:>7.1f} cm{:>8.2f} m{:>8.0f} ms",
               flight.points_per_m2, 100 * flight.noise_m, classes, 100 * score.blocked_share, score.missed_rocks,
               score.rocks, score.wall_misses + score.trench_misses, 100 * score.bias_m,
               100 * facts.noise_m.value_or(0), facts.smallest_step_m.value_or(0), ms);
  return fmt::format(
      R"({{"points_per_m2": {}, "noise_m": {}, "classes": "{}", "blocked_share": {}, "rocks": {}, "missed_rocks": {}, )"
      R"("breaches": {}, "bias_m": {}, "ms": {}}})",
      flight.points_per_m2, flight.noise_m, classes, score.blocked_share, score.rocks, score.missed_rocks,
      score.wall_misses + score.trench_misses, score.bias_m, ms);
}

void score_flights(const std::vector<std::string>& arguments) {
  std::vector<std::pair<double, double>> conditions{{100, 0.02}, {100, 0.05}, {200, 0.04}, {500, 0.02}, {500, 0.05}};
  if (arguments.size() > 2) conditions = {{std::stod(arguments[1]), std::stod(arguments[2])}};
  test::Flight flight{.plots_per_side = std::stoi(arguments.at(0))};
  if (arguments.size() > 3) flight.rock_height_m = std::stod(arguments[3]);
  fmt::println(stderr, "{:>9}{:>10}  {:<10}{:>9}{:>14}{:>9}{:>11}{:>10}{:>10}{:>11}", "Points/m2", "Noise", "Classes",
               "Blocked", "Rocks missed", "Breaches", "Bias", "Scatter", "Step", "Load");
  std::vector<std::string> rows;
  for (const auto& condition : conditions) {
    std::tie(flight.points_per_m2, flight.noise_m) = condition;
    for (const auto& [classes, name] :
         {std::pair{Classes::none, "none"}, {Classes::all_ground, "all ground"}, {Classes::sorted, "sorted"}}) {
      flight.classes = classes;
      ++flight.seed;
      rows.push_back(score_flight(flight, name));
    }
  }
  fmt::println(R"({{"flights": [{}]}})", fmt::join(rows, ", "));
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::score_flights); }
