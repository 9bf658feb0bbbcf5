#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "cairn/terrain/schedule/decode_parts.hpp"

namespace cairn {
namespace {

class DecoderThreads final : public Decoders {
 public:
  DecoderThreads(const FileTree& files, std::span<const Survey::Part> parts, std::size_t count)
      : files_(files), parts_(parts) {
    try {
      while (threads_.size() < count) threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start will do.
    }
  }
  DecoderThreads(const DecoderThreads&) = delete;
  DecoderThreads& operator=(const DecoderThreads&) = delete;
  ~DecoderThreads() override {
    {
      const std::scoped_lock lock(mutex_);
      is_ending_ = true;
    }
    work_came_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] std::size_t count() const override { return threads_.size(); }

  bool offer(std::size_t part, const std::vector<Reply>& replies) override {
    if (threads_.empty()) return false;
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(part, replies);
    work_came_.notify_one();
    return true;
  }

  std::optional<Decoded> take(bool is_idle) override {
    std::unique_lock lock(mutex_);
    if (is_idle) result_came_.wait(lock, [&] { return !done_.empty(); });
    if (done_.empty()) return std::nullopt;
    Decoded decoded = std::move(done_.front());
    done_.pop_front();
    return decoded;
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      work_came_.wait(lock, [&] { return is_ending_ || !waiting_.empty(); });
      if (is_ending_) return;
      auto [part, replies] = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      std::optional<PointBins> bins = try_to_decode(part, std::move(replies));
      lock.lock();
      done_.push_back({part, std::move(bins)});
      result_came_.notify_one();
    }
  }

  /// A failure is left for the scheduler to meet, and report.
  [[nodiscard]] std::optional<PointBins> try_to_decode(std::size_t part, std::vector<Reply> replies) const {
    try {
      Job<PointBins> decoding = decode_part(files_, parts_[part], std::move(replies));
      while (!decoding.step(std::chrono::milliseconds(20))) {
        if (is_ending_) return std::nullopt;
      }
      return decoding.finish();
    } catch (...) {
      return std::nullopt;
    }
  }

  const FileTree& files_;
  std::span<const Survey::Part> parts_;
  std::mutex mutex_;
  std::condition_variable work_came_;
  std::condition_variable result_came_;
  std::deque<std::pair<std::size_t, std::vector<Reply>>> waiting_;
  std::deque<Decoded> done_;
  std::atomic<bool> is_ending_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace

std::unique_ptr<Decoders> start_decoder_threads(const FileTree& files, const SiteLoader& loader, unsigned threads) {
  const std::size_t count = std::min<std::size_t>(threads, loader.parts().size());
  return std::make_unique<DecoderThreads>(files, loader.parts(), count > 1 ? count : 0);
}

}  // namespace cairn
