// Under Node the command line has no threads, so copies of it decode points in workers; threads.js is the other side.
// They only ever save time: whatever they fail at or are late with, the program decodes itself.
#include <cstring>

#include <emscripten/em_macros.h>

#include "cairn/base/error.hpp"
#include "cairn/terrain/loader.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/terrain.hpp"

extern "C" {
void pool_add_part(const char* path, const void* task, std::size_t task_size);
/// With `threads` 0, one a core.
void pool_start(unsigned threads);
/// A part that nobody has begun, or one past the last.
std::size_t pool_claim();
/// The size of a worker's next result, or 0 if there is none.
std::size_t pool_poll();
/// Copies that result, and returns its part.
std::size_t pool_take(char* into);
void pool_stop();
void pool_deliver(const char* bytes, std::size_t size);
}

namespace cairn::cli {
namespace {

class DecoderPool {
 public:
  DecoderPool(SiteLoader& loader, unsigned threads) : loader_(loader), is_merged_(loader.parts().size()) {
    for (const auto& [path, task] : loader.parts()) pool_add_part(path.c_str(), &task, sizeof task);
    pool_start(threads);
  }
  DecoderPool(const DecoderPool&) = delete;
  DecoderPool& operator=(const DecoderPool&) = delete;
  ~DecoderPool() { pool_stop(); }

  void decode_all(const std::function<void(Progress)>& on_progress) {
    for (std::size_t part = pool_claim(); part < is_merged_.size(); part = pool_claim()) {
      PointBins bins;
      try {
        bins = loader_.decode_part(part);
      } catch (const Error&) {
        // The failure to report is the first in the file, which the loop below comes to.
        break;
      }
      merge(part, std::move(bins));
      merge_arrivals();
      if (on_progress) on_progress(loader_.merge_progress());
    }
    for (std::size_t part = 0; part < is_merged_.size(); ++part) {
      merge_arrivals();
      if (!is_merged_[part]) merge(part, loader_.decode_part(part));
    }
  }

 private:
  void merge(std::size_t part, PointBins bins) {
    if (is_merged_[part]) return;
    is_merged_[part] = true;
    loader_.merge(part, std::move(bins));
  }

  void merge_arrivals() {
    for (std::string bytes; bytes.resize(pool_poll()), !bytes.empty();) {
      const std::size_t part = pool_take(bytes.data());
      merge(part, PointBins::from_bytes(bytes));
    }
  }

  SiteLoader& loader_;
  std::vector<bool> is_merged_;
};

}  // namespace

Site load_quietly(const TerrainArguments& terrain) {
  const std::unique_ptr<FileTree> files = terrain_files(terrain);
  ProgressLine progress;
  SiteLoader loader(*files, terrain.options);
  DecoderPool(loader, terrain.threads).decode_all(progress.listener());
  return run(loader.finish(), progress.listener());
}

}  // namespace cairn::cli

/// What a worker runs in place of `main`. An exception ends that worker.
extern "C" EMSCRIPTEN_KEEPALIVE void pool_decode(const char* path, const void* task_bytes) {
  using namespace cairn;
  DecodeTask task;
  std::memcpy(&task, task_bytes, sizeof task);
  const std::string bytes = decode(*cli::DiskTree({}).open(path), task).finish().to_bytes();
  pool_deliver(bytes.data(), bytes.size());
}
