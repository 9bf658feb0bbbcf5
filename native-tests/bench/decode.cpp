// decode FILE.laz SHARE SHARES
//   Decodes one of so many equal shares of the points, and does nothing with them. One of these on every core is the
//   floor under any loader that uses this build of LASzip.
#include "bench/measure.hpp"
#include "cairn/terrain/lidar/las_header.hpp"
#include "cairn/terrain/lidar/las_points.hpp"

namespace cairn::bench {
namespace {

void measure(const std::vector<std::string>& arguments) {
  const std::string bytes = read_file(arguments.at(0));
  MemorySource source(bytes);
  const LasHeader header = read_las_header(source);
  const auto start_of = [&, shares = std::stoull(arguments.at(2))](std::uint64_t share) {
    return share == 0 ? 0 : header.next_start(header.point_count * share / shares);
  };
  const std::uint64_t first = start_of(std::stoull(arguments.at(1)));
  const std::uint64_t count = start_of(std::stoull(arguments.at(1)) + 1) - first;
  const double ms = best_ms(1, [&] {
    LasReader reader(source, first);
    std::vector<LasPoint> points(4096);
    for (std::uint64_t left = count; left > 0; left -= points.size()) {
      points.resize(static_cast<std::size_t>(std::min<std::uint64_t>(points.size(), left)));
      reader.read(points);
    }
  });
  fmt::println(R"({{"ms": {}, "points": {}}})", ms, count);
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::measure); }
