#include "cairn/floorplan/mesh.hpp"

#include <cstdint>

#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/floorplan/internal/solid.hpp"

namespace cairn::floorplan {
namespace {

/// An opening reaches this far past the faces of its walls.
constexpr double overshoot_m = 0.05;
constexpr std::size_t most_pieces = 2000;
constexpr std::size_t most_triangles = 2'000'000;

DetailedError too_intricate(const Place& place) {
  return place.error(ErrorCode::too_large,
                     "The mesh is too intricate. The limits are {} pieces a wall and {} triangles.",
                     with_thousands(most_pieces), with_thousands(most_triangles));
}

std::vector<Polygon> parts_of(const Polygon& outline, const Place& place) {
  auto parts = convex_parts(outline, most_pieces);
  if (!parts) throw too_intricate(place);
  return std::move(*parts);
}

std::vector<HalfSpace> region_of(const Gap& gap, const Polygon& convex_profile) {
  std::vector<HalfSpace> region;
  const auto add = [&](Point3 normal_in_wall, double offset_m) {
    const Vec2 normal = gap.frame.turn(normal_in_wall.ground);
    region.push_back({{normal, normal_in_wall.z}, offset_m + dot(normal, gap.frame.origin)});
  };
  // Jambs first, so that a wall falls into full-height piers, a lintel and a sill.
  for (const bool jambs : {true, false}) {
    for_each_edge_of(convex_profile, [&](Vec2 from, Vec2 to) {
      const Vec2 outward = left_of(unit(from - to));
      if ((outward.y == 0) == jambs) add({{outward.x, 0}, outward.y}, dot(outward, from));
    });
  }
  add({{0, -1}}, overshoot_m);
  add({{0, 1}}, gap.depth_m + overshoot_m);
  return region;
}

std::vector<Solid> pieces_of(const Prism& prism, const Layout& layout) {
  std::vector<Solid> pieces;
  for (const Polygon& part : parts_of(prism.footprint_m, layout.place)) pieces.push_back(extrude(part, prism.height_m));
  for (const std::size_t index : prism.gaps) {
    const Gap& gap = layout.gaps[index];
    for (const Polygon& part : parts_of(gap.profile_m, gap.place)) {
      const std::vector<HalfSpace> region = region_of(gap, part);
      std::vector<Solid> left;
      for (const Solid& piece : pieces) {
        for (Solid& rest : subtract(piece, region)) left.push_back(std::move(rest));
      }
      if (left.size() > most_pieces) throw too_intricate(gap.place);
      pieces = std::move(left);
    }
  }
  return pieces;
}

void add_fan(const Face& face, std::vector<Triangle>& mesh) {
  const auto store = [](Point3 point, float* into) {
    for (const double coordinate : {point.ground.x, point.ground.y, point.z}) *into++ = static_cast<float>(coordinate);
  };
  for (std::size_t last = 2; last < face.size(); ++last) {
    const std::optional<Point3> normal = normal_of(face[0], face[last - 1], face[last]);
    if (!normal) continue;
    Triangle& triangle = mesh.emplace_back();
    store(*normal, triangle.normal.data());
    store(face[0], triangle.corners.data());
    store(face[last - 1], &triangle.corners[3]);
    store(face[last], &triangle.corners[6]);
  }
}

}  // namespace

std::vector<Triangle> mesh_of(const Layout& layout) {
  std::vector<Triangle> mesh;
  for (const Prism& prism : layout.prisms) {
    for (const Solid& piece : pieces_of(prism, layout)) {
      for (const Face& face : piece) add_fan(face, mesh);
    }
    if (mesh.size() > most_triangles) throw too_intricate(layout.place);
  }
  return mesh;
}

std::string binary_stl(const std::vector<Triangle>& mesh) {
  static_assert(sizeof(Triangle) == 48);
  std::string bytes = "Floor plan by Cairn, in metres";
  bytes.resize(80);
  bytes += bytes_of(std::array{static_cast<std::uint32_t>(mesh.size())});
  for (const Triangle& triangle : mesh) bytes.append(bytes_of(std::array{triangle})).append(2, '\0');
  return bytes;
}

}  // namespace cairn::floorplan
