#include "cairn/terrain/remote/fetcher.hpp"

#include <algorithm>

#include "cairn/base/error.hpp"

namespace cairn {

Job<std::string> Fetcher::fetch_one(Piece piece) {
  std::vector<Piece> pieces{std::move(piece)};
  const std::vector<Reply> replies = co_await fetch(std::move(pieces));
  co_return bytes_in(replies.front());
}

LocalFetcher::LocalFetcher(const FileTree& files) : files_(files) {
  for (std::string& path : files.paths()) paths_.insert(std::move(path));
}

Job<std::vector<Reply>> LocalFetcher::fetch(std::vector<Piece> pieces) {
  std::vector<Reply> replies;
  for (const auto& [path, range] : pieces) {
    Reply& reply = replies.emplace_back();
    try {
      if (lacks(path)) throw Error(ErrorCode::file_access, "There is no such file.");
      reply.bytes = read_piece(*files_.open(path), range);
    } catch (const Error& error) {
      reply.failure = error.what();
    }
  }
  co_return replies;
}

const std::string& bytes_in(const Reply& reply) {
  if (!reply.failure.empty()) throw Error(ErrorCode::file_access, "{}", reply.failure);
  return reply.bytes;
}

std::string read_piece(ByteSource& source, const std::optional<ByteRange>& range) {
  return range ? source.read(range->offset, static_cast<std::size_t>(range->length)) : source.read_all(max_piece_bytes);
}

std::vector<ByteRange> coalesced(std::vector<ByteRange> ranges) {
  // Less than the headers of one more request.
  constexpr std::uint64_t widest_gap_bytes = 256;
  constexpr std::uint64_t longest_run_bytes = 4'000'000;
  std::ranges::sort(ranges);
  std::vector<ByteRange> runs;
  for (const ByteRange range : ranges) {
    if (!runs.empty() && range.end() <= runs.back().end()) continue;
    if (!runs.empty() && range.offset <= runs.back().end() + widest_gap_bytes &&
        range.end() - runs.back().offset <= longest_run_bytes) {
      runs.back().length = range.end() - runs.back().offset;
    } else {
      runs.push_back(range);
    }
  }
  return runs;
}

}  // namespace cairn
