#include "cairn/maze/depth.hpp"

#include "cairn/base/random.hpp"
#include "cairn/base/units.hpp"
#include "maze/reference.hpp"
#include "support/checks.hpp"

namespace cairn::test {
namespace {

using maze::Obstacle;
using maze::Pose;
using maze::Scene;
using maze::Xyz;

constexpr Cell middle{64, 48};
constexpr maze::Bounds hall{{-50, -50, -50}, {50, 50, 50}};

Grid<float> seen(const Scene& scene, const std::vector<Obstacle>& spheres, const Pose& pose = {}) {
  return maze::render_depth(scene, spheres, pose);
}

double dot(const Xyz& a, const Xyz& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Xyz turned(const std::array<double, 4>& attitude, const Xyz& v) {
  const auto [w, x, y, z] = attitude;
  const double s = 2 / (w * w + x * x + y * y + z * z);
  return {dot({1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)}, v),
          dot({s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)}, v),
          dot({s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)}, v)};
}

/// One ray of unit length against every wall and sphere, as Peng casts it.
double range_along(const Scene& scene, const std::vector<Obstacle>& spheres, const Xyz& from, const Xyz& ray) {
  double best = scene.camera.far_m;
  const auto offer = [&](double t) { best = t > scene.camera.near_m && t < best ? t : best; };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double t = ((ray[axis] > 0 ? scene.bounds.upper_m : scene.bounds.lower_m)[axis] - from[axis]) / ray[axis];
    const auto is_inside = [&](std::size_t i) { return scene.bounds.room(i, 0).contains(from[i] + t * ray[i]); };
    if (is_inside((axis + 1) % 3) && is_inside((axis + 2) % 3)) offer(t);
  }
  for (const auto& [centre, velocity, radius] : spheres) {
    const Xyz offset{from[0] - centre[0], from[1] - centre[1], from[2] - centre[2]};
    const double b = dot(offset, ray);
    const double discriminant = b * b - (dot(offset, offset) - radius * radius);
    if (discriminant >= 0) offer(-b - std::sqrt(discriminant));
  }
  return best < scene.camera.far_m ? best : INFINITY;
}

double brute_force(const Scene& scene, const std::vector<Obstacle>& spheres, const Pose& pose, Cell pixel) {
  const double width = scene.camera.resolution[0];
  const double height = scene.camera.resolution[1];
  const double tangent = std::tan(to_radians(scene.camera.fov_vertical_deg / 2));
  Xyz ray{1, -(2 * pixel.col / width - 1) * width / height * tangent, (1 - 2 * pixel.row / height) * tangent};
  const double length = distance(ray, {});
  for (double& part : ray) part /= length;
  return range_along(scene, spheres, pose.position_m, turned(pose.attitude, ray)) * ray[0];
}

TEST_CASE("Walls read as their depth along the camera's axis", "[maze]") {
  const Grid<float> image = seen({}, {}, {{2, 0, 0.5}});
  REQUIRE(image.size() == GridSize{128, 96});
  CHECK(image[middle] == 2);
  CHECK(image[{30, 20}] == 2);
  // The focal length is 48 pixels.
  CHECK_THAT((image[{64, 72}]), WithinRel(0.5 * 48 / 24, 1e-6));
  CHECK_THAT((image[{64, 0}]), WithinRel(1.5 * 48 / 48, 1e-6));
  CHECK_THAT((image[{0, 48}]), WithinRel(2.0 * 48 / 64, 1e-6));
}

TEST_CASE("A sphere reads as the exact root, and is where it should be in the image", "[maze]") {
  const Grid<float> ahead = seen({.bounds = hall}, {{{3, 0, 0}, {}, 1}, {{4.5, 0, 0}, {}, 0.2}});
  CHECK(ahead[middle] == 2);
  // (x - 3)² + (x / 4)² = 1.
  CHECK_THAT((ahead[{52, 48}]), WithinRel((48 - std::sqrt(128.0)) / 17, 1e-6));
  // Its outline is 48 / √8 = 16.97 pixels from the middle.
  CHECK(std::isfinite(ahead[{80, 48}]));
  CHECK(std::isinf(ahead[{81, 48}]));

  const Grid<float> up_left = seen({.bounds = hall}, {{{2, 2, 1}, {}, 0.3}});
  CHECK_THAT((up_left[{16, 24}]), WithinRel(1.8, 1e-6));
  CHECK(std::isinf(up_left[{112, 24}]));
  CHECK(std::isinf(up_left[{16, 72}]));
}

TEST_CASE("Near and far limit the ray's length, and a sphere around the camera is not seen", "[maze]") {
  const Grid<float> wall = seen({.bounds = {{-50, -50, -50}, {4, 50, 50}}}, {{{0.5, 0, 0}, {}, 1}});
  CHECK(wall[{99, 48}] == 4);
  CHECK(std::isinf(wall[{101, 48}]));
  CHECK(std::isinf(seen({.bounds = hall}, {{{0.15, 0, 0}, {}, 0.1}})[middle]));
}

TEST_CASE("The vehicle looks the way that its goal lies", "[maze]") {
  const Xyz goal = GENERATE(Xyz{0, 3, 0}, Xyz{-3, 0, 0}, Xyz{1.8, -2.4, 0});
  const Pose pose = maze::pose_of({.start_m = {0, 0, -1}, .goal_m = goal}, {});
  CHECK_THAT(seen({.bounds = hall}, {{goal, {}, 0.5}}, pose)[middle], WithinRel(2.5, 1e-6));
}

TEST_CASE("Every pixel is what casting its ray at everything gives", "[maze]") {
  Random random(static_cast<std::uint64_t>(GENERATE(range(0, trials(24)))));
  const Scene scene{.seed = random.bits(),
                    .rule = maze::Rule::peng,
                    .obstacle_count = 300,
                    .radius_bounds_m = {0.01, random.uniform(0.05, 0.6)},
                    .camera = {{1 + random.below(90), 1 + random.below(70)}, random.uniform(5, 175), 0.1, 5}};
  const std::vector spheres = maze::Maze(scene).obstacles();
  const auto any = [&] { return random.uniform(-1, 1); };
  // Sometimes outside the box.
  const Pose pose{{4.5 * any(), 2.2 * any(), 1 + 1.1 * any()}, {any(), any(), any(), any()}};
  const Grid<float> image = seen(scene, spheres, pose);
  int differing = 0;
  for (std::size_t index = 0; index < image.values().size(); ++index) {
    const Cell pixel = image.size().cell_of(index);
    differing +=
        Catch::Matchers::WithinULP(static_cast<float>(brute_force(scene, spheres, pose, pixel)), 1).match(image[pixel])
            ? 0
            : 1;
  }
  CHECK(differing == 0);
}

TEST_CASE("A pose that is none, or an image that would take minutes, is refused", "[maze]") {
  CHECK_FAILS(seen({}, {}, {{0, NAN, 1}}), "bad_setting: position is nan");
  CHECK_FAILS(seen({}, {}, {{}, {0, 0, 0, 0}}), "bad_setting: .*attitude is 0");
  CHECK_FAILS(seen({.camera = {{2000, 2000}}}, std::vector<Obstacle>(1000, {{1.1, 0, 0}, {}, 1})), "too_large");
}

}  // namespace
}  // namespace cairn::test
