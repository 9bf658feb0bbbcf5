#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cairn/terrain/index/point_index.hpp"
#include "cairn/terrain/remote/fetcher.hpp"

// Entwine Point Tile: an octree whose description, pages and nodes are each a file.
namespace cairn {

inline constexpr std::string_view ept_file_name = "ept.json";

/// The path has no query string.
bool is_ept(std::string_view path);

/// `query` follows the path in the address of each of the survey's files. `fetcher` must outlive the index.
Job<std::unique_ptr<PointIndex>> open_ept(Fetcher& fetcher, std::string path, std::string query, LoadOptions options);

}  // namespace cairn
