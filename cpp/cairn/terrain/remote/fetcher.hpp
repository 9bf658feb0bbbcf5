#pragma once

#include <set>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/remote/piece.hpp"

namespace cairn {

/// Where the reader of an index gets its pieces. The reader is a job, so that it can pause while a host fetches them.
class Fetcher {
 public:
  virtual ~Fetcher() = default;

  /// A reply for each, in order.
  virtual Job<std::vector<Reply>> fetch(std::vector<Piece> pieces) = 0;
  /// Whether a worker opens an address as a file, and needs nothing fetched for it.
  [[nodiscard]] virtual bool is_local() const = 0;
  /// Whether it is known, without fetching, that nothing is at the address.
  [[nodiscard]] virtual bool lacks(const std::string& address) const = 0;

  /// Throws `file_access` if the piece cannot be had.
  Job<std::string> fetch_one(Piece piece);
};

/// Its addresses are paths, and it never pauses.
class LocalFetcher final : public Fetcher {
 public:
  /// `files` must outlive this.
  explicit LocalFetcher(const FileTree& files);

  Job<std::vector<Reply>> fetch(std::vector<Piece> pieces) override;
  [[nodiscard]] bool is_local() const override { return true; }
  [[nodiscard]] bool lacks(const std::string& address) const override { return !paths_.contains(address); }

 private:
  const FileTree& files_;
  std::set<std::string> paths_;
};

/// Throws the reply's failure, if it has one, as `file_access`.
const std::string& bytes_in(const Reply& reply);

/// A range of a file, or all of it.
std::string read_piece(ByteSource& source, const std::optional<ByteRange>& range);

/// In order, with those joined that overlap or nearly meet. Joining stops at a few megabytes, to keep fetching
/// parallel.
std::vector<ByteRange> coalesced(std::vector<ByteRange> ranges);

}  // namespace cairn
