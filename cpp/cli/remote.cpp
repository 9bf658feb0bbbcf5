#include "cli/remote.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"

namespace cairn::cli {
namespace {

/// A download is held in memory.
constexpr std::uint64_t most_whole_bytes = 2'000'000'000;

Reply reply_of(Downloads::Arrival arrival) {
  if (arrival.refusal) return {.failure = fmt::format("The server answered {}.", *arrival.refusal)};
  return {.bytes = std::move(arrival.bytes)};
}

/// These keep their coordinate system in a second file, which they may well lack.
std::optional<std::string> download_prj(const std::string& address) {
  const std::string_view path = path_of_address(address);
  const std::string extension = extension_of(path);
  if (extension != "asc" && extension != "xyz" && extension != "pcd" && extension != "ply") return std::nullopt;
  try {
    return download(std::string(address).replace(path.size() - 3, 3, "prj"), 1'000'000);
  } catch (const DownloadError&) {
    return std::nullopt;
  }
}

}  // namespace

RemoteInput::RemoteInput(const std::vector<std::string>& addresses, const LoadOptions& options,
                         std::function<void(Progress)> on_progress)
    : addresses_(addresses.begin(), addresses.end()),
      terrain_(addresses, options),
      on_progress_(std::move(on_progress)) {
  for (std::vector<Piece> pieces = terrain_.next_round(); !pieces.empty(); pieces = terrain_.next_round()) {
    supply(pieces, "Reading the index");
  }
}

Json RemoteInput::size() {
  const Download pieces = terrain_.download();
  std::uint64_t bytes = pieces.bytes;
  bool is_estimate = !pieces.is_exact;
  const std::vector<std::string> whole = terrain_.whole_addresses();
  for (const std::string& address : whole) {
    if (!downloads_.size_of(address)) downloads_.get({.address = address, .most_bytes = 0});
    bytes += downloads_.size_of(address).value_or(0);
    is_estimate = is_estimate || !downloads_.size_of(address);
  }
  const bool knows_points = pieces.points > 0 && whole.empty();
  return {{"bytes", bytes}, {"points", knows_points ? Json(pieces.points) : Json()}, {"is_estimate", is_estimate}};
}

std::map<std::string, std::string> RemoteInput::download_whole_files() {
  std::map<std::string, std::string> files;
  const std::vector<std::string> addresses = terrain_.whole_addresses();
  for (std::size_t index = 0; index < addresses.size(); ++index) {
    on_progress_({"Downloading", static_cast<double>(index) / static_cast<double>(addresses.size())});
    const std::string& address = addresses[index];
    std::string path(path_of_address(address));
    // Two files can differ in their queries alone, and neither may be lost.
    if (files.contains(path)) path.insert(path.rfind('/'), fmt::format("/{}", index));
    files[path] = downloads_.get({.address = address, .most_bytes = most_whole_bytes}).bytes;
    if (std::optional<std::string> prj = download_prj(address)) files[path.replace(path.size() - 3, 3, "prj")] = *prj;
  }
  return files;
}

void RemoteInput::add(std::size_t id, const Piece& piece) {
  const ByteRange range = piece.range.value_or(ByteRange{});
  // What the user named has to be there. A survey's other files can be missing, which the core then judges.
  downloads_.add(id, {piece.address, range.offset, range.length, max_piece_bytes, !addresses_.contains(piece.address)});
}

std::optional<Downloader::Fetched> RemoteInput::take(std::chrono::milliseconds patience) {
  std::optional<Downloads::Arrival> arrival = downloads_.next(patience);
  if (!arrival) return std::nullopt;
  return Fetched{arrival->id, reply_of(std::move(*arrival))};
}

void RemoteInput::supply(const std::vector<Piece>& pieces, std::string_view stage) {
  for (std::size_t index = 0; index < pieces.size(); ++index) add(index, pieces[index]);
  for (std::size_t done = 0; done < pieces.size();) {
    on_progress_({stage, static_cast<double>(done) / static_cast<double>(pieces.size())});
    std::optional<Downloads::Arrival> arrival = downloads_.next(std::chrono::milliseconds(50));
    if (!arrival) continue;
    ++done;
    const Piece& piece = pieces[arrival->id];
    if (arrival->is_range_ignored) {
      fall_back_to_whole(piece.address);
    } else {
      terrain_.supply(piece, reply_of(std::move(*arrival)));
    }
  }
}

void RemoteInput::fall_back_to_whole(const std::string& address) {
  terrain_.fetch_whole(address);
  if (const std::uint64_t bytes = downloads_.size_of(address).value_or(0); bytes > most_whole_bytes) {
    throw DownloadError(address, fmt::format("the server does not send parts of a file (it ignores Range), and the "
                                             "whole has {} MB. Download it yourself, and open that copy",
                                             bytes / 1'000'000));
  }
}

}  // namespace cairn::cli
