#pragma once

#include <optional>
#include <span>

#include "cairn/maze/internal/vector.hpp"

namespace cairn::maze {

/// A region that the vehicle's centre cannot enter, because of one sphere.
struct Ball {
  Vector centre_m;
  double radius_m = 0;
  std::size_t sphere = 0;

  /// Negative inside the ball.
  [[nodiscard]] double power_m2(const Vector& point_m) const {
    return (point_m - centre_m).squaredNorm() - radius_m * radius_m;
  }

  /// Whether it meets the straight line between two points.
  [[nodiscard]] bool blocks(const Vector& from_m, const Vector& to_m) const;
};

/// The part of a box in which one ball has less power than any other: a convex polyhedron, in which whatever is outside
/// that ball is outside them all. Where rounding leaves a doubt, the cell is the larger and has the more neighbours.
class PowerCell {
 public:
  /// It is quickest with the balls in a random order. They must outlive the cell.
  PowerCell(std::span<const Ball> balls, std::size_t own, const Bounds& box);

  /// Zero if the cell is empty.
  [[nodiscard]] std::size_t corner_count() const { return corners_.size(); }
  [[nodiscard]] const Vector& corner_m(std::size_t corner) const { return corners_[corner].position_m; }
  [[nodiscard]] bool has_edge(std::size_t from, std::size_t to) const;

  /// The other balls whose cells meet this one at a corner.
  [[nodiscard]] std::vector<std::size_t> neighbours_at(std::size_t corner) const;

  /// A corner to which there is a clear, straight line from a point of the cell that is outside the ball.
  [[nodiscard]] std::size_t corner_seen_from(const Vector& point_m) const;

  /// How many tests against a ball it took to make.
  [[nodiscard]] std::uint64_t effort() const { return effort_; }

 private:
  struct Corner {
    Vector position_m;
    /// The three that meet here, each as the index of the ball beyond it. The box's own are negative.
    std::array<int, 3> faces{};
    /// Well over what rounding can do to a difference of powers here.
    double rounding_m2 = 0;
  };

  /// The plane on which another ball's power equals that of this cell's.
  struct Bisector {
    Vector origin_m;
    Vector gradient_m;
    double offset_m2 = 0;

    /// Positive on the other ball's side.
    [[nodiscard]] double excess_m2(const Vector& point_m) const {
      return gradient_m.dot(point_m - origin_m) - offset_m2;
    }
  };

  static std::optional<std::array<int, 2>> edge_between(const Corner& from, const Corner& to);

  [[nodiscard]] Bisector bisector_with(std::size_t other) const;
  [[nodiscard]] Corner corner_at(const Vector& position_m, std::array<int, 3> faces) const;
  void cut_by(std::size_t other, const Bisector& bisector);
  void set_corners(std::vector<Corner> corners);

  std::span<const Ball> balls_;
  std::size_t own_;
  double diagonal_m_;
  std::vector<Corner> corners_;
  /// Of a box around the corners.
  Vector middle_m_;
  Vector half_size_m_;
  /// At least the balls whose cells touch this one.
  std::vector<std::size_t> near_;
  std::uint64_t effort_ = 0;
};

}  // namespace cairn::maze
