#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cairn/geo/waypoints/formats.hpp"

// A GIS layer, as GeoJSON, a shapefile and a GeoPackage all hold one, and what it means to a rover.
namespace cairn::waypoint_formats {

inline constexpr std::size_t max_layers = 100;
inline constexpr std::size_t max_layer_vertices = 2'000'000;

struct Geometry {
  enum class Kind : std::uint8_t { point, line, polygon };

  Kind kind = Kind::point;
  /// In the layer's own system, east first. A polygon's outline comes before its holes; the others have one list.
  std::vector<std::vector<Vec2>> rings;
};

struct Feature {
  /// As the file counts them, for messages.
  std::size_t number = 0;
  Attributes attributes;
  std::vector<Geometry> parts;
};

struct Layer {
  /// Empty where a file can have only one.
  std::string name;
  /// For `parse_crs`. Without one, a pair is longitude and latitude, or x and y if it is far too large for that.
  std::string crs;
  std::vector<Feature> features;
};

/// A small file can point many times at the same bytes. This throws `too_large` before that fills the memory.
class LayerBudget {
 public:
  void count_vertices(std::size_t count);
  void count_bytes(std::size_t bytes);

 private:
  std::uint64_t vertices_ = 0;
  std::uint64_t bytes_ = 0;
};

struct LayerSet {
  std::vector<Layer> layers;
  std::vector<std::string> warnings;
  LayerBudget budget;

  /// Throws `too_large` past `max_layers`.
  Layer& add(std::string name, std::string_view crs);
};

/// Whether an attribute of this name can be a feature's name, its radius or `keep_in`, or has a `Meaning`.
bool is_useful_attribute(std::string_view name);

/// As JSON, a spreadsheet or a GIS program writes it.
bool means_yes(std::string_view value);

bool is_shapefile(std::string_view bytes);
void add_shapefile(LayerSet& set, const std::string& name, std::string_view shp, const ShapefileSidecars& sidecars);

bool is_sqlite(std::string_view bytes);
void add_geopackage(LayerSet& set, std::string_view bytes);

WaypointList waypoints_in(const LayerSet& set, FrameKind frame, Prefer prefer);
ZoneList shapes_in(const LayerSet& set, FrameKind frame);

}  // namespace cairn::waypoint_formats
