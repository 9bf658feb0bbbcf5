// sight TERRAIN.tif
//   Times the sight of a 3 m mast on the middle cell, with the terrain already in memory.
#include "cairn/rover/radio/sight.hpp"

#include "bench/measure.hpp"
#include "cairn/terrain/loader.hpp"

int main(int argc, char** argv) {
  using namespace cairn;
  return bench::run_program(argc, argv, [](const std::vector<std::string>& arguments) {
    const Site site = load_site(MemoryTree({{"terrain.tif", bench::read_file(arguments.at(0))}}));
    const Antennas antennas{{site.size().cols / 2, site.size().rows / 2}, 3, 1, 2400};
    fmt::println(R"({{"ms": {}}})", bench::best_ms(3, [&] { find_sight(site, antennas).finish(); }));
  });
}
