#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cairn/terrain/loader.hpp"

// The one scheduler of a survey's parts, for `load_site` and both command lines. A page cannot wait inside C++, so it
// has its own, in web/api/decode-parts.ts.
namespace cairn {

/// Fetches pieces, several at once. It throws where a load cannot go on.
class Downloader {
 public:
  struct Fetched {
    std::size_t id = 0;
    Reply reply;
  };

  virtual ~Downloader() = default;
  virtual void add(std::size_t id, const Piece& piece) = 0;
  /// Any that arrives within `patience`.
  virtual std::optional<Fetched> take(std::chrono::milliseconds patience) = 0;
};

/// Other threads or workers. They only save time: the scheduler decodes whatever they refuse or give back.
class Decoders {
 public:
  struct Decoded {
    std::size_t part = 0;
    /// None if the part is given back.
    std::optional<PointBins> bins;
  };

  virtual ~Decoders() = default;
  [[nodiscard]] virtual std::size_t count() const = 0;
  /// Returns whether they took it. `replies` are to the part's pieces, if it has any.
  virtual bool offer(std::size_t part, const std::vector<Reply>& replies) = 0;
  /// Any part that is done. `is_idle` says that the scheduler has nothing else to do, so this may wait.
  virtual std::optional<Decoded> take(bool is_idle) = 0;
};

/// Decodes `replies` to the part's pieces or, if there are none, its file. `files` must outlive the job.
Job<PointBins> decode_part(const FileTree& files, Survey::Part part, std::vector<Reply> replies);

/// Starts no thread where `threads` is 1, or there is only one part. `files` and `loader` must outlive them.
std::unique_ptr<Decoders> start_decoder_threads(const FileTree& files, const SiteLoader& loader, unsigned threads);

/// Fetches, decodes and merges every part, a bounded number at a time. Of several failures it throws that of the first
/// part, however the decoders ran. `downloader` may be null unless a part has pieces.
void decode_parts(const FileTree& files, SiteLoader& loader, Decoders& decoders, Downloader* downloader,
                  const std::function<void(Progress)>& on_progress);

}  // namespace cairn
