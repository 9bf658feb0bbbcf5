// No triangulation is built. The Delaunay triangle around a point is the enclosing triangle whose circumcircle is
// empty, and it can be found on the spot: start from any enclosing triangle, and while a sample lies inside the circle,
// swap it for the corner that keeps the point enclosed. This is the simplex method on the lifted paraboloid, so it
// ends, and it needs no memory beyond the samples at hand.
#include "cairn/terrain/lidar/interpolate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "cairn/terrain/lidar/sample_index.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {
namespace {

/// In cells from the centre being interpolated.
struct Vertex {
  Vec2 at;
  double z_m = 0;
};

struct Circle {
  Vec2 centre;
  double radius_squared = 0;

  /// Half the side of the square about the origin that holds it.
  [[nodiscard]] double extent() const {
    return std::max(std::abs(centre.x), std::abs(centre.y)) + std::sqrt(radius_squared);
  }
};

struct Triangle {
  std::array<Vertex, 3> corners;

  /// Barycentric coordinates.
  [[nodiscard]] std::array<double, 3> weights(Vec2 point) const {
    const Vec2 a = corners[0].at - point;
    const Vec2 b = corners[1].at - point;
    const Vec2 c = corners[2].at - point;
    const double scale = 1 / cross(b - a, c - a);
    return {cross(b, c) * scale, cross(c, a) * scale, cross(a, b) * scale};
  }

  [[nodiscard]] Circle circumcircle() const {
    const Vec2 b = corners[1].at - corners[0].at;
    const Vec2 c = corners[2].at - corners[0].at;
    const Vec2 offset = Vec2{c.y * dot(b, b) - b.y * dot(c, c), b.x * dot(c, c) - c.x * dot(b, b)} / (2 * cross(b, c));
    return {corners[0].at + offset, dot(offset, offset)};
  }

  /// Puts `vertex` in place of the corner whose weight would reach zero first.
  void swap_in(const Vertex& vertex) {
    const auto of_origin = weights({});
    const auto of_vertex = weights(vertex.at);
    std::size_t leaving = 0;
    double least = HUGE_VAL;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      if (of_vertex[corner] > 1e-9 && of_origin[corner] < least * of_vertex[corner]) {
        least = of_origin[corner] / of_vertex[corner];
        leaving = corner;
      }
    }
    corners[leaving] = vertex;
  }

  /// Swaps until no vertex is inside the circumcircle, and returns that circle.
  Circle make_delaunay(std::span<const Vertex> vertices) {
    // Samples on a regular grid lie exactly on each other's circles, where rounding could swap them for ever.
    constexpr int most_swaps = 64;
    constexpr double tolerance = 1e-7;
    Circle circle = circumcircle();
    for (int swaps = 0; swaps < most_swaps; ++swaps) {
      const Vertex* deepest = nullptr;
      double least = circle.radius_squared - tolerance;
      for (const Vertex& vertex : vertices) {
        const Vec2 offset = vertex.at - circle.centre;
        if (dot(offset, offset) >= least) continue;
        least = dot(offset, offset);
        deepest = &vertex;
      }
      if (deepest == nullptr) break;
      swap_in(*deepest);
      circle = circumcircle();
    }
    return circle;
  }

  [[nodiscard]] double height_at_origin() const {
    const auto of_origin = weights({});
    double height_m = 0;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      if (of_origin[corner] > 1e-9) height_m += of_origin[corner] * corners[corner].z_m;
    }
    return height_m;
  }
};

class Interpolator {
 public:
  Interpolator(const Grid<Sample>& samples, double reach_cells)
      : samples_(samples),
        index_(samples, std::max(1, static_cast<int>(reach_cells / 1.5))),
        reach_cells_(reach_cells),
        widest_(static_cast<int>(std::ceil(3 * reach_cells))) {}

