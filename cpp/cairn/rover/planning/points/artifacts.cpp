#include "cairn/rover/planning/points/artifacts.hpp"

#include "cairn/files/bytes.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/json.hpp"

namespace cairn {
namespace {

void write_edges(const PointGraph& graph, Sink& sink) {
  // The header needs the count, and the edges are too many to hold.
  std::uint64_t count = 0;
  for (Node from = 0; from < graph.node_count(); ++from) graph.for_each_edge(from, [&](Node, double) { ++count; });
  sink.write(npy_header("<f8", count, 3));
  std::vector<Point3> rows;
  for (Node from = 0; from < graph.node_count(); ++from) {
    rows.clear();
    graph.for_each_edge(from, [&](Node to, double weight) { rows.push_back({1.0 * from, 1.0 * to, weight}); });
    std::ranges::sort(rows);
    sink.write(bytes_of(rows));
  }
}

}  // namespace

void write_graph_artifacts(const PointGraph& graph, const Site& site, const std::string& source, FolderSink& folder) {
  const Nodes& nodes = graph.nodes();
  folder.put("nodes.npy", [&](Sink& sink) {
    sink.write(npy_header("<f8", nodes.points.size(), 3));
    sink.write(bytes_of(nodes.points));
  });
  folder.put("edges.npy", [&](Sink& sink) { write_edges(graph, sink); });
  const std::optional<Crs>& crs = site.frame.georeference().crs();
  const std::optional<int> epsg = crs ? crs->exact_epsg() : std::nullopt;
  Json meta{{"epsg", epsg}, {"source", source}, {"version", 1}, {"metres_per_unit", nodes.metres_per_unit}};
  if (crs && (!epsg || proj_get_type(crs->get()) == PJ_TYPE_BOUND_CRS)) meta["wkt"] = crs->wkt();
  folder.put("meta.json", to_text(meta) + "\n");
}

void write_path_artifacts(const PointGraph& graph, const Route& route, FolderSink& folder) {
  const std::vector<std::vector<Node>>& paths = route.node_paths;
  const std::size_t longest = std::ranges::max_element(paths, {}, &std::vector<Node>::size)->size();
  folder.put("path.npy", [&](Sink& sink) {
    sink.write(npy_header("<i8", paths.size(), longest));
    for (const std::vector<Node>& path : paths) {
      std::vector<std::int64_t> row(path.begin(), path.end());
      row.resize(longest, -1);
      sink.write(bytes_of(row));
    }
  });

  const auto stop_json = [&](std::size_t stop) {
    const Node node = stop == 0 ? paths.front().front() : paths[stop - 1].back();
    Json json{{"node", node},
              {"xyz", graph.nodes().points[node]},
              {"waypoint", route.order[stop]},
              {"label", route.stops[stop].label}};
    json.update(position_json(route.points[route.stops[stop].point].position));
    return json;
  };
  Json targets = Json::array();
  for (std::size_t stop = 1; stop < route.stops.size(); ++stop) targets.push_back(stop_json(stop));
  folder.put("nearest_nodes.json", to_text({{"start", stop_json(0)}, {"targets", targets}}) + "\n");
}

void write_view_artifacts(const Exportable& subject, FolderSink& folder) {
  std::string csv = subject.graph.surface().site().frame.is_local() ? "x,y\n" : "lat,lon\n";
  for (const RoutePoint& point : subject.route->points) {
    const auto* place = std::get_if<LatLon>(&point.position);
    const Vec2 pair = place != nullptr ? Vec2{place->lat_deg, place->lon_deg} : std::get<Vec2>(point.position);
    csv += fmt::format("{:.9f},{:.9f}\n", pair.x, pair.y);
  }
  folder.put("path_latlon.csv", csv);
  folder.put("path_output.html", [&](Sink& sink) { writers::report(subject, sink); });
}

}  // namespace cairn
