#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/variation/map.hpp"
#include "cairn/variation/pose.hpp"

namespace cairn::variation {

/// The ground that an obstacle covers: a rectangle, or a disc if it has a radius.
struct Footprint {
  Vec2 half_size_m;
  double radius_m = 0;
  Frame2 frame;

  /// From a model's file name and its arguments, such as "width:=0.5, length:=1". Nothing if a size makes no sense.
  static std::optional<Footprint> of_model(std::string_view model, std::string_view xacro_arguments);

  [[nodiscard]] Footprint at(const Pose& pose) const;
  [[nodiscard]] bool overlaps(const Footprint& other) const;
  /// Whether it covers only free cells of the map.
  [[nodiscard]] bool stands_free(const OccupancyMap& map) const;
  /// The cells whose centres it would cover if each side were moved out by `margin_m`.
  [[nodiscard]] std::vector<Cell> cells_within(double margin_m, const MapFrame& map) const;
};

struct Obstacle {
  /// The parameter that lists it.
  std::string list;
  std::string name;
  Pose pose;
  Footprint footprint;
};

/// Every item with a `model` and a `spawn_pose` in any list of the parameters, whether written there or placed.
std::vector<Obstacle> obstacles_in(const Value::Map& parameters);

}  // namespace cairn::variation
