// The site as an occupancy map for ROS.
#include "cairn/files/ros_map.hpp"

#include "cairn/files/pgm.hpp"
#include "cairn/geo/projection_mesh.hpp"
#include "cairn/rover/export/checked_ground.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/vehicle/motion.hpp"
#include "cairn/rover/vehicle/sweep.hpp"
#include "cairn/terrain/load_options.hpp"

namespace cairn {
namespace {

/// A pixel takes no notice of a cell that reaches less than this share into it.
constexpr double overlap = 0.05;
/// Where pixels as large as cells cannot part the route from a hazard, they are split up to this often along each side.
constexpr double most_splits = 4;

/// The map frame of ROS: flat, in true metres. On Earth its origin is the grid's corner and its x axis the grid's, both
/// as rounded in the file.
class MapFrame {
 public:
  explicit MapFrame(const Frame& frame) : frame_(frame) {
    if (frame.is_local()) {
      // A map of another world can be stretched more along one axis than the other.
      const Georeference& georeference = frame.georeference();
      const auto unit_m = [&](Vec2 axis) {
        return georeference.other_world_radius_m() ? round_to(georeference.length_m(frame.lattice().origin, axis), 1e7)
                                                   : georeference.metres_per_unit().value();
      };
      metres_per_unit_ = {unit_m({1, 0}), unit_m({0, 1})};
      return;
    }
    const auto corner = std::get<LatLon>(frame.position_of({0, 0}));
    const Vec2 along_m = east_north_m(corner, std::get<LatLon>(frame.position_of({1, 0})));
    origin_ = {round_to(corner.lat_deg, 1e9), round_to(corner.lon_deg, 1e9)};
    yaw_rad_ = round_to(std::atan2(along_m.y, along_m.x), 1e6);
    x_axis_ = {std::cos(yaw_rad_), std::sin(yaw_rad_)};
  }

  [[nodiscard]] Vec2 point_m(Vec2 grid_point) const {
    const Position position = frame_.position_of(grid_point);
    if (frame_.is_local()) return std::get<Vec2>(position) * metres_per_unit_;
    const Vec2 offset_m = east_north_m(origin_, std::get<LatLon>(position));
    return {round_to(dot(x_axis_, offset_m), 1e4), round_to(cross(x_axis_, offset_m), 1e4)};
  }

  [[nodiscard]] Vec2 grid_point(Vec2 point_m) const {
    const Position position =
        frame_.is_local() ? Position(point_m / metres_per_unit_) : moved(origin_, rotated(x_axis_, point_m));
    return frame_.grid_point_of(position).value_or(Vec2{-1, -1});
  }

  /// Projected coordinates are too large for the 32-bit floats in a costmap, and it ignores the yaw of a map's origin.
  [[nodiscard]] std::string comment() const {
    if (frame_.is_local()) return "";
    return fmt::format(
        "# The origin is at latitude {0:.9f}, longitude {1:.9f}.\n# The x axis points {2:.6f} rad anticlockwise of "
        "true "
        "east.\n# For navsat_transform, set wait_for_datum, use_local_cartesian and datum: [{0:.9f}, {1:.9f}, "
        "{2:.6f}]\n",
        origin_.lat_deg, origin_.lon_deg, yaw_rad_);
  }

 private:
  const Frame& frame_;
  Vec2 metres_per_unit_{1, 1};
  LatLon origin_;
  double yaw_rad_ = 0;
  Vec2 x_axis_;
};

/// Square pixels laid over the whole site in the map frame, with the southern row first.
class Pixels {
 public:
  Pixels(const MapFrame& map, const Site& site, double side_m) : side_m_(side_m) {
    const Vec2 cells = site.size().box().size();
    Box bounds_m;
    for (const Vec2 corner : {Vec2{}, Vec2{cells.x, 0}, Vec2{0, cells.y}, cells}) bounds_m.include(map.point_m(corner));
    const Vec2 slack{overlap, overlap};
    origin_m_ = site.frame.is_local() ? bounds_m.low() : as_vector(cell_at(bounds_m.low() / side_m + slack)) * side_m;
    const Cell last = cell_at(pixel_point(bounds_m.high()) - slack);
    size_ = {last.col + 1, last.row + 1};
    mesh_ = ProjectionMesh(size_, [&](Cell pixel) { return map.grid_point(origin_m_ + as_vector(pixel) * side_m); });
  }

  [[nodiscard]] GridSize size() const { return size_; }
  [[nodiscard]] double side_m() const { return side_m_; }
  [[nodiscard]] Vec2 origin_m() const { return origin_m_; }
  [[nodiscard]] Vec2 pixel_point(Vec2 point_m) const { return (point_m - origin_m_) / side_m_; }

