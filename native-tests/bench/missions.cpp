// missions site SIDE SITE.cairn
//   Writes made-up badlands in cells of 1 m, with a table of rock 20 m across whose top no rover can get onto.
// missions places SITE.cairn COUNT
//   Draws places on open ground, all of which the default rover can get to from the first.
#include <fmt/ranges.h>

#include "bench/measure.hpp"
#include "cairn/badlands/badlands.hpp"
#include "cairn/rover/planning/grid/pockets.hpp"
#include "cairn/rover/traversability/traversability.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn::bench {
namespace {

void write_badlands(int side, const std::string& path) {
  // Mirror images of one tile, which is quicker to make than the whole.
  constexpr int tile_side = 1000;
  Grid<float> tile({tile_side, tile_side});
  for_each_cell("", tile.size(), [&, ground = Badlands(3)](Cell cell) {
    tile[cell] = static_cast<float>(ground.height_m(centre_of(cell)));
  }).finish();
  const auto mirrored = [](int index) {
    const int within = index % (2 * tile_side);
    return std::min(within, 2 * tile_side - 1 - within);
  };
  const GridSize size{side, side};
  Site site{.frame = Frame(Georeference::local(1), {{}, {1, 0}, {0, 1}}, size), .height_m = Grid<float>(size)};
  for_each_cell("", size, [&](Cell cell) {
    site.height_m[cell] = tile[{mirrored(cell.col), mirrored(cell.row)}];
    site.facts.height_m.include(site.height_m[cell]);
  }).finish();

  const Cell table{side * 7 / 10, side * 6 / 10};
  const float top_m = site.height_m[table] + 10;
  size.for_each_near(table, {10, 10}, [&](Cell cell) { site.height_m[cell] = top_m; });
  site.facts.height_m.include(top_m);
  site.facts.bounds = size.box();
  MemorySink sink;
  write_site_file(site, "", sink);
  std::ofstream(path, std::ios::binary) << sink.bytes;
  fmt::println(R"({{"pocket": [{}, {}]}})", table.col, table.row);
}

void draw_places(const Site& site, std::size_t count) {
  // Wherever this one can drive, the default rover can also turn.
  const Rover timid{.max_climb_deg = 24, .max_descent_deg = 24, .min_margin_m = 0.5};
  const MoveGraph graph = MoveGraph::build(Surface::assess(site, timid).finish()).finish();
  const Traversability ground(graph.surface());
  Random random(1);
  const auto draw_open_cell = [&] {
    for (;;) {
      const Cell cell{random.below(site.size().cols), random.below(site.size().rows)};
      if (ground.is_open(centre_of(cell), 3)) return cell;
    }
  };
  // The first must be on the site's main ground, and not on top of a mesa.
  Grid<std::uint8_t> reachable;
  std::vector<Cell> cells;
  while (3 * std::ranges::count(reachable.values(), 1) < std::ssize(site.height_m.values())) {
    cells = {draw_open_cell()};
    reachable = Grid<std::uint8_t>(site.size());
    mark_reach(graph, cells.front(), Direction::outward, reachable).finish();
  }
  while (cells.size() < count) {
    if (const Cell cell = draw_open_cell(); reachable[cell] != 0) cells.push_back(cell);
  }
  std::vector<std::array<double, 2>> places;
  for (const Cell cell : cells) {
    const Vec2 place = site.frame.lattice().to_crs(centre_of(cell));
    places.push_back({place.x, place.y});
  }
  fmt::println(R"({{"places": {}}})", places);
}

void make(const std::vector<std::string>& arguments) {
  if (arguments.at(0) == "site") {
    write_badlands(std::stoi(arguments.at(1)), arguments.at(2));
    return;
  }
  const std::string bytes = read_file(arguments.at(1));
  MemorySource source(bytes);
  draw_places(read_site_file(source), std::stoul(arguments.at(2)));
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::make); }
