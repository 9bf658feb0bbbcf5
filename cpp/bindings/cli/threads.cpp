// Under Node the command line has no threads, so copies of it decode points in workers; threads.js is the other side.
#include <algorithm>
#include <cstring>

#include <emscripten/em_macros.h>

#include "cairn/base/text.hpp"
#include "cairn/terrain/schedule/decode_parts.hpp"
#include "cli/disk.hpp"
#include "cli/http.hpp"
#include "cli/terrain.hpp"

// A message is a list of byte strings, and is about one part.
extern "C" {
/// With `threads` 0, one a core. Returns how many workers it started.
std::size_t pool_start(unsigned threads, std::size_t parts);
void pool_stop();
/// Adds to the message that is being written.
void pool_write(const void* bytes, std::size_t size);
/// Sends it to a worker, or from one to the program.
void pool_send(std::size_t worker, std::size_t part);
/// Opens a worker's next message, and returns its part, or -1 if there is none.
int pool_receive(std::size_t worker);
/// The size of the next string of the open message, or -1 after the last.
int pool_peek();
void pool_read(char* into);
}

namespace cairn::cli {
namespace {

/// One to work on and one to go on with, so that a worker never waits for the program.
constexpr std::size_t parts_per_worker = 2;

void write_string(std::string_view bytes) { pool_write(bytes.data(), bytes.size()); }

std::string read_string() {
  std::string bytes(static_cast<std::size_t>(pool_peek()), '\0');
  pool_read(bytes.data());
  return bytes;
}

class DecoderPool final : public Decoders {
 public:
  DecoderPool(std::span<const Survey::Part> parts, unsigned threads)
      : parts_(parts), held_(pool_start(threads, parts.size())) {}
  DecoderPool(const DecoderPool&) = delete;
  DecoderPool& operator=(const DecoderPool&) = delete;
  ~DecoderPool() override { pool_stop(); }

  [[nodiscard]] std::size_t count() const override { return held_.size(); }

  bool offer(std::size_t part, const std::vector<Reply>& replies) override {
    const auto& [path, task] = parts_[part];
    const auto worker = std::ranges::min_element(held_, {}, &std::vector<std::size_t>::size);
    // A file that was downloaded whole is in this program's memory alone.
    if (worker == held_.end() || worker->size() >= parts_per_worker || (replies.empty() && is_web_address(path))) {
      return false;
    }
    write_string(path);
    pool_write(&task, sizeof task);
    for (const Reply& reply : replies) {
      write_string(reply.bytes);
      write_string(reply.failure);
    }
    pool_send(static_cast<std::size_t>(worker - held_.begin()), part);
    worker->push_back(part);
    return true;
  }

  std::optional<Decoded> take(bool is_idle) override {
    for (std::size_t worker = 0; worker < held_.size(); ++worker) {
      const int received = pool_receive(worker);
      if (received < 0) continue;
      const auto part = static_cast<std::size_t>(received);
      std::erase(held_[worker], part);
      return Decoded{part, pool_peek() < 0 ? std::nullopt : std::optional(PointBins::from_bytes(read_string()))};
    }
    // Nothing tells this thread that a worker has died, so it never waits for one.
    const auto busiest = std::ranges::max_element(held_, {}, &std::vector<std::size_t>::size);
    if (!is_idle || busiest == held_.end() || busiest->empty()) return std::nullopt;
    Decoded taken_back{busiest->back()};
    busiest->pop_back();
    return taken_back;
  }

 private:
  std::span<const Survey::Part> parts_;
  /// By worker, the parts that it has been given.
  std::vector<std::vector<std::size_t>> held_;
};

}  // namespace

std::unique_ptr<Decoders> start_decoders(const FileTree& /*files*/, const SiteLoader& loader, unsigned threads) {
  return std::make_unique<DecoderPool>(loader.parts(), threads);
}

/// What a worker runs for each message, in place of `main`.
extern "C" EMSCRIPTEN_KEEPALIVE void pool_decode(std::size_t index) {
  try {
    Survey::Part part{read_string()};
    std::memcpy(&part.task, read_string().data(), sizeof part.task);
    std::vector<Reply> replies;
    while (pool_peek() >= 0) replies.push_back({read_string(), read_string()});
    write_string(decode_part(DiskTree({}), part, std::move(replies)).finish().to_bytes());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): an empty answer gives the part back.
  }
  pool_send(0, index);
}

}  // namespace cairn::cli
