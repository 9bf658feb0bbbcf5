#pragma once

#include <string>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/rover/export.hpp"

// One writer a format, and what they share.
namespace cairn::writers {

void csv(const Route& route, Sink& sink);
void geojson(const Route& route, Sink& sink);
void gpx(const Route& route, Sink& sink);
void kml(const Route& route, Sink& sink);

// These also give warnings: what the format leaves out, and what to do before a rover drives by the file.
std::vector<std::string> qgc_plan(const Route& route, Sink& sink);
std::vector<std::string> qgc_wpl(const Route& route, Sink& sink);
std::vector<std::string> mission_planner_parameters(const Route& route, Sink& sink);
std::vector<std::string> qgc_parameters(const Route& route, Sink& sink);
std::vector<std::string> nav2_waypoints(const Route& route, Sink& sink);

/// For a file that a rover will drive: one if the route has violations, and one if it starts in a zone.
std::vector<std::string> violation_warnings(const Route& route);

struct RosMap {
  std::string image;
  std::string yaml;
  std::vector<std::string> warnings;
};

/// On the site's grid, with NaN for no value.
struct CostRaster {
  Grid<float> slope_deg;
  Grid<float> cost_per_m;
  std::vector<std::string> warnings;
};

RosMap ros_map_of(const Exportable& subject, std::string_view image_name);
CostRaster cost_raster_of(const Exportable& subject);
void report(const Exportable& subject, Sink& sink);

/// Its name, or else what the page would call it.
std::string label_of(const Route& route, std::size_t stop);

/// A place that the rover is sent to.
struct Goal {
  const RoutePoint* point;
  /// Into the route's stops; nothing for a mere corner.
  std::optional<std::size_t> stop;
};

/// Every point in order, and again for each further stop at the same place.
std::vector<Goal> goals_of(const Route& route);

/// Throws `bad_crs` in a local frame, naming the format.
LatLon place_of(const RoutePoint& point, std::string_view format);

}  // namespace cairn::writers
