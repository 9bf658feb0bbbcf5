#include "cairn/variation/ground_map.hpp"

#include "cairn/files/pgm.hpp"
#include "cairn/files/ros_map.hpp"

namespace cairn::variation {
namespace {

constexpr double finest_cell_m = 0.25;
constexpr double most_refined_cells = 4e6;

}  // namespace

std::map<std::string, std::string> ground_map_files(const std::string& name, const Grid<std::uint8_t>& states,
                                                    Vec2 cell_m) {
  const Vec2 size_m = states.size().box().size() * cell_m;
  const double ground_cell_m = std::min(cell_m.x, cell_m.y);
  const double wanted_m = std::max(finest_cell_m, std::sqrt(size_m.x * size_m.y / most_refined_cells));
  const double map_cell_m = ground_cell_m / std::max(std::floor(ground_cell_m / wanted_m), 1.0);

  constexpr Vec2 sliver{1e-6, 1e-6};
  const Cell count = cell_at(size_m / map_cell_m + sliver);
  Grid<std::uint8_t> image({count.col, count.row});
  image.size().for_each_near({}, count, [&](Cell cell) {
    const Vec2 corner_m{cell.col * map_cell_m, size_m.y - (count.row - cell.row) * map_cell_m};
    const Cell first = cell_at(corner_m / cell_m + sliver);
    const Cell last = cell_at((corner_m + Vec2{map_cell_m, map_cell_m}) / cell_m - sliver);
    // The darker a grey, the less free it is.
    image[cell] = ros_map::free;
    for (const Cell under : {first, last, Cell{first.col, last.row}, Cell{last.col, first.row}}) {
      image[cell] = std::min(image[cell], states.value_or(under, ros_map::unknown));
    }
  });
  return {{name + ".yaml", ros_map::yaml(name + ".pgm", map_cell_m, {})}, {name + ".pgm", pgm_bytes(image)}};
}

}  // namespace cairn::variation
