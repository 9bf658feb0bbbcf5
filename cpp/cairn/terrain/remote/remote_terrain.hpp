#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cairn/terrain/index/point_index.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/raster/raster.hpp"
#include "cairn/terrain/remote/piece.hpp"

namespace cairn {

/// What the bounds will take, apart from the files that are fetched whole.
struct Download {
  std::uint64_t bytes = 0;
  /// In the nodes that touch the bounds, so more than the site will have. Zero for a raster.
  std::uint64_t points = 0;
  /// EPT does not list the sizes of its nodes, so its bytes are an estimate.
  bool is_exact = true;
};

/// Terrain at addresses, of which only what lies within the bounds is fetched: COPC, EPT or cloud-optimised GeoTIFF.
///
/// 1. Until `next_round` is empty, fetch its pieces, in parallel, and `supply` each.
/// 2. Download `whole_addresses`, and give them as files to a `SiteLoader`, along with this.
/// 3. Fetch and `supply` the `raster_pieces`, and fetch and decode the loader's parts. Then `finish` the loader.
class RemoteTerrain {
 public:
  /// An EPT survey's address is that of its `ept.json`. A query string is passed on to the survey's other files.
  RemoteTerrain(std::vector<std::string> addresses, LoadOptions options);
  RemoteTerrain(const RemoteTerrain&) = delete;
  RemoteTerrain& operator=(const RemoteTerrain&) = delete;
  ~RemoteTerrain();

  /// The headers and indexes to fetch next. Throws if the terrain cannot be loaded, as far as these have shown.
  [[nodiscard]] std::vector<Piece> next_round();
  /// Every piece gets one reply, in any order.
  void supply(const Piece& piece, Reply reply);
  /// In place of a reply in a round, where the server ignores ranges. The address joins `whole_addresses`.
  void fetch_whole(const std::string& address);

  // These hold once the rounds are over.

  /// Those that cannot be read in pieces, or need not be.
  [[nodiscard]] std::vector<std::string> whole_addresses() const;
  [[nodiscard]] Download download() const;
  /// The runs of GeoTIFF tiles under the bounds.
  [[nodiscard]] std::vector<Piece> raster_pieces() const;

  // For the loader.

  [[nodiscard]] const LoadOptions& options() const;
  /// All but the whole ones.
  [[nodiscard]] std::vector<std::string> indexed_addresses() const;
  [[nodiscard]] PointIndexes point_indexes(const std::vector<std::string>& among) const;
  [[nodiscard]] Rasters open_rasters(const std::vector<std::string>& among) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cairn
