#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/rover/mission.hpp"
#include "cairn/rover/planning/grid/move_graph.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

/// A format that needs nothing but the route.
struct RouteFormat {
  /// Also the file extension.
  std::string_view name;
  void (*write)(const Route& route, Sink& sink);
  /// What the format leaves out of a route, and what its reader must be told. Null where that is never anything.
  std::vector<std::string> (*warnings)(const Route& route) = nullptr;
};

/// In any letter case. Throws `bad_usage`, listing the formats.
const RouteFormat& route_format(std::string_view name);

/// Map tiles for a report to show when it is opened online.
struct Imagery {
  /// With `{z}`, `{x}` and `{y}`. Empty for none.
  std::string url = "https://server.arcgisonline.com/ArcGIS/rest/services/World_Imagery/MapServer/tile/{z}/{y}/{x}";
  int max_zoom = 19;
  std::string credit =
      "Imagery © Esri, i-cubed, USDA, USGS, AEX, GeoEye, Getmapping, Aerogrid, IGN, IGP, UPR-EGP and the GIS User "
      "Community";
};

struct DriveLog;
struct ReportExtras;

/// All that any format may need.
struct Exportable {
  /// With the mission's rover and zones.
  const MoveGraph& graph;
  const Mission& mission;
  /// Null where there is only a site.
  const Route* route = nullptr;
  Imagery imagery;
  /// For a site file to keep, and for a report to show. Either may be null.
  const DriveLog* track = nullptr;
  const ReportExtras* extras = nullptr;
};

struct ExportedFile {
  std::string path;
  std::string bytes;
  /// What it leaves out, and what to do before a rover drives by it.
  std::vector<std::string> warnings;
};

/// Throws `bad_usage` unless each path ends in the extension of a format, and of one that needs no route if there is
/// none.
void require_formats(const std::vector<std::string>& paths, bool has_route);

/// Whether any of them is a report.
bool has_report(const std::vector<std::string>& paths);

/// A file for each path, in the format of its extension. A ROS map's `.pgm` comes with a `.yaml` beside it, which is
/// `.map.yaml` if the other name is among the paths or `is_taken` says so.
std::vector<ExportedFile> export_files(const std::vector<std::string>& paths, const Exportable& subject,
                                       const std::function<bool(const std::string&)>& is_taken = {});

struct Simulation;

/// A line for each track, and a point for each breach.
std::string simulation_geojson(const Simulation& simulation);

/// In a local frame the coordinates are x and y, which only Cairn will read as such.
std::string zones_geojson(const std::vector<Zone>& zones, const std::vector<Zone>& soft_zones = {});

}  // namespace cairn
