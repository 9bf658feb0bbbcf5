#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "cairn/base/text.hpp"
#include "cairn/terrain/remote/fetcher.hpp"

namespace cairn {

/// What has been fetched of one address, and what its reader is waiting for. As a tree, it is that one file.
class RemoteFile final : public Fetcher, public FileTree {
 public:
  explicit RemoteFile(std::string address) : address_(std::move(address)) {}

  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] std::string path() const { return std::string(path_of_address(address_)); }

  /// Ranges must be of this address. They are kept, and are not fetched twice.
  Job<std::vector<Reply>> fetch(std::vector<Piece> pieces) override;
  [[nodiscard]] bool is_local() const override { return false; }
  [[nodiscard]] bool lacks(const std::string& /*address*/) const override { return false; }

  [[nodiscard]] std::vector<std::string> paths() const override { return {path()}; }
  /// Reading what has not been fetched throws `file_access`. Until a short reply shows the size, it is very large.
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override;

  /// Runs a reader of headers, which cannot pause, again and again: each time with the bytes that it lacked before.
  /// Returns false if the headers are too large or too scattered for that.
  Job<bool> replay(std::function<void()> read);

  /// Asks for those of the ranges that are not yet held, joining neighbours.
  void want(std::vector<ByteRange> ranges);
  [[nodiscard]] const std::set<Piece>& wanted() const { return wanted_; }
  /// The piece must be one that is wanted.
  void supply(const Piece& piece, Reply reply);

 private:
  class HeldBytes;

  /// Nothing unless one piece that was asked for covers the range.
  [[nodiscard]] std::optional<Reply> held(ByteRange range) const;

  std::string address_;
  std::set<Piece> wanted_;
  std::map<ByteRange, Reply> ranges_;
  /// By address, until the reader takes them.
  std::map<std::string, Reply> whole_files_;
  std::uint64_t size_ = max_file_offset;
  /// The first read of a replay to find nothing.
  mutable std::optional<ByteRange> lacked_;
};

}  // namespace cairn
