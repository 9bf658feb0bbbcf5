// depth SPHERES COUNT cairn|reference
// Renders Peng's depth image in mazes of different seeds, from the vehicle's start.
#include "cairn/maze/depth.hpp"

#include <fmt/ranges.h>

#include "bench/measure.hpp"
#include "cairn/base/units.hpp"
#include "cairn/maze/maze.hpp"

namespace cairn::bench {
namespace {

using namespace maze;
using Floats = std::array<float, 3>;

float dot(Floats a, Floats b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Floats from_camera(const Xyz& point_m, const Pose& pose) {
  const auto along = [&](std::size_t axis) { return static_cast<float>(point_m[axis] - pose.position_m[axis]); };
  return {along(0), along(1), along(2)};
}

/// Peng's method: every ray against every sphere, in single precision. The camera is in the box, and looks along x.
Grid<float> by_brute_force(const Scene& scene, std::span<const Obstacle> obstacles, const Pose& pose) {
  const auto [cols, rows] = scene.camera.resolution;
  const double half_height = std::tan(to_radians(scene.camera.fov_vertical_deg) / 2);
  std::vector<std::pair<Floats, float>> spheres;
  for (const Obstacle& each : obstacles) spheres.emplace_back(from_camera(each.position_m, pose), each.radius_m);
  const std::array walls{from_camera(scene.bounds.lower_m, pose), from_camera(scene.bounds.upper_m, pose)};
  const auto near_m = static_cast<float>(scene.camera.near_m);
  const auto far_m = static_cast<float>(scene.camera.far_m);

  Grid<float> image({cols, rows});
  image.size().for_each_near({}, {cols, rows}, [&](Cell pixel) {
    // NOLINTNEXTLINE(modernize-type-traits): no type trait is used here.
    Floats ray{1, static_cast<float>((cols - 2.0 * pixel.col) / rows * half_height),
               static_cast<float>((rows - 2.0 * pixel.row) / rows * half_height)};
    for (const float length = std::sqrt(dot(ray, ray)); float& part : ray) part /= length;
    float best_m = far_m;
    const auto try_hit = [&](float range_m) { best_m = range_m > near_m && range_m < best_m ? range_m : best_m; };
    for (std::size_t axis = 0; axis < 3; ++axis) try_hit(walls[ray[axis] > 0 ? 1 : 0][axis] / ray[axis]);
    for (const auto& [centre_m, radius_m] : spheres) {
      const float along_m = dot(centre_m, ray);
      const float discriminant = along_m * along_m - (dot(centre_m, centre_m) - radius_m * radius_m);
      if (discriminant >= 0) try_hit(along_m - std::sqrt(discriminant));
    }
    image[pixel] = best_m < far_m ? best_m * ray[0] : HUGE_VALF;
  });
  return image;
}

void measure(const std::vector<std::string>& arguments) {
  const auto render = arguments.at(2) == "reference" ? by_brute_force : render_depth;
  std::vector<double> times_ms;
  std::vector<float> depths_m;
  for (int seed = 0; seed < std::stoi(arguments.at(1)); ++seed) {
    Maze maze({.seed = static_cast<std::uint64_t>(seed)});
    maze.generate(std::stoi(arguments.at(0)));
    const Pose pose{maze.scene().vehicle.start_m};
    Grid<float> image;
    times_ms.push_back(best_ms(3, [&] { image = render(maze.scene(), maze.obstacles(), pose); }));
    // JSON has no infinity.
    for (const float depth_m : image.values()) depths_m.push_back(std::isinf(depth_m) ? -1 : depth_m);
  }
  fmt::println(R"({{"times_ms": {}, "depths_m": {}}})", times_ms, depths_m);
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) { return cairn::bench::run_program(argc, argv, cairn::bench::measure); }
