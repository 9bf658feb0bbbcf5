#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cairn/terrain/loader.hpp"
#include "support/files.hpp"

namespace cairn::test {

/// Loads terrain as a program does from a server, here one of files in memory, and notes what is fetched.
class RemoteHost {
 public:
  explicit RemoteHost(Files files) : files(std::move(files)) {}

  void plan(RemoteTerrain& remote) {
    for (std::vector<Piece> pieces; !(pieces = remote.next_round()).empty(); ++rounds) {
      for (const Piece& piece : pieces) remote.supply(piece, fetch(piece));
    }
    download = remote.download();
    index_bytes = bytes;
  }

  /// `finish` takes each job and returns its result, or nothing to give up.
  template <class Finish>
  std::optional<Site> load(const std::vector<std::string>& addresses, const LoadOptions& options, Finish finish) {
    RemoteTerrain remote(addresses, options);
    plan(remote);
    Files whole;
    for (const std::string& address : remote.whole_addresses()) whole[address] = fetch({address}).bytes;
    const MemoryTree tree(std::move(whole));
    SiteLoader loader(tree, remote);
    for (const Piece& piece : remote.raster_pieces()) remote.supply(piece, fetch(piece));
    // Backwards, since any order must do.
    for (std::size_t part = loader.parts().size(); part-- > 0;) {
      std::vector<Reply> replies;
      for (const Piece& piece : loader.pieces(part)) replies.push_back(fetch(piece));
      const auto& [path, task] = loader.parts()[part];
      const std::unique_ptr<ByteSource> source = replies.empty() ? tree.open(path) : nullptr;
      const std::optional<PointBins> bins = finish(source ? decode(*source, task) : decode(std::move(replies), task));
      if (!bins) return std::nullopt;
      loader.merge(part, PointBins::from_bytes(bins->to_bytes()));
    }
    return finish(loader.finish());
  }

  Site load(const std::vector<std::string>& addresses, const LoadOptions& options) {
    return load(addresses, options, [](auto job) { return std::optional(job.finish()); }).value();
  }

  /// By address.
  Files files;
  /// A range that holds this byte is refused.
  std::optional<std::uint64_t> refused_offset;

  std::vector<Piece> fetched;
  std::uint64_t bytes = 0;
  /// Of those, the ones that came in rounds.
  std::uint64_t index_bytes = 0;
  int rounds = 0;
  Download download;

 private:
  Reply fetch(const Piece& piece) {
    fetched.push_back(piece);
    const auto file = files.find(piece.address);
    if (file == files.end()) return {.failure = "The server answered 404."};
    const auto [offset, length] = piece.range.value_or(ByteRange{0, file->second.size()});
    if (refused_offset && *refused_offset - offset < length) return {.failure = "The server answered 503."};
    Reply reply{MemorySource(file->second).read(offset, static_cast<std::size_t>(length))};
    bytes += reply.bytes.size();
    return reply;
  }
};

/// The fixtures of `fixtures/indexed` whose paths start with `name`, by those paths.
inline Files indexed_files(const std::string& name = "") {
  const std::filesystem::path folder = fixture("indexed");
  Files files;
  for (auto& [path, bytes] : files_at(folder)) {
    const std::string relative = std::filesystem::path(path).lexically_relative(folder).generic_string();
    if (relative.starts_with(name)) files[relative] = std::move(bytes);
  }
  return files;
}

}  // namespace cairn::test
