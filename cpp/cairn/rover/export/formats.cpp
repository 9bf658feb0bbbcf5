#include <algorithm>
#include <array>

#include "cairn/base/text.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/review.hpp"
#include "cairn/terrain/raster/geotiff_writer.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn {
namespace {

/// A format, with a way to get its file and its warnings in one pass.
struct RouteWriter : RouteFormat {
  std::vector<std::string> (*write_and_warn)(const Route& route, Sink& sink);
};

template <auto write>
constexpr RouteWriter without_warnings(std::string_view name) {
  const auto write_and_warn = [](const Route& route, Sink& sink) {
    write(route, sink);
    return std::vector<std::string>();
  };
  return {{name, write}, write_and_warn};
}

template <auto write_and_warn>
constexpr RouteWriter with_warnings(std::string_view name) {
  const auto write = [](const Route& route, Sink& sink) { write_and_warn(route, sink); };
  const auto warnings = [](const Route& route) {
    MemorySink unused;
    return write_and_warn(route, unused);
  };
  return {{name, write, warnings}, write_and_warn};
}

constexpr std::array route_formats{
    without_warnings<writers::csv>("csv"),
    without_warnings<writers::geojson>("geojson"),
    without_warnings<writers::gpx>("gpx"),
    without_warnings<writers::kml>("kml"),
    with_warnings<writers::qgc_plan>("plan"),
    with_warnings<writers::qgc_wpl>("waypoints"),
    with_warnings<writers::mission_planner_parameters>("param"),
    with_warnings<writers::qgc_parameters>("params"),
    with_warnings<writers::nav2_waypoints>("yaml"),
};

/// With its zones in degrees, which only the site can give for those in x and y.
Route placed(Route route, const Frame& frame) {
  for (Zone& zone : route.zones) {
    for (std::vector<Position>& ring : zone.rings) {
      for (Position& corner : ring) {
        if (const Vec2* point = std::get_if<Vec2>(&corner)) corner = frame.georeference().position_of(*point);
      }
    }
  }
  return route;
}

/// The file that was asked for, and for a ROS map the YAML that goes beside it.
struct Files {
  ExportedFile file;
  std::optional<std::string> yaml;
};

Files report(const Exportable& subject, const std::string& path) {
  if (subject.route->profile.distance_m.empty()) {
    throw Error(ErrorCode::bad_usage, "A report needs the route's profile, and this route has none. Check it again.");
  }
  MemorySink sink;
  writers::report(subject, sink);
  return {
      {path, std::move(sink.bytes), subject.extras != nullptr ? subject.extras->warnings : std::vector<std::string>()}};
}

Files ros_map(const Exportable& subject, const std::string& path) {
  writers::RosMap map = writers::ros_map_of(subject, file_name_of(path));
  return {{path, std::move(map.image), std::move(map.warnings)}, std::move(map.yaml)};
}

Files slope_and_cost(const Exportable& subject, const std::string& path) {
  auto [slope_deg, cost_per_m, warnings] = writers::cost_raster_of(subject);
  MemorySink sink;
  write_geotiff(subject.graph.surface().site().frame, {{"slope_deg", slope_deg}, {"cost_per_m", cost_per_m}}, sink);
  return {{path, std::move(sink.bytes), std::move(warnings)}};
}

Files site_file(const Exportable& subject, const std::string& path) {
  // A default rover that nobody asked for would replace the user's own on opening.
  const Json mission = mission_json(subject.mission);
  MemorySink sink;
  write_site_file(subject.graph.surface().site(), mission == mission_json({}) ? "" : to_text(mission), sink,
                  subject.track != nullptr ? to_text(drive_log_json(*subject.track)) : "");
  return {{path, std::move(sink.bytes)}};
}

struct SiteFormat {
  std::string_view name;
  Files (*write)(const Exportable& subject, const std::string& path);
  bool needs_route = false;
};

constexpr auto site_formats = std::to_array<SiteFormat>({
    {"html", report, true},
    {"pgm", ros_map},
    {"tif", slope_and_cost},
    {"cairn", site_file},
});

std::string usual_name(std::string_view name) {
  std::string lower = lowercase(name);
  for (const auto& [other, usual] :
       {std::pair{"wpl", "waypoints"}, {"yml", "yaml"}, {"htm", "html"}, {"tiff", "tif"}}) {
    if (lower == other) return usual;
  }
  return lower;
}

template <class Formats>
std::string list_of(const Formats& formats) {
  std::string names;
  for (const auto& format : formats) names += fmt::format("{}.{}", names.empty() ? "" : ", ", format.name);
  return names;
}

const SiteFormat* site_format(const std::string& path) {
  const auto format = std::ranges::find(site_formats, usual_name(extension_of(path)), &SiteFormat::name);
  return format == site_formats.end() ? nullptr : &*format;
}

std::string ros_yaml_path(const std::string& image_path, const std::vector<std::string>& paths,
                          const std::function<bool(const std::string&)>& is_taken) {
  std::string path = image_path.substr(0, image_path.rfind('.')) + ".yaml";
  while (std::ranges::count(paths, lowercase(path), lowercase) > 0 || (is_taken && is_taken(path))) {
    path.insert(path.rfind('.'), ".map");
  }
  return path;
}

const RouteWriter& route_writer(std::string_view name) {
  const auto format = std::ranges::find(route_formats, usual_name(name), &RouteFormat::name);
  if (format != route_formats.end()) return *format;
  throw Error(ErrorCode::bad_usage, "A route cannot be written as {}. The formats are {}, and with its site {}.",
              excerpt(name), list_of(route_formats), list_of(site_formats));
}

Files route_file(const Exportable& subject, const std::string& path) {
  const Route route = placed(*subject.route, subject.graph.surface().site().frame);
  MemorySink sink;
  std::vector<std::string> warnings = route_writer(extension_of(path)).write_and_warn(route, sink);
  return {{path, std::move(sink.bytes), std::move(warnings)}};
}

}  // namespace

