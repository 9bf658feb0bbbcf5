// masks SIDE COUNT
// Draws PASSAGE's obstacle fields, the choice of shapes included, and lists the shapes for a peer to draw.
#include <fmt/ranges.h>

#include "bench/measure.hpp"
#include "cairn/obstacles/draw.hpp"
#include "cairn/obstacles/field.hpp"

namespace cairn::bench {
namespace {

using namespace obstacles;

std::uint32_t adler32(std::span<const std::uint8_t> bytes) {
  constexpr std::uint32_t modulus = 65521;
  std::uint32_t low = 1;
  std::uint32_t high = 0;
  for (const std::uint8_t byte : bytes) {
    low = (low + byte) % modulus;
    high = (high + low) % modulus;
  }
  return high << 16U | low;
}

void measure(const std::vector<std::string>& arguments) {
  const int side = std::stoi(arguments.at(0));
  std::vector<double> times_ms;
  std::vector<std::uint32_t> checksums;
  std::vector<std::vector<std::array<double, 6>>> shapes;
  for (int index = 0; index < std::stoi(arguments.at(1)); ++index) {
    Random random(sample_seed(1, side, index));
    const Endpoints ends = draw_endpoints({side, side}, random);
    const auto list = [&added = shapes.emplace_back()](const Candidate& drawn) {
      const auto& [centre, axes, angle_rad, exponent] = drawn.shape;
      if (drawn.verdict != Verdict::added) return;
      added.push_back({1.0 * centre.col, 1.0 * centre.row, axes.x, axes.y, angle_rad, exponent});
    };
    checksums.push_back(adler32(draw_field({}, {side, side}, ends, random, list).finish().mask.values()));
    times_ms.push_back(best_ms(3, [&] { draw_field({}, {side, side}, ends, random).finish(); }));
  }
  fmt::println(R"({{"side": {}, "times_ms": {}, "checksums": {}, "shapes": {}}})", side, times_ms, checksums, shapes);
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::measure); }