  float height_at(Cell cell) {
    if (const std::optional<float> height_m = height_among_nine(cell)) return *height_m;
    // Its corners have no height, so a centre outside the samples' hull comes out unknown.
    const double far = 4.0 * widest_;
    Triangle triangle{{Vertex{{-far, -0.61 * far}, NAN}, {{far, -0.59 * far}, NAN}, {{0.013 * far, 1.2 * far}, NAN}}};
    // Most cells are settled by a small window, so it grows only until the circle fits inside.
    for (int window = std::max(1, static_cast<int>(reach_cells_ / 1.5));; window = std::min(2 * window, widest_)) {
      const bool is_in_reach = gather(cell, window);
      if (!is_in_reach && window + 0.5 >= reach_cells_) return unknown_height;
      const Circle circle = triangle.make_delaunay(vertices_);
      if (is_in_reach && (circle.extent() <= window + 0.5 || window == widest_)) {
        return static_cast<float>(triangle.height_at_origin());
      }
    }
  }

 private:
  /// In a dense survey the cell and its eight neighbours all have a sample. The cell's own and two of the ring around
  /// it then enclose the centre, and are often the answer as they are.
  [[nodiscard]] std::optional<float> height_among_nine(Cell cell) const {
    static constexpr auto ring =
        std::to_array<Cell>({{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}});
    if (!samples_.contains(cell - Cell{1, 1}) || !samples_.contains(cell + Cell{1, 1})) return std::nullopt;
    const Vertex own{samples_[cell].offset(), samples_[cell].z_m};
    std::array<Vertex, ring.size()> around;
    double sum_m = own.z_m;
    unsigned on_left = 0;
    for (std::size_t place = 0; place < ring.size(); ++place) {
      const Sample& sample = samples_[cell + ring[place]];
      around[place] = {as_vector(ring[place]) + sample.offset(), sample.z_m};
      sum_m += sample.z_m;
      on_left |= (cross(around[place].at, own.at) > 0 ? 1U : 0U) << place;
    }
    const auto wedges = static_cast<std::uint8_t>(~on_left & std::rotr(static_cast<std::uint8_t>(on_left), 1));
    if (std::isnan(sum_m) || wedges == 0) return std::nullopt;
    const auto first = static_cast<std::size_t>(std::countr_zero(wedges));
    Triangle triangle{{own, around[first], around[(first + 1) % ring.size()]}};
    if (!std::ranges::all_of(triangle.weights({}), [](double weight) { return weight > 1e-6 && weight < 1; }))
      return std::nullopt;
    // The cell's own sample may be swapped out, and would then have to be tried again.
    std::array<Vertex, ring.size() + 1> all{own};
    std::ranges::copy(around, all.begin() + 1);
    if (!(triangle.make_delaunay(all).extent() <= 1.5)) return std::nullopt;
    return static_cast<float>(triangle.height_at_origin());
  }

  /// Returns whether any sample is within reach.
  bool gather(Cell cell, int window) {
    vertices_.clear();
    bool is_in_reach = false;
    index_.for_each_near(cell, window, [&](Cell near) {
      const Sample& sample = samples_[near];
      const Vec2 at = as_vector(near - cell) + sample.offset();
      is_in_reach = is_in_reach || dot(at, at) <= reach_cells_ * reach_cells_;
      vertices_.push_back({at, sample.z_m});
    });
    return is_in_reach;
  }

  const Grid<Sample>& samples_;
  SampleIndex index_;
  double reach_cells_;
  int widest_;
  std::vector<Vertex> vertices_;
};

}  // namespace

Job<Grid<float>> interpolate(const Grid<Sample>& samples, double reach_cells) {
  Grid<float> height_m(samples.size());
  Interpolator interpolator(samples, reach_cells);
  co_await for_each_cell("Building the ground", samples.size(),
                         [&](Cell cell) { height_m[cell] = interpolator.height_at(cell); });
  co_return height_m;
}

}  // namespace cairn