const RouteFormat& route_format(std::string_view name) { return route_writer(name); }

void require_formats(const std::vector<std::string>& paths, bool has_route) {
  for (const std::string& path : paths) {
    const SiteFormat* format = site_format(path);
    if (!has_route && (format == nullptr || format->needs_route)) {
      throw Error(ErrorCode::bad_usage, "Without a route, {} cannot be written. A site goes in .cairn, .pgm or .tif.",
                  excerpt(file_name_of(path)));
    }
    if (format == nullptr) route_format(extension_of(path));
  }
}

bool has_report(const std::vector<std::string>& paths) {
  return std::ranges::any_of(paths, [](const std::string& path) { return usual_name(extension_of(path)) == "html"; });
}

std::vector<ExportedFile> export_files(const std::vector<std::string>& paths, const Exportable& subject,
                                       const std::function<bool(const std::string&)>& is_taken) {
  require_formats(paths, subject.route != nullptr);
  std::vector<ExportedFile> files;
  for (const std::string& path : paths) {
    const SiteFormat* format = site_format(path);
    auto [file, yaml] = (format != nullptr ? format->write : route_file)(subject, path);
    files.push_back(std::move(file));
    if (yaml) files.push_back({ros_yaml_path(path, paths, is_taken), std::move(*yaml)});
  }
  return files;
}

std::string writers::label_of(const Route& route, std::size_t stop) {
  const std::string& label = route.stops.at(stop).label;
  if (!label.empty()) return label;
  return route.order.at(stop) == route.order.front() ? "start" : fmt::format("target {}", route.order.at(stop) + 1);
}

std::vector<writers::Goal> writers::goals_of(const Route& route) {
  std::vector<Goal> goals;
  std::size_t next_point = 0;
  for (std::size_t stop = 0; stop < route.stops.size(); ++stop) {
    const std::size_t point = route.stops[stop].point;
    for (; next_point < point; ++next_point) goals.push_back({&route.points.at(next_point), std::nullopt});
    goals.push_back({&route.points.at(point), stop});
    next_point = point + 1;
  }
  if (goals.empty()) throw Error(ErrorCode::bad_usage, "The route has no stops.");
  for (; next_point < route.points.size(); ++next_point) goals.push_back({&route.points[next_point], std::nullopt});
  return goals;
}

std::vector<std::string> writers::violation_warnings(const Route& route) {
  std::vector<std::string> warnings;
  if (!route.violations.empty())
    warnings.push_back(
        fmt::format("The exported route is not safe to drive. Violations: {}.", route.violations.size()));
  if (route.escape) {
    warnings.push_back(
        fmt::format("The route starts in a no-go zone. An autopilot that has the zone as a fence will not drive the {} "
                    "that lead out.",
                    describe_distance(route.escape->length_m)));
  }
  return warnings;
}

LatLon writers::place_of(const RoutePoint& point, std::string_view format) {
  if (const auto* place = std::get_if<LatLon>(&point.position)) return *place;
  throw Error(
      ErrorCode::bad_crs,
      "{} needs latitude and longitude, and this terrain has no coordinate system. Name that (--crs), or write CSV.",
      format);
}

}  // namespace cairn
