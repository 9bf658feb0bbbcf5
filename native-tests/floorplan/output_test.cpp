#include <cstring>

#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/ros_map.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/variation/map.hpp"
#include "floorplan/plans.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace cairn::test {
namespace {

using variation::OccupancyMap;
using Corners = std::array<std::array<float, 3>, 3>;

struct Output {
  OccupancyMap map;
  std::vector<Corners> mesh;

  [[nodiscard]] int state_at(Vec2 point_m) const { return map.states[map.frame.cell_under(point_m).value()]; }
};

Output read_output(const Files& files) {
  Output output;
  for (const auto& [path, bytes] : files) {
    if (path.ends_with(".yaml")) output.map = variation::read_map(MemoryTree(files), {path});
    for (std::size_t offset = 84; path.ends_with(".stl") && offset < bytes.size(); offset += 50) {
      std::memcpy(&output.mesh.emplace_back(), &bytes.at(offset + 12), sizeof(Corners));
    }
  }
  return output;
}

Output output_of(const std::string& text) {
  Warnings ignored;
  return read_output(files_of(floorplan::build(floorplan::read_model(MemoryTree({{"a", text}}), {"a"}), ignored)));
}

Output output_with(std::string_view from, std::string_view to) { return output_of(replace_all(shop_fpm(), from, to)); }

/// True only of closed pieces whose triangles face outwards.
double volume_m3(const Output& output) {
  double total = 0;
  for (const auto& [a, b, c] : output.mesh) {
    total += cross(Vec2{b[0] - a[0], b[1] - a[1]}, Vec2{c[0] - a[0], c[1] - a[1]}) * (a[2] + b[2] + c[2] + 30) / 6;
  }
  return total;
}

std::array<Interval, 3> bounds_of(const Output& output) {
  std::array<Interval, 3> bounds;
  for (const Corners& triangle : output.mesh) {
    for (const auto& corner : triangle) {
      for (std::size_t axis = 0; axis < 3; ++axis) bounds.at(axis).include(corner.at(axis));
    }
  }
  return bounds;
}

/// By the faces that a ray straight up passes through.
bool is_solid(const Output& output, Vec2 point, double z) {
  double depth = 0;
  for (const auto& [a, b, c] : output.mesh) {
    const auto side = [&](const auto& from, const auto& to) {
      return cross(Vec2{to[0], to[1]} - Vec2{from[0], from[1]}, point - Vec2{from[0], from[1]});
    };
    const auto [u, v, w] = std::array{side(b, c), side(c, a), side(a, b)};
    const bool is_under = u * v > 0 && v * w > 0 && (u * a[2] + v * b[2] + w * c[2]) / (u + v + w) > z;
    if (is_under) depth += std::copysign(1, u);
  }
  return depth > 0;
}

/// The cells of `first` in that state with none like them within a pixel in `second`.
int stray_cells(const OccupancyMap& first, const OccupancyMap& second, std::uint8_t state) {
  int strays = 0;
  first.frame.size.for_each_near({}, {10'000, 10'000}, [&](Cell cell) {
    const std::optional<Cell> twin = second.frame.cell_under(first.frame.to_world(centre_of(cell)));
    bool is_matched = first.states[cell] != state || (!twin && state == ros_map::unknown);
    if (twin && !is_matched) {
      second.frame.size.for_each_near(*twin, {1, 1}, [&](Cell near) { is_matched |= second.states[near] == state; });
    }
    strays += is_matched ? 0 : 1;
  });
  return strays;
}

constexpr double shop_walls_m3 = ((6.2 * 4.2 - 6 * 4) + (3.2 * 2.2 - 3 * 2) + 0.3 * 0.3) * 2.4;

TEST_CASE("The map shows what a laser at 0.7 m would see", "[floorplan]") {
  const Output shop = output_of(shop_fpm());
  CHECK(shop.map.frame.origin.origin == Vec2{-4.25, -3.25});
  CHECK(shop.map.frame.size.rows == 130);
  CHECK(shop.state_at({0, 0}) == ros_map::free);
  CHECK(shop.state_at({-1, 0}) == ros_map::occupied);
  CHECK(shop.state_at({3.1, 0}) == ros_map::free);
  CHECK(shop.state_at({3.1, 0.8}) == ros_map::occupied);
  CHECK(shop.state_at({5, 2}) == ros_map::unknown);
  CHECK(output_with("Entryway", "Window").state_at({3.1, 0}) == ros_map::occupied);
  CHECK(output_with("z: 1.0 m", "z: 1.8 m").state_at({3.1, 0}) == ros_map::occupied);
  CHECK(output_with("0.3  height: 2.4", "0.3  height: 0.6").state_at({-1, 0}) == ros_map::free);
}

TEST_CASE("A plan far from the origin keeps its place and its border", "[floorplan]") {
  const Output far = output_with("wrt: world", "wrt: world translation: x: 103, y: 52");
  CHECK(far.map.frame.origin.origin == Vec2{98.75, 48.75});
  CHECK(far.state_at({102, 52}) == ros_map::occupied);
}

TEST_CASE("Walls grow inwards from a counter-clockwise outline, and may run straight on", "[floorplan]") {
  const Output room =
      output_of(R"(Floor plan: a  Space s: shape: Polygon points: [(0, 0), (2, 0), (4, 0), (4, 4), (0, 4)]
    location: wrt: world of: this  walls: thickness: 0.5 height: 2)");
  CHECK(bounds_of(room)[0] == Interval{0, 4});
  CHECK_THAT(volume_m3(room), WithinAbs((16 - 9) * 2, 1e-4));
}

TEST_CASE("Openings of any shape are cut out of the walls that they name", "[floorplan]") {
  const auto opened_m2 = [](const Output& output) { return (shop_walls_m3 - volume_m3(output)) / 0.2; };
  const std::string door = "Rectangle width=door, height=2.0 m";
  CHECK_THAT(opened_m2(output_of(shop_fpm())), WithinAbs(2, 1e-3));
  CHECK_THAT(opened_m2(output_with("z: 1.0 m", "z: 0")), WithinAbs(1, 1e-3));
  CHECK_THAT(opened_m2(output_with(" and store.walls[3]", "")), WithinAbs(1, 1e-3));
  CHECK_THAT(opened_m2(output_with(door, "Circle radius=0.5")), WithinAbs(5 * std::sin(std::numbers::pi / 20), 1e-3));
  CHECK_THAT(opened_m2(output_with(door, "Polygon points: [(-.5,0,0), (-.5,0,1), (0,0,.5), (.5,0,1), (.5,0,0)]")),
             WithinAbs(0.75, 1e-3));

  // The wall's x runs south, and a turn about y leans the top of the door that way.
  const Output leaning = output_with("z: 1.0 m", "z: 1.0 m rotation: y: 30 deg");
  CHECK_FALSE(is_solid(leaning, {3.051, -0.702}, 1.6));
  CHECK(is_solid(leaning, {3.051, 0.302}, 1.6));
}

TEST_CASE("Maps and meshes agree with those of scenery_builder", "[floorplan]") {
  const std::string plan = GENERATE("v2/hospital", "v2/office", "robovast/rooms/rooms", "robovast/hallways/hallways");
  CAPTURE(plan);
  const Output ours = output_of(read_file(sample("floorplans/" + plan + ".fpm")));
  const Output theirs = read_output(files_at(sample("floorplans/reference/" + file_name_of(plan))));
  for (const std::uint8_t state : {ros_map::free, ros_map::occupied, ros_map::unknown}) {
    CHECK(stray_cells(ours.map, theirs.map, state) == 0);
  }
  CHECK(stray_cells(theirs.map, ours.map, ros_map::occupied) == 0);

  const auto bounds = bounds_of(theirs);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    CHECK_THAT(bounds_of(ours).at(axis).low, WithinAbs(bounds.at(axis).low, 1e-4));
    CHECK_THAT(bounds_of(ours).at(axis).high, WithinAbs(bounds.at(axis).high, 1e-4));
  }
  CHECK_THAT(volume_m3(ours), WithinRel(volume_m3(theirs), 1e-4));
  // Around the corners of their triangles, which is where the openings are.
  Random random(3);
  for (const Corners& triangle : theirs.mesh) {
    const auto near = [&](std::size_t axis) { return triangle[0].at(axis) + random.uniform(-0.15, 0.15); };
    const Vec2 point{near(0), near(1)};
    const double z = near(2);
    REQUIRE(is_solid(ours, point, z) == is_solid(theirs, point, z));
  }
}

}  // namespace
}  // namespace cairn::test
