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
    if (const std::optional<float> height_m = height_in_square(cell)) return *height_m;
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
  /// In a dense survey every cell has a sample near its centre. The cell's own and three neighbours then make a rough
  /// square around the centre, and the answer is nearly always half of that square.
  [[nodiscard]] std::optional<float> height_in_square(Cell cell) const {
    if (!samples_.contains(cell - Cell{1, 1}) || !samples_.contains(cell + Cell{1, 1})) return std::nullopt;
    const auto vertex = [&, middle = &samples_[cell], cols = samples_.size().cols](Cell step) {
      const Sample& sample = middle[step.row * cols + step.col];
      return Vertex{as_vector(step) + sample.offset(), sample.z_m};
    };
    const auto sign = [](bool is_positive) { return 2 * static_cast<int>(is_positive) - 1; };
    const Vertex own = vertex({0, 0});
    const Cell guess{sign(own.at.x < 0), sign(own.at.y < 0)};
    const Cell toward{guess.row * sign(cross(own.at, vertex({0, guess.row}).at) < 0),
                      guess.col * sign(cross(own.at, vertex({guess.col, 0}).at) > 0)};
    const std::array others{vertex({toward.col, 0}), vertex({0, toward.row}), vertex(toward)};
    const auto& [beside, above, opposite] = others;

    // Which sample is left out is a toss-up, so it is worked out and not branched on.
    const Vec2 a = beside.at - own.at;
    const Vec2 b = above.at - own.at;
    const Vec2 c = opposite.at - own.at;
    const double turn = toward.col * toward.row;
    const bool is_opposite_inside =
        turn * (dot(a, a) * cross(b, c) + dot(b, b) * cross(c, a) + dot(c, c) * cross(a, b)) < 0;
    const bool is_nearer_beside = turn * cross(own.at, opposite.at) < 0;
    const std::size_t left_out = 2 - static_cast<std::size_t>(is_opposite_inside) * (is_nearer_beside ? 1 : 2);
    const Triangle triangle{{own, others[(left_out + 1) % 3], others[(left_out + 2) % 3]}};

    const Circle circle = triangle.circumcircle();
    const auto weights = triangle.weights({});
    if (!(lesser(lesser(weights[0], weights[1]), weights[2]) > 1e-6)) return std::nullopt;
    // No other cell's sample can be in a circle that stays within the square's four cells.
    const Vec2 off_middle = circle.centre - as_vector(toward) / 2;
    const double room = 1 - greater(std::abs(off_middle.x), std::abs(off_middle.y));
    const Vec2 to_left_out = others[left_out].at - circle.centre;
    const double height_m =
        weights[0] * own.z_m + weights[1] * triangle.corners[1].z_m + weights[2] * triangle.corners[2].z_m;
    const double clear_squared = lesser(room * std::abs(room), dot(to_left_out, to_left_out));
    if (!(circle.radius_squared <= clear_squared) || std::isnan(height_m + others[left_out].z_m)) {
      return height_among_nine(cell, triangle);
    }
    return static_cast<float>(height_m);
  }

  /// Settles a triangle that encloses the centre, if the cell and its eight neighbours are enough for that.
  [[nodiscard]] std::optional<float> height_among_nine(Cell cell, Triangle triangle) const {
    std::array<Vertex, 9> nine;
    double sum_m = 0;
    for (std::size_t place = 0; place < nine.size(); ++place) {
      const Cell step = GridSize{3, 3}.cell_of(place) - Cell{1, 1};
      const Sample& sample = samples_[cell + step];
      nine[place] = {as_vector(step) + sample.offset(), sample.z_m};
      sum_m += sample.z_m;
    }
    if (std::isnan(sum_m) || !(triangle.make_delaunay(nine).extent() <= 1.5)) return std::nullopt;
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
