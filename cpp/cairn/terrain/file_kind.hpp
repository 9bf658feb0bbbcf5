#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/base/io.hpp"

// Telling which of a set of files are terrain, and of what kind.
namespace cairn {

enum class FileKind : std::uint8_t {
  /// LAS, LAZ, COPC, or the `ept.json` of an EPT survey.
  las,
  geotiff,
  ascii_grid,
  hgt,
  /// XYZ, PCD or PLY.
  point_file,
  tile,
  site,
  /// Rows of numbers under a name such as .txt or .csv. Beside other terrain it is more likely a list of check points.
  numeric_text,
  /// A sidecar, or what GIS programs and file managers leave beside the data.
  companion,
  unknown,
};

struct TerrainFiles {
  FileKind kind = FileKind::unknown;
  std::vector<std::string> paths;
  /// The files that are neither terrain nor its companions.
  std::vector<std::string> left_out;
};

bool is_tiff(std::string_view head);

/// The file's name, or for an EPT survey, its folder's. The path has no query string.
std::string terrain_name_of(std::string_view path);

Error different_kinds(std::string_view first_name, std::string_view second_name);

/// Throws `unsupported_file` unless there is terrain of exactly one kind, none of it in a file that cannot be read.
TerrainFiles find_terrain(const FileTree& files);

/// Throws `unsupported_file` if the file could be no part of a terrain.
void require_terrain(const FileTree& files, const std::string& path);

}  // namespace cairn