  /// Of a place inside a pixel, whose corners are at `share` 0 and 1.
  [[nodiscard]] Vec2 grid_point(Cell pixel, Vec2 share) const { return mesh_.grid_point(pixel, share); }

  /// No pixel is larger than a cell, so these are all that lie under it.
  [[nodiscard]] std::array<Cell, 4> cells_under(Cell pixel) const {
    const auto at = [&](double x, double y) { return cell_at(grid_point(pixel, {x, y})); };
    return {at(overlap, overlap), at(1 - overlap, overlap), at(overlap, 1 - overlap), at(1 - overlap, 1 - overlap)};
  }

 private:
  double side_m_;
  Vec2 origin_m_;
  GridSize size_;
  ProjectionMesh mesh_;
};

std::uint8_t grey_of(Drivability kind) {
  if (kind == Drivability::any_heading) return ros_map::free;
  return kind == Drivability::unknown ? ros_map::unknown : ros_map::occupied;
}

struct RoutePixels {
  /// Those that the rover overlaps.
  std::vector<Cell> all;
  /// How many of them may reach into a zone, or onto ground that is neither open nor under the rover.
  std::size_t doubtful = 0;
};

RoutePixels route_pixels(const Surface& surface, const CheckedGround& ground, const MapFrame& map,
                         const Pixels& pixels) {
  RoutePixels found;
  for (const auto& [from, to] : ground.pieces) {
    const Sweep sweep(pixels.pixel_point(map.point_m(from)), pixels.pixel_point(map.point_m(to)), ground.width_m,
                      {pixels.side_m(), pixels.side_m()});
    sweep.for_each_cell([&](Cell pixel) {
      if (pixels.size().contains(pixel)) found.all.push_back(pixel);
    });
  }
  std::ranges::sort(found.all);
  found.all.erase(std::ranges::unique(found.all).begin(), found.all.end());
  const auto is_open = [&](Cell cell) {
    return ground.kinds.value_or(cell, Drivability::unknown) == Drivability::any_heading ||
           ground.is_driven.value_or(cell, 0) != 0;
  };
  for (const Cell pixel : found.all) {
    const Vec2 centre = pixels.grid_point(pixel, {0.5, 0.5});
    const bool is_near_zone = surface.keepout().zone_near(centre, centre, pixels.side_m() * std::sqrt(0.5)).has_value();
    if (is_near_zone || !std::ranges::all_of(pixels.cells_under(pixel), is_open)) ++found.doubtful;
  }
  return found;
}

}  // namespace

writers::RosMap writers::ros_map_of(const Exportable& subject, std::string_view image_name) {
  const Surface& surface = subject.graph.surface();
  const Site& site = surface.site();
  const CheckedGround ground(subject);
  const MapFrame map(site.frame);
  Pixels pixels(map, site, std::min(site.frame.cell_m().x, site.frame.cell_m().y));
  RoutePixels route = route_pixels(surface, ground, map, pixels);
  const double room = std::sqrt(max_site_cells / static_cast<double>(pixels.size().cell_count()));
  if (const double splits = std::min(most_splits, std::floor(room)); route.doubtful > 0 && splits > 1) {
    pixels = Pixels(map, site, pixels.side_m() / splits);
    route = route_pixels(surface, ground, map, pixels);
  }

  Grid<std::uint8_t> image(pixels.size(), ros_map::free);
  const auto grey_at = [&](Cell pixel) -> std::uint8_t& {
    return image[{pixel.col, image.size().rows - 1 - pixel.row}];
  };
  // The greys run from worst to best.
  for_each_cell("", image.size(), [&](Cell pixel) {
    for (const Cell cell : pixels.cells_under(pixel)) {
      grey_at(pixel) = std::min(grey_at(pixel), grey_of(ground.kinds.value_or(cell, Drivability::unknown)));
    }
  }).finish();
  for (const Cell pixel : route.all) grey_at(pixel) = ros_map::free;

  RosMap files{pgm_bytes(image), map.comment() + ros_map::yaml(image_name, pixels.side_m(), pixels.origin_m())};
  if (route.doubtful > 0) {
    files.warnings.push_back(fmt::format(
        "The route passes less than a pixel ({:.2f} m) from a zone or a hazard, so the ROS map frees pixels "
        "that may lie partly on it: {}.",
        pixels.side_m(), route.doubtful));
  }
  return files;
}

}  // namespace cairn
