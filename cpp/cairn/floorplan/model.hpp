#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cairn/floorplan/source.hpp"

// A .fpm file as it is written: names are not yet looked up, nor values checked.
namespace cairn::floorplan {

enum class Unit : std::uint8_t { metres, degrees, radians };

/// A number with its unit, or a variable times `value`, which is then 1 or -1.
struct Quantity {
  double value = 0;
  Unit unit = Unit::metres;
  std::string variable;
  Place place;
};

struct Triple {
  Quantity x;
  Quantity y;
  Quantity z;
};

struct Offset {
  Triple translation;
  Triple rotation{{.unit = Unit::radians}, {.unit = Unit::radians}, {.unit = Unit::radians}};
};

struct Shape {
  enum class Kind : std::uint8_t { rectangle, polygon, circle };

  Kind kind = Kind::rectangle;
  /// By the names that they are written with: width, length, height, radius.
  std::map<std::string, Quantity> sizes;
  std::vector<Triple> points;
  Place place;
};

/// The frame of a space or of one of its walls. No space means the world.
struct Reference {
  std::string space;
  std::optional<std::size_t> wall;
  Place place;
};

struct WallSizes {
  std::optional<Quantity> thickness;
  std::optional<Quantity> height;
};

struct Element {
  std::string name;
  Place place;
  Shape shape;
  Offset offset;
};

struct Space : Element {
  Reference relative_to;
  Reference anchor;
  std::optional<Place> spaced;
  std::optional<Place> not_aligned;
  WallSizes walls;
};

/// A column or a divider. Inside a space, its name is `space.feature`.
struct Feature : Element {
  Quantity height;
  Reference relative_to;
};

/// An entryway or a window.
struct Opening : Element {
  bool is_entryway = false;
  std::vector<Reference> walls;
};

struct Model {
  std::string name;
  Place place;
  WallSizes default_walls;
  std::map<std::string, Quantity> variables;
  std::vector<Space> spaces;
  std::vector<Feature> features;
  std::vector<Opening> openings;
};

Model read_model(const FileTree& files, const FileName& name);

}  // namespace cairn::floorplan
