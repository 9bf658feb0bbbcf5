#include "cairn/geo/waypoints/layer.hpp"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/geo/frame.hpp"

namespace cairn::waypoint_formats {
namespace {

/// The first of these that a feature has is its name.
constexpr auto naming_attributes = std::to_array<std::string_view>({"name", "label", "title"});

std::string_view attribute_of(const Feature& feature, std::string_view lowercase_name) {
  for (const auto& [name, value] : feature.attributes) {
    if (lowercase(name) == lowercase_name) return value;
  }
  return {};
}

std::string_view name_of(const Feature& feature) {
  for (const std::string_view name : naming_attributes) {
    if (const std::string_view value = attribute_of(feature, name); !value.empty()) return value;
  }
  return {};
}

/// Of the attributes with "radius" in their names, the one with the shortest.
std::optional<double> radius_m_of(const Feature& feature) {
  std::optional<double> radius_m;
  std::size_t shortest = SIZE_MAX;
  for (const auto& [name, value] : feature.attributes) {
    if (lowercase(name).find("radius") == std::string::npos || shortest <= name.size()) continue;
    if (const auto found_m = radius_in(name, value)) std::tie(shortest, radius_m) = std::pair(name.size(), found_m);
  }
  return radius_m;
}

std::size_t count_parts(const Feature& feature, Geometry::Kind kind) {
  return static_cast<std::size_t>(std::ranges::count(feature.parts, kind, &Geometry::kind));
}

/// Takes a layer's vertices out of its own system.
class LayerFrame {
 public:
  LayerFrame(const Layer& layer, FrameKind frame)
      : order_(frame == FrameKind::local ? BarePair::x_y : BarePair::lon_lat) {
    if (frame == FrameKind::local || layer.crs.empty()) return;
    const DeclaredCrs declared = parse_crs(layer.crs);
    if (!declared.horizontal) {
      throw Error(ErrorCode::bad_crs, "The layer's coordinate system cannot be used: {}.", declared.problem);
    }
    crs_ = declared.horizontal;
  }

  Position position_of(Vec2 vertex) {
    if (std::isnan(vertex.x + vertex.y)) throw Error(ErrorCode::bad_waypoints, "its coordinates are not two numbers");
    if (!crs_) return position_from(vertex.x, vertex.y, order_);
    if (!georeference_) georeference_ = Georeference::create(*crs_, vertex);
    if (georeference_) {
      const Position position = georeference_->position_of(vertex);
      const auto* place = std::get_if<LatLon>(&position);
      if (place == nullptr || place->is_valid()) return position;
    }
    throw Error(ErrorCode::bad_waypoints, "its coordinates do not fit {}", crs_->code_or_name());
  }

