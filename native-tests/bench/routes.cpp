// routes TILE.hgt SIDE COUNT OBJECTIVE cairn|reference
// Solves PASSAGE scenes on crops of an SRTM tile, from arrays in memory to the route's cost.
#include "cairn/obstacles/routes.hpp"

#include <fmt/ranges.h>

#include "bench/measure.hpp"
#include "bench/reference_search.hpp"
#include "cairn/obstacles/draw.hpp"
#include "cairn/obstacles/field.hpp"

namespace cairn::bench {
namespace {

using namespace obstacles;

Problem draw_problem(std::string_view tile, int side, int index) {
  const auto tile_side = static_cast<int>(std::sqrt(static_cast<double>(tile.size()) / 2));
  Random random(sample_seed(1, side, index));
  Problem problem{Grid<double>({side, side})};
  // The open sea is level, and would flatter any search.
  while (std::ranges::count(problem.height_m.values(), 0.0) > side * side / 2) {
    const Cell origin = draw_cell({tile_side - side + 1, tile_side - side + 1}, random);
    problem.height_m.size().for_each_near({}, {side, side}, [&](Cell cell) {
      const std::size_t at = 2 * GridSize{tile_side, tile_side}.index_of(origin + cell);
      problem.height_m[cell] = 256 * static_cast<std::int8_t>(tile[at]) + static_cast<std::uint8_t>(tile[at + 1]);
    });
  }
  do {
    problem.ends = draw_endpoints({side, side}, random);
    problem.mask = draw_field({}, {side, side}, problem.ends, Random(random.bits())).finish().mask;
  } while (!are_connected(problem.mask, problem.ends, Corners::cut));
  return problem;
}

void measure(const std::vector<std::string>& arguments) {
  const std::string tile = read_file(arguments.at(0));
  const Objective& objective = objective_named(arguments.at(3));
  PathSearch search;
  ReferenceSearch reference;
  const auto solve = [&](const Problem& problem) {
    if (arguments.at(4) == "reference") return reference.cost_of(problem, objective);
    World world(problem.height_m, {});
    world.add_obstacles(problem.mask);
    return find_route(search, world, objective, problem.ends).finish().value().cost;
  };

  std::vector<double> times_ms;
  std::vector<double> costs;
  for (int index = 0; index < std::stoi(arguments.at(2)); ++index) {
    const Problem problem = draw_problem(tile, std::stoi(arguments.at(1)), index);
    costs.emplace_back();
    times_ms.push_back(best_ms(3, [&] { costs.back() = solve(problem); }));
  }
  fmt::println(R"({{"times_ms": {}, "costs": {}}})", times_ms, costs);
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::measure); }
