// survey SITE.cairn LAT LON LAT LON FOLDER
//   Writes the site's heights, the moves of the default rover with no margin, and the ends of a leg, for a peer to
//   search.
#include <fmt/ranges.h>

#include "bench/measure.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn::bench {
namespace {

template <class T>
void write_grid(const std::string& path, std::string_view type, const Grid<T>& grid) {
  const auto [cols, rows] = grid.size();
  std::ofstream(path, std::ios::binary) << npy_header(type, static_cast<unsigned>(rows), static_cast<unsigned>(cols))
                                        << bytes_of(grid.values());
}

void write_moves(const Site& site, LatLon from, LatLon to, const std::string& folder) {
  const MoveGraph graph = MoveGraph::build(Surface::assess(site, {.position_error_m = 0}).finish()).finish();
  Grid<MoveSet> allowed(graph.size());
  std::vector<std::array<int, 2>> offsets;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    offsets.push_back({moves[move].col, moves[move].row});
    for_each_cell("", graph.size(), [&](Cell cell) {
      allowed[cell] |= (graph.allows(cell, move) ? 1U : 0U) << move;
    }).finish();
  }
  write_grid(folder + "/heights.npy", "<f4", site.height_m);
  write_grid(folder + "/moves.npy", "<u2", allowed);
  const auto anchor_at = [&](LatLon place) {
    return snap(graph, site.frame.grid_point_of(place).value(), Rover{}.max_snap_m, false).value();
  };
  const Anchor start = anchor_at(from);
  const Anchor goal = anchor_at(to);
  fmt::println(R"({{"moves": {}, "cell_m": [{}, {}], "start": {}, "goal": {}, "ends_cost": {}}})", offsets,
               site.frame.cell_m().x, site.frame.cell_m().y, start.node, goal.node, start.cost_out + goal.cost_in);
}

void measure(const std::vector<std::string>& arguments) {
  const std::string bytes = read_file(arguments.at(0));
  MemorySource source(bytes);
  const auto place = [&](std::size_t first) {
    return LatLon{std::stod(arguments.at(first)), std::stod(arguments.at(first + 1))};
  };
  write_moves(read_site_file(source), place(1), place(3), arguments.at(5));
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::measure); }
