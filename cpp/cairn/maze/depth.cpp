#include "cairn/maze/depth.hpp"

#include <Eigen/Geometry>

#include "cairn/base/error.hpp"
#include "cairn/base/portable_math.hpp"
#include "cairn/base/units.hpp"
#include "cairn/maze/internal/vector.hpp"

// A ray is (1, left, up) in the camera's frame. Left at that length, its parameter is the depth itself.
namespace cairn::maze {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// From `first` up to, but without, `end`.
struct PixelRange {
  int first = 0;
  int end = 0;
};

/// The rays along one side of the image, as slopes that fall from `edge` at the first pixel.
class RaySlopes {
 public:
  RaySlopes(int pixels, double edge) : edge_(edge), secant_(std::sqrt(1 + edge * edge)) {
    for (int pixel = 0; pixel < pixels; ++pixel) slopes_.push_back((1 - 2.0 * pixel / pixels) * edge);
  }

  [[nodiscard]] double slope(int pixel) const { return slopes_[static_cast<std::size_t>(pixel)]; }

  /// The pixels whose rays may meet a sphere that far ahead and aside.
  [[nodiscard]] PixelRange covering(double ahead_m, double aside_m, double radius_m) const {
    const auto pixels = static_cast<int>(slopes_.size());
    if (std::abs(aside_m) - edge_ * ahead_m > radius_m * secant_) return {};
    // Level with the camera, a sphere has no tangent ahead on one side.
    if (ahead_m < radius_m * 1.001) return {0, pixels};
    const double beyond_m2 = ahead_m * ahead_m - radius_m * radius_m;
    const double spread_m2 = radius_m * std::sqrt(beyond_m2 + aside_m * aside_m);
    const auto pixel_at = [&](double tangent_m2) { return (1 - tangent_m2 / (beyond_m2 * edge_)) * pixels / 2; };
    constexpr double slack = 1e-3;
    return {static_cast<int>(std::clamp<double>(pixel_at(ahead_m * aside_m + spread_m2) + 1 - slack, 0, pixels)),
            static_cast<int>(std::clamp<double>(pixel_at(ahead_m * aside_m - spread_m2) + 1 + slack, 0, pixels))};
  }

 private:
  double edge_;
  double secant_;
  std::vector<double> slopes_;
};

/// A sphere in the camera's frame, and the only pixels that it can touch.
struct ProjectedSphere {
  Vector centre_m;
  double radius_m = 0;
  PixelRange cols;
  PixelRange rows;
};

class DepthRenderer {
 public:
  DepthRenderer(const Camera& camera, const Pose& pose, double half_height)
      : camera_(camera),
        origin_m_(to_vector(pose.position_m)),
        axes_(Eigen::Quaterniond(pose.attitude[0], pose.attitude[1], pose.attitude[2], pose.attitude[3]).normalized()),
        across_(camera.resolution[0], half_height * camera.resolution[0] / camera.resolution[1]),
        down_(camera.resolution[1], half_height),
        image_({camera.resolution[0], camera.resolution[1]}) {}

  [[nodiscard]] ProjectedSphere project(const Obstacle& obstacle) const {
    const Vector centre_m = axes_.transpose() * (to_vector(obstacle.position_m) - origin_m_);
    const double radius_m = obstacle.radius_m;
    if (centre_m.x() < -radius_m || centre_m.x() - radius_m > camera_.far_m) return {centre_m};
    return {centre_m, radius_m, across_.covering(centre_m.x(), centre_m.y(), radius_m),
            down_.covering(centre_m.x(), centre_m.z(), radius_m)};
  }

