#include "cli/terrain.hpp"

#include "cairn/terrain/loader.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {

Site load(const TerrainArguments& terrain) {
  Site site =
      load_site(DiskTree(terrain.paths), terrain.options, thread_count(terrain.threads), ProgressLine().listener());
  warn(site.facts.warnings);
  return site;
}

}  // namespace cairn::cli
