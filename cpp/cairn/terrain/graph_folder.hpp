#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/site.hpp"

// PathGen's artifacts as terrain: nodes.npy, edges.npy and meta.json.
namespace cairn {

/// The folder among `paths` that holds a nodes.npy, with its final slash.
std::optional<std::string> find_graph_folder(const std::vector<std::string>& paths);

/// The graph as it was written, and ground estimated from its nodes. `files` must outlive the job.
Job<Site> read_graph_folder(const FileTree& files, std::string folder, LoadOptions options);

}  // namespace cairn