  /// A ray sees the face by which it leaves the box, also from outside.
  void draw_walls(const Bounds& bounds) {
    const Vector lower_m = to_vector(bounds.lower_m) - origin_m_;
    const Vector upper_m = to_vector(bounds.upper_m) - origin_m_;
    for (int row = 0; row < image_.size().rows; ++row) {
      const double up = down_.slope(row);
      const Vector middle = axes_.col(0) + axes_.col(2) * up;
      const std::span pixels = image_.row(row);
      for (int col = 0; col < image_.size().cols; ++col) {
        const double left = across_.slope(col);
        double entry_m = -infinity;
        double exit_m = infinity;
        for (int axis = 0; axis < 3; ++axis) {
          const double per_metre = 1 / (middle[axis] + axes_(axis, 1) * left);
          entry_m = std::max(entry_m, (per_metre > 0 ? lower_m[axis] : upper_m[axis]) * per_metre);
          exit_m = std::min(exit_m, (per_metre > 0 ? upper_m[axis] : lower_m[axis]) * per_metre);
        }
        pixels[static_cast<std::size_t>(col)] = reading(entry_m <= exit_m ? exit_m : 0, 1 + up * up + left * left);
      }
    }
  }

  void draw(const ProjectedSphere& sphere) {
    const Vector& centre_m = sphere.centre_m;
    const double outside_m2 = centre_m.squaredNorm() - sphere.radius_m * sphere.radius_m;
    for (int row = sphere.rows.first; row < sphere.rows.end; ++row) {
      const double up = down_.slope(row);
      for (int col = sphere.cols.first; col < sphere.cols.end; ++col) {
        const double left = across_.slope(col);
        const double ray_squared = 1 + up * up + left * left;
        const double along_m = centre_m.x() + centre_m.z() * up + centre_m.y() * left;
        const double discriminant = along_m * along_m - ray_squared * outside_m2;
        if (discriminant < 0) continue;
        float& pixel = image_[{col, row}];
        pixel = std::min(pixel, reading((along_m - std::sqrt(discriminant)) / ray_squared, ray_squared));
      }
    }
  }

  Grid<float> finish() && { return std::move(image_); }

 private:
  [[nodiscard]] float reading(double depth_m, double ray_squared) const {
    const double range_m2 = depth_m * std::abs(depth_m) * ray_squared;
    const bool is_seen = range_m2 > camera_.near_m * camera_.near_m && range_m2 < camera_.far_m * camera_.far_m;
    return static_cast<float>(is_seen ? depth_m : infinity);
  }

  Camera camera_;
  Vector origin_m_;
  Eigen::Matrix3d axes_;
  RaySlopes across_;
  RaySlopes down_;
  Grid<float> image_;
};

void validate(const Pose& pose) {
  for (const double coordinate_m : pose.position_m) require_within("position", coordinate_m, coordinate_range_m);
  require_within("The length of attitude", Eigen::Vector4d(pose.attitude.data()).norm(), {1e-6, 1e6});
}

}  // namespace

Pose pose_of(const Vehicle& vehicle, const Xyz& position_m) {
  const Vec2 course_m{vehicle.goal_m[0] - vehicle.start_m[0], vehicle.goal_m[1] - vehicle.start_m[1]};
  if (norm(course_m) < 1e-9) return {position_m};
  const double cosine = std::clamp(course_m.x / norm(course_m), -1.0, 1.0);
  return {position_m, {std::sqrt((1 + cosine) / 2), 0, 0, std::copysign(std::sqrt((1 - cosine) / 2), course_m.y)}};
}

Grid<float> render_depth(const Scene& scene, std::span<const Obstacle> obstacles, const Pose& pose) {
  validate(pose);
  DepthRenderer renderer(scene.camera, pose, portable::tan(to_radians(scene.camera.fov_vertical_deg) / 2));
  std::vector<ProjectedSphere> projected;
  projected.reserve(obstacles.size());
  double rays = 0;
  for (const Obstacle& obstacle : obstacles) {
    const ProjectedSphere seen = renderer.project(obstacle);
    const int pixels = (seen.cols.end - seen.cols.first) * (seen.rows.end - seen.rows.first);
    if (pixels > 0) projected.push_back(seen);
    rays += pixels;
  }
  if (rays > 2e9) {
    throw Error(ErrorCode::too_large,
                "The spheres cover the depth image too many times over. Lower camera.resolution or "
                "maze.num_obstacles.");
  }
  renderer.draw_walls(scene.bounds);
  for (const ProjectedSphere& sphere : projected) renderer.draw(sphere);
  return std::move(renderer).finish();
}

}  // namespace cairn::maze
