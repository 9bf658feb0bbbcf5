#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/terrain/schedule/decode_parts.hpp"
#include "cli/http.hpp"

namespace cairn::cli {

/// Downloads what the core wants of terrain at addresses. web/api/remote.ts is its twin.
class RemoteInput final : public Downloader {
 public:
  /// Fetches the headers and indexes.
  RemoteInput(const std::vector<std::string>& addresses, const LoadOptions& options,
              std::function<void(Progress)> on_progress);

  [[nodiscard]] const RemoteTerrain& terrain() const { return terrain_; }
  /// As `download_size` gives it.
  Json size();
  /// The files that are not read in pieces, each under its address without the query.
  std::map<std::string, std::string> download_whole_files();
  void download_raster_pieces() { supply(terrain_.raster_pieces(), "Downloading"); }

  void add(std::size_t id, const Piece& piece) override;
  std::optional<Fetched> take(std::chrono::milliseconds patience) override;

 private:
  void supply(const std::vector<Piece>& pieces, std::string_view stage);
  /// Refuses a file that is too large for that.
  void fall_back_to_whole(const std::string& address);

  std::set<std::string> addresses_;
  RemoteTerrain terrain_;
  Downloads downloads_;
  std::function<void(Progress)> on_progress_;
};

}  // namespace cairn::cli
