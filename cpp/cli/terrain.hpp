#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/terrain/load_options.hpp"

namespace cairn {
class Decoders;
class FileTree;
class SiteLoader;
struct Site;
}  // namespace cairn

namespace cairn::cli {

struct TerrainArguments {
  /// Files, folders and addresses.
  std::vector<std::string> paths;
  LoadOptions options;
  /// A GeoTIFF, or "none" to drop a site file's own.
  std::string friction_path;
  /// 0 for one a core.
  unsigned threads = 0;
};

/// The native program and Node's each have their own, since their threads differ. `threads` is 0 for one a core.
std::unique_ptr<Decoders> start_decoders(const FileTree& files, const SiteLoader& loader, unsigned threads);

/// Shows progress.
Site load_quietly(const TerrainArguments& terrain);

/// Also adds any friction, and prints the site's warnings.
Site load(const TerrainArguments& terrain);

/// What loading it would download, as `bytes`, `points` and `is_estimate`. Only headers and indexes are fetched.
Json download_size(const TerrainArguments& terrain);

}  // namespace cairn::cli
