#include <thread>

#include "cairn/terrain/loader.hpp"
#include "cli/console.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

Site load_quietly(const TerrainArguments& terrain) {
  const unsigned threads = terrain.threads > 0 ? terrain.threads : std::thread::hardware_concurrency();
  return load_site(*terrain_files(terrain), terrain.options, threads, ProgressLine().listener());
}

}  // namespace cairn::cli
