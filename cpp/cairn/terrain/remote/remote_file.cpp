#include "cairn/terrain/remote/remote_file.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"

namespace cairn {

class RemoteFile::HeldBytes final : public ByteSource {
 public:
  explicit HeldBytes(const RemoteFile& file) : file_(file) {}
  [[nodiscard]] std::uint64_t size() const override { return file_.size_; }

 private:
  void fill(std::uint64_t offset, std::span<char> into) override {
    const ByteRange range{offset, into.size()};
    const std::optional<Reply> reply = file_.held(range);
    if (!reply && !file_.lacked_) file_.lacked_ = range;
    if (!reply) throw Error(ErrorCode::file_access, "This part of the file was not fetched.");
    if (bytes_in(*reply).copy(into.data(), into.size()) < into.size()) {
      throw Error(ErrorCode::corrupt_file, "The file is cut short.");
    }
  }

  const RemoteFile& file_;
};

std::unique_ptr<ByteSource> RemoteFile::open(const std::string& /*path*/) const {
  return std::make_unique<HeldBytes>(*this);
}

std::optional<Reply> RemoteFile::held(ByteRange range) const {
  for (auto entry = ranges_.upper_bound({range.offset, UINT64_MAX}); entry != ranges_.begin();) {
    const auto& [fetched, reply] = *--entry;
    if (range.end() > fetched.end()) continue;
    const std::size_t start = std::min(static_cast<std::size_t>(range.offset - fetched.offset), reply.bytes.size());
    return Reply{reply.bytes.substr(start, static_cast<std::size_t>(range.length)), reply.failure};
  }
  return std::nullopt;
}

void RemoteFile::want(std::vector<ByteRange> ranges) {
  std::erase_if(ranges, [&](ByteRange range) { return held(range).has_value(); });
  for (const ByteRange range : coalesced(std::move(ranges))) wanted_.insert({address_, range});
}

void RemoteFile::supply(const Piece& piece, Reply reply) {
  (piece.range ? ranges_[*piece.range] : whole_files_[piece.address]) = std::move(reply);
  wanted_.erase(piece);
}

Job<std::vector<Reply>> RemoteFile::fetch(std::vector<Piece> pieces) {
  std::vector<ByteRange> ranges;
  for (const Piece& piece : pieces) {
    if (piece.range) {
      ranges.push_back(*piece.range);
    } else {
      wanted_.insert(piece);
    }
  }
  want(std::move(ranges));
  while (!wanted_.empty()) co_yield Progress{};

  std::vector<Reply> replies;
  replies.reserve(pieces.size());
  for (const auto& [address, range] : pieces) {
    replies.push_back(range ? held(*range).value() : std::move(whole_files_.at(address)));
  }
  whole_files_.clear();
  co_return replies;
}

Job<bool> RemoteFile::replay(std::function<void()> read) {
  constexpr int most_rounds = 24;
  constexpr std::uint64_t most_bytes = 64'000'000;
  // The first is enough to tell what a file is, and is often all of its header.
  constexpr std::uint64_t head_bytes = 4096;
  constexpr std::uint64_t read_ahead_bytes = 32'768;
  std::uint64_t bytes = 0;
  for (int round = 0; round < most_rounds; ++round) {
    lacked_.reset();
    try {
      read();
    } catch (const Error&) {
      if (!lacked_) throw;
    }
    // libtiff carries on past some reads that fail, so success alone proves nothing.
    if (!lacked_) co_return true;

    const ByteRange range{lacked_->offset, std::max(lacked_->length, ranges_.empty() ? head_bytes : read_ahead_bytes)};
    bytes += range.length;
    if (bytes > most_bytes) break;
    const Piece piece{address_, range};
    const std::string reply = co_await fetch_one(piece);
    if (reply.size() < range.length) size_ = std::min(size_, range.offset + reply.size());
  }
  co_return false;
}

}  // namespace cairn
