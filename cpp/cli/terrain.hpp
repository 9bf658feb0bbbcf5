#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cairn/terrain/load_options.hpp"

namespace cairn {
class FileTree;
struct Site;
}  // namespace cairn

namespace cairn::cli {

struct TerrainArguments {
  std::vector<std::string> paths;
  LoadOptions options;
  /// 0 for one a core.
  unsigned threads = 0;
};

/// A folder may hold other files. One that is named beside the terrain is refused, since it was meant for something,
/// such as a second file of no-go zones without its flag.
std::unique_ptr<FileTree> terrain_files(const TerrainArguments& terrain);

/// Shows progress. The native program and Node's each have their own, since their threads differ.
Site load_quietly(const TerrainArguments& terrain);

/// Also prints the site's warnings.
Site load(const TerrainArguments& terrain);

}  // namespace cairn::cli
