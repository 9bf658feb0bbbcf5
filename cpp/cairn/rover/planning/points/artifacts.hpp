#pragma once

#include "cairn/files/folder.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/planning/points/point_graph.hpp"

// The files that PathGen leaves in its artifacts folder. All load with plain NumPy, without pickle.
namespace cairn {

/// nodes.npy, edges.npy and meta.json. The edges are those of the terrain, whatever the zones.
void write_graph_artifacts(const PointGraph& graph, const Site& site, const std::string& source, FolderSink& folder);

/// path.npy and nearest_nodes.json, for a route of the `points` model.
void write_path_artifacts(const PointGraph& graph, const Route& route, FolderSink& folder);

/// path_latlon.csv and path_output.html, for a route of either model.
void write_view_artifacts(const Exportable& subject, FolderSink& folder);

}  // namespace cairn