 private:
  BarePair order_;
  std::optional<Crs> crs_;
  std::optional<Georeference> georeference_;
};

/// Calls `work(feature, layer_frame)`. Where there are several layers, an error names its own.
template <class Work>
void for_each_feature(const LayerSet& set, FrameKind frame, Work work) {
  for (const Layer& layer : set.layers) {
    const auto read_layer = [&] {
      LayerFrame layer_frame(layer, frame);
      for (const Feature& feature : layer.features) work(feature, layer_frame);
    };
    if (set.layers.size() == 1) {
      read_layer();
    } else {
      in_file(layer.name, read_layer);
    }
  }
}

std::vector<std::string> layer_warnings(const LayerSet& set) {
  std::vector<std::string> warnings = set.warnings;
  if (set.layers.size() < 2) return warnings;
  std::vector<std::string> names(set.layers.size());
  std::ranges::transform(set.layers, names.begin(), [](const Layer& layer) { return excerpt(layer.name); });
  warnings.push_back(fmt::format("The file's {} layers were read as one: {}.", names.size(), fmt::join(names, ", ")));
  return warnings;
}

void add_points_of(const Feature& feature, LayerFrame& frame, Labels& labels, std::vector<Waypoint>& waypoints) {
  if (count_parts(feature, Geometry::Kind::point) == 0) return;
  const std::string_view name = name_of(feature);
  Waypoint waypoint{.arrival_radius_m = radius_m_of(feature)};
  apply_attributes(feature.attributes, waypoint);
  for (const Geometry& part : feature.parts) {
    if (part.kind != Geometry::Kind::point) continue;
    waypoint.position = frame.position_of(part.rings.at(0).at(0));
    waypoint.label = labels.copy_of(name);
    add(waypoints, waypoint);
  }
}

void add_line_vertices_of(const Feature& feature, LayerFrame& frame, std::vector<Waypoint>& waypoints) {
  for (const Geometry& part : feature.parts) {
    if (part.kind != Geometry::Kind::line) continue;
    for (const Vec2 vertex : part.rings.at(0)) {
      at("Vertex", waypoints.size() + 1, [&] { add(waypoints, {frame.position_of(vertex), ""}); });
    }
  }
}

std::vector<std::vector<Position>> placed_rings(const Geometry& part, LayerFrame& frame) {
  // By kind.
  constexpr std::array<std::size_t, 3> fewest_corners{1, 2, 3};
  const auto is_short = [&](const std::vector<Vec2>& ring) {
    return ring.size() < fewest_corners.at(static_cast<std::size_t>(part.kind));
  };
  if (part.rings.empty() || std::ranges::any_of(part.rings, is_short)) {
    throw Error(ErrorCode::bad_waypoints, "it has too few corners");
  }
  std::vector<std::vector<Position>> rings;
  for (const std::vector<Vec2>& ring : part.rings) {
    rings.emplace_back();
    for (const Vec2 vertex : ring) rings.back().push_back(frame.position_of(vertex));
  }
  return rings;
}

void add_shapes_of(const Feature& feature, LayerFrame& frame, Labels& labels, std::vector<Zone>& shapes) {
  const std::string_view name = name_of(feature);
  const bool is_keep_in = means_yes(attribute_of(feature, "keep_in"));
  // A polygon has no use for a radius, so an unclear one is no reason to refuse it.
  const bool is_all_polygons = count_parts(feature, Geometry::Kind::polygon) == feature.parts.size();
  const double radius_m = is_all_polygons ? 0 : radius_m_of(feature).value_or(0);
  Zone factors;
  apply_attributes(feature.attributes, factors);
  for (const Geometry& part : feature.parts) {
    if (part.kind == Geometry::Kind::line && radius_m > 0) {
      throw Error(ErrorCode::bad_waypoints, "a line cannot have a radius. Buffer it into a polygon");
    }
    shapes.push_back({.name = labels.copy_of(name),
                      .rings = placed_rings(part, frame),
                      .radius_m = part.kind == Geometry::Kind::point ? radius_m : 0,
                      .is_fence = part.kind == Geometry::Kind::line,
                      .is_keep_in = is_keep_in,
                      .cost_factor = factors.cost_factor,
                      .speed_factor = factors.speed_factor});
  }
}

}  // namespace

void LayerBudget::count_vertices(std::size_t count) {
  // An empty ring takes memory too.
  vertices_ += std::max<std::size_t>(count, 1);
  if (vertices_ <= max_layer_vertices) return;
  throw Error(ErrorCode::too_large, "The file has more than {} vertices. Clip it to the site.",
              with_thousands(max_layer_vertices));
}

void LayerBudget::count_bytes(std::size_t bytes) {
  bytes_ += bytes;
  // A shapefile's shapes and its attributes are two files, each with a limit of its own.
  constexpr std::size_t most_bytes = 2 * max_waypoint_file_bytes;
  if (bytes_ <= most_bytes) return;
  throw Error(ErrorCode::too_large, "The features come to more than {} MB.", most_bytes / 1'000'000);
}

Layer& LayerSet::add(std::string name, std::string_view crs) {
  if (layers.size() == max_layers) {
    throw Error(ErrorCode::too_large, "The file has more than {} layers. Export the ones that you need.", max_layers);
  }
  // A site's own grid has no place on Earth.
  const std::string start = lowercase(trim(without_byte_order_mark(crs)).substr(0, 8));
  const bool is_unplaced = start.empty() || start == "local_cs" || start.starts_with("engcrs");
  return layers.emplace_back(Layer{std::move(name), is_unplaced ? "" : std::string(crs)});
}

bool is_useful_attribute(std::string_view name) {
  const std::string lower = lowercase(name);
  return std::ranges::count(naming_attributes, lower) > 0 || lower == "keep_in" ||
         lower.find("radius") != std::string::npos || meaning_of(name) != Meaning::none;
}

bool means_yes(std::string_view value) {
  const std::string text = lowercase(trim(value));
  return parse_number(text) == 1 || text == "true" || text == "yes" || text == "t" || text == "y";
}

WaypointList waypoints_in(const LayerSet& set, FrameKind frame, Prefer prefer) {
  std::size_t points = 0;
  std::size_t lines = 0;
  for (const Layer& layer : set.layers) {
    for (const Feature& feature : layer.features) {
      points += count_parts(feature, Geometry::Kind::point);
      lines += count_parts(feature, Geometry::Kind::line);
    }
  }
  WaypointList list{.warnings = layer_warnings(set)};
  const bool reads_lines = lines > 0 && (points == 0 || prefer == Prefer::lines);
  if (reads_lines) warn_of_joins(list, lines);
  if (lines > 0 && !reads_lines) list.warnings.emplace_back("The points were read, and the lines left out.");
  Labels labels;
  for_each_feature(set, frame, [&](const Feature& feature, LayerFrame& layer_frame) {
    if (reads_lines) {
      add_line_vertices_of(feature, layer_frame, list.waypoints);
    } else {
      at("Feature", feature.number, [&] { add_points_of(feature, layer_frame, labels, list.waypoints); });
    }
  });
  return list;
}

ZoneList shapes_in(const LayerSet& set, FrameKind frame) {
  ZoneList list{.warnings = layer_warnings(set)};
  Labels labels;
  for_each_feature(set, frame, [&](const Feature& feature, LayerFrame& layer_frame) {
    at("Feature", feature.number, [&] { add_shapes_of(feature, layer_frame, labels, list.zones); });
  });
  return list;
}

}  // namespace cairn::waypoint_formats
