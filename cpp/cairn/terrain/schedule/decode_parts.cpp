#include "cairn/terrain/schedule/decode_parts.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <utility>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn {
namespace {

/// Enough to keep the connections busy. It also bounds the memory that waits to be decoded.
constexpr std::size_t parts_fetched_ahead = 8;
/// How long the scheduler gives to one thing before it looks at the others.
constexpr std::chrono::milliseconds turn{5};

class Schedule {
 public:
  Schedule(const FileTree& files, SiteLoader& loader, Decoders& decoders, Downloader* downloader)
      : files_(files), loader_(loader), decoders_(decoders), downloader_(downloader), end_(loader.parts().size()) {}

  void run(const std::function<void(Progress)>& on_progress) {
    for (begin_more(); !open_.empty(); begin_more()) {
      const std::size_t merged_before = merged_;
      offer_ready();
      const bool has_own_work = decode_own();
      const bool is_idle = !has_own_work && fetching_.empty();
      if (!fetching_.empty()) take_fetched(has_own_work ? std::chrono::milliseconds(0) : turn);
      take_decoded(is_idle);
      if (on_progress && merged_ > merged_before) on_progress(loader_.merge_progress());
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  enum class State : std::uint8_t { fetching, ready, with_decoders, own };

  struct OpenPart {
    State state = State::ready;
    std::vector<Reply> replies;
    std::size_t replies_due = 0;
    std::optional<Job<PointBins>> decoding;
  };

  void begin_more() {
    const std::size_t most_open = 2 * decoders_.count() + 1 + (downloader_ == nullptr ? 0 : parts_fetched_ahead);
    for (; next_ < end_ && open_.size() < most_open; ++next_) {
      const std::span<const Piece> pieces = loader_.pieces(next_);
      open_[next_] = {pieces.empty() ? State::ready : State::fetching, std::vector<Reply>(pieces.size()),
                      pieces.size()};
      for (std::size_t index = 0; index < pieces.size(); ++index) {
        fetching_[requests_] = {next_, index};
        downloader_->add(requests_++, pieces[index]);
      }
    }
  }

  void take_fetched(std::chrono::milliseconds patience) {
    while (std::optional<Downloader::Fetched> fetched = downloader_->take(std::exchange(patience, {}))) {
      const auto [part, index] = fetching_.extract(fetched->id).mapped();
      const auto open = open_.find(part);
      if (open == open_.end()) continue;
      open->second.replies[index] = std::move(fetched->reply);
      if (--open->second.replies_due == 0) open->second.state = State::ready;
    }
  }

  void offer_ready() {
    for (auto& [part, open] : open_) {
      if (open.state == State::ready && decoders_.offer(part, open.replies)) open.state = State::with_decoders;
    }
  }

  auto first_that_is(State state) {
    return std::ranges::find(open_, state, [](const auto& each) { return each.second.state; });
  }

  /// Works for one turn on a part that no decoder has. Returns whether there was one.
  bool decode_own() {
    auto chosen = first_that_is(State::own);
    if (chosen == open_.end()) chosen = first_that_is(State::ready);
    if (chosen == open_.end()) return false;
    OpenPart& open = chosen->second;
    open.state = State::own;
    if (!open.decoding) open.decoding = decode_part(files_, loader_.parts()[chosen->first], std::move(open.replies));
    if (open.decoding->step(turn)) settle(chosen->first, [&] { return open.decoding->finish(); });
    return true;
  }

  void take_decoded(bool is_idle) {
    std::optional<Decoders::Decoded> decoded = decoders_.take(is_idle);
    if (!decoded || !open_.contains(decoded->part)) return;
    if (decoded->bins) {
      settle(decoded->part, [&] { return std::move(*decoded->bins); });
    } else {
      open_.at(decoded->part).state = State::own;
    }
  }

  /// After a failure only the earlier parts go on, since one of them may fail too.
  template <class GetBins>
  void settle(std::size_t part, GetBins bins) {
    try {
      loader_.merge(part, bins());
      open_.erase(part);
      ++merged_;
    } catch (...) {
      failure_ = std::current_exception();
      end_ = part;
      open_.erase(open_.lower_bound(part), open_.end());
    }
  }

  const FileTree& files_;
  SiteLoader& loader_;
  Decoders& decoders_;
  Downloader* downloader_;
  /// The parts from `next_` to `end_` have not been begun.
  std::size_t next_ = 0;
  std::size_t end_;
  std::map<std::size_t, OpenPart> open_;
  std::size_t merged_ = 0;
  /// By request: the part, and which of its pieces.
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> fetching_;
  std::size_t requests_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

Job<PointBins> decode_part(const FileTree& files, Survey::Part part, std::vector<Reply> replies) {
  const std::string name = file_name_of(part.path);
  const std::unique_ptr<ByteSource> source = replies.empty() ? files.open(part.path) : nullptr;
  Job<PointBins> decoding = source ? decode(*source, part.task) : decode(std::move(replies), part.task);
  while (!decoding.step({})) co_yield decoding.progress();
  co_return in_file(name, [&] { return decoding.finish(); });
}

void decode_parts(const FileTree& files, SiteLoader& loader, Decoders& decoders, Downloader* downloader,
                  const std::function<void(Progress)>& on_progress) {
  Schedule(files, loader, decoders, downloader).run(on_progress);
}

Site load_site(const FileTree& files, const LoadOptions& options, unsigned threads,
               const std::function<void(Progress)>& on_progress) {
  SiteLoader loader(files, options);
  decode_parts(files, loader, *start_decoder_threads(files, loader, threads), nullptr, on_progress);
  return run(loader.finish(), on_progress);
}

}  // namespace cairn
