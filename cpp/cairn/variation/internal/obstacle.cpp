#include "cairn/variation/internal/obstacle.hpp"

#include <algorithm>
#include <map>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/ros_map.hpp"

namespace cairn::variation {
namespace {

Vec2 absolute(Vec2 offset) { return {std::abs(offset.x), std::abs(offset.y)}; }

/// From a point to the rectangle.
double distance_m(const Footprint& footprint, Vec2 point_m) {
  const Vec2 beyond = absolute(footprint.frame.to_inner(point_m)) - footprint.half_size_m;
  return norm({std::max(beyond.x, 0.0), std::max(beyond.y, 0.0)});
}

/// Whether one of the first rectangle's axes parts the two.
bool is_parted_from(const Footprint& first, const Footprint& second) {
  const Frame2 other = first.frame.inverse() * second.frame;
  const Vec2 axis = absolute(other.x_axis);
  const Vec2 reach{dot(second.half_size_m, axis), dot(second.half_size_m, {axis.y, axis.x})};
  const Vec2 gap = absolute(other.origin) - first.half_size_m - reach;
  return gap.x > 0 || gap.y > 0;
}

/// In grid coordinates.
Box bounds_on(const MapFrame& map, const Footprint& footprint, double margin_m) {
  const Vec2 half = footprint.half_size_m + Vec2{1, 1} * (footprint.radius_m + margin_m);
  Box bounds;
  for (const Vec2 corner : corners_of({{-half.x, half.x}, {-half.y, half.y}})) {
    bounds.include(map.to_grid(footprint.frame.to_outer(corner)));
  }
  return bounds;
}

/// Stops as soon as `visit` returns false, and says whether it never did.
template <class Visit>
bool all_cells_in(const Box& bounds, GridSize size, Visit visit) {
  const Box inside = bounds.within({{0, size.cols - 0.5}, {0, size.rows - 0.5}});
  if (inside.empty()) return true;
  const Cell first = cell_at(inside.low());
  const Cell last = cell_at(inside.high());
  for (int row = first.row; row <= last.row; ++row) {
    for (int col = first.col; col <= last.col; ++col) {
      if (!visit(Cell{col, row})) return false;
    }
  }
  return true;
}

std::string text_in(const Value& item, std::string_view key) {
  const Value* value = item.find(key);
  return value != nullptr && value->scalar<std::string>() != nullptr ? *value->scalar<std::string>() : "";
}

}  // namespace

std::optional<Footprint> Footprint::of_model(std::string_view model, std::string_view xacro_arguments) {
  std::map<std::string, std::optional<double>> arguments;
  const std::string spaced = replace_all(xacro_arguments, ":=", " := ");
  const std::vector<std::string_view> words = split(spaced, ", \t\n");
  for (std::size_t index = 1; index + 1 < words.size(); ++index) {
    if (words[index] == ":=") arguments[std::string(words[index - 1])] = parse_number(words[index + 1]);
  }
  bool is_sensible = true;
  const auto size_m = [&](const std::string& key, double fallback) {
    const double size = arguments.contains(key) ? arguments[key].value_or(0) : fallback;
    if (arguments.contains(key) && !(size > 0 && size < 1e6)) is_sensible = false;
    return size;
  };

  const std::string file = file_name_of(model);
  const std::string kind = file.substr(0, file.find('.'));
  Footprint footprint;
  if (kind == "box") {
    const double width_m = size_m("width", size_m("box_width", 0.5));
    footprint.half_size_m = Vec2{width_m, size_m("length", size_m("box_length", width_m))} / 2;
  } else {
    const double radius_m = size_m("radius", size_m("diameter", 0.5) / 2);
    footprint.radius_m = kind == "cylinder" ? radius_m
                                            : std::max({radius_m, size_m("width", size_m("box_width", 0)) / 2,
                                                        size_m("length", size_m("box_length", 0)) / 2});
  }
  return is_sensible ? std::optional(footprint) : std::nullopt;
}

Footprint Footprint::at(const Pose& pose) const {
  return {half_size_m, radius_m, {pose.position_m, portable::rounded_direction(pose.yaw_rad)}};
}

bool Footprint::overlaps(const Footprint& other) const {
  if (radius_m > 0) return distance_m(other, frame.origin) <= radius_m + other.radius_m;
  if (other.radius_m > 0) return other.overlaps(*this);
  return !is_parted_from(*this, other) && !is_parted_from(other, *this);
}

bool Footprint::stands_free(const OccupancyMap& map) const {
  const Box bounds = bounds_on(map.frame, *this, 0);
  if (bounds.within(map.frame.size.box()) != bounds) return false;
  return all_cells_in(bounds, map.frame.size, [&](Cell cell) {
    return map.states[cell] == ros_map::free ||
           !overlaps({.half_size_m = Vec2{0.5, 0.5} * map.frame.cell_m,
                      .frame = {map.frame.to_world(centre_of(cell)), map.frame.origin.x_axis}});
  });
}

std::vector<Cell> Footprint::cells_within(double margin_m, const MapFrame& map) const {
  Footprint grown = *this;
  if (radius_m > 0) {
    grown.radius_m += margin_m;
  } else {
    grown.half_size_m = half_size_m + Vec2{margin_m, margin_m};
  }
  std::vector<Cell> cells;
  all_cells_in(bounds_on(map, *this, margin_m), map.size, [&](Cell cell) {
    if (distance_m(grown, map.to_world(centre_of(cell))) <= grown.radius_m) cells.push_back(cell);
    return true;
  });
  return cells;
}

std::vector<Obstacle> obstacles_in(const Value::Map& parameters) {
  std::vector<Obstacle> obstacles;
  for (const auto& [list, value] : parameters) {
    if (value.list() == nullptr) continue;
    for (const Value& item : *value.list()) {
      if (item.find("spawn_pose") == nullptr || item.find("model") == nullptr) continue;
      const std::optional<Pose> pose = as_pose(*item.find("spawn_pose"));
      const auto footprint = Footprint::of_model(text_in(item, "model"), text_in(item, "xacro_arguments"));
      if (pose && footprint) obstacles.push_back({list, text_in(item, "entity_name"), *pose, footprint->at(*pose)});
    }
  }
  return obstacles;
}

}  // namespace cairn::variation
