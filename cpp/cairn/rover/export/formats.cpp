#include <algorithm>
#include <array>

#include "cairn/base/text.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/terrain/site_file.hpp"

namespace cairn {
namespace {

constexpr auto route_formats = std::to_array<RouteFormat>({
    {"csv", writers::csv},
    {"geojson", writers::geojson},
    {"gpx", writers::gpx},
    {"kml", writers::kml},
    {"plan", writers::qgc_plan},
    {"waypoints", writers::qgc_wpl},
    {"yaml", writers::nav2_waypoints},
});

void site_file(const Exportable& subject, Sink& sink) {
  // A default rover that nobody asked for would replace the user's own on opening.
  const Json mission = mission_json(subject.mission);
  write_site_file(subject.graph.surface().site(), mission == mission_json({}) ? "" : to_text(mission), sink);
}

struct SiteFormat {
  std::string_view name;
  void (*write)(const Exportable& subject, Sink& sink);
  bool needs_route = false;
};

constexpr auto site_formats = std::to_array<SiteFormat>({
    {"html", writers::report, true},
    {"pgm", writers::ros_map_image},
    {"tif", writers::slope_and_cost},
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

}  // namespace

const RouteFormat& route_format(std::string_view name) {
  const auto format = std::ranges::find(route_formats, usual_name(name), &RouteFormat::name);
  if (format != route_formats.end()) return *format;
  throw Error(ErrorCode::bad_usage, "A route cannot be written as {}. The formats are {}, and with its site {}.",
              excerpt(name), list_of(route_formats), list_of(site_formats));
}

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

std::vector<ExportedFile> export_files(const std::vector<std::string>& paths, const Exportable& subject,
                                       const std::function<bool(const std::string&)>& is_taken) {
  require_formats(paths, subject.route != nullptr);
  std::vector<ExportedFile> files;
  for (const std::string& path : paths) {
    MemorySink sink;
    const SiteFormat* format = site_format(path);
    if (format != nullptr) format->write(subject, sink);
    if (format == nullptr && subject.route != nullptr) route_format(extension_of(path)).write(*subject.route, sink);
    files.push_back({path, std::move(sink.bytes)});
    if (format == nullptr || format->name != "pgm") continue;
    files.push_back({ros_yaml_path(path, paths, is_taken), writers::ros_map_yaml(subject, file_name_of(path))});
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
  return goals;
}

LatLon writers::place_of(const RoutePoint& point, std::string_view format) {
  if (const auto* place = std::get_if<LatLon>(&point.position)) return *place;
  throw Error(
      ErrorCode::bad_crs,
      "{} needs latitude and longitude, and this terrain has no coordinate system. Name that (--crs), or write CSV.",
      format);
}

}  // namespace cairn
