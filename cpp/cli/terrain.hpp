#pragma once

#include <string>
#include <vector>

#include "cairn/terrain/load_options.hpp"

namespace cairn {
struct Site;
}

namespace cairn::cli {

struct TerrainArguments {
  std::vector<std::string> paths;
  LoadOptions options;
  /// 0 for one a core.
  unsigned threads = 0;
};

/// Shows progress. The native program and Node's each have their own, since their threads differ.
Site load_quietly(const TerrainArguments& terrain);

/// Also prints the site's warnings.
Site load(const TerrainArguments& terrain);

}  // namespace cairn::cli
