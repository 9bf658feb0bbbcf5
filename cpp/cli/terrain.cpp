#include "cli/terrain.hpp"

#include "cairn/terrain/site.hpp"
#include "cli/console.hpp"

namespace cairn::cli {

Site load(const TerrainArguments& terrain) {
  Site site = load_quietly(terrain);
  warn(site.facts.warnings);
  return site;
}

}  // namespace cairn::cli
