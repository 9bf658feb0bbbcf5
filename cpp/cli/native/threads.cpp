#include <thread>

#include "cairn/terrain/schedule/decode_parts.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

std::unique_ptr<Decoders> start_decoders(const FileTree& files, const SiteLoader& loader, unsigned threads) {
  return start_decoder_threads(files, loader, threads > 0 ? threads : std::thread::hardware_concurrency());
}

}  // namespace cairn::cli
