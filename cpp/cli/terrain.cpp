#include "cli/terrain.hpp"

#include "cairn/terrain/file_kind.hpp"
#include "cairn/terrain/graph_folder.hpp"
#include "cairn/terrain/site.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {

std::unique_ptr<FileTree> terrain_files(const TerrainArguments& terrain) {
  auto files = std::make_unique<DiskTree>(terrain.paths);
  if (terrain.paths.size() == 1 || find_graph_folder(files->paths())) return files;
  for (const std::string& path : terrain.paths) {
    // Absolute, since a tile is known by the folders above it.
    if (std::filesystem::is_regular_file(path)) {
      require_terrain(*files, std::filesystem::absolute(path).lexically_normal().generic_string());
    }
  }
  return files;
}

Site load(const TerrainArguments& terrain) {
  Site site = load_quietly(terrain);
  warn(site.facts.warnings);
  return site;
}

}  // namespace cairn::cli
