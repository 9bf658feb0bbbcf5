#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/internal/losses.hpp"
#include "cairn/terrain/internal/placement.hpp"
#include "cairn/terrain/remote/piece.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {

/// A rectangle of a raster's cells.
struct Window {
  Cell first;
  GridSize size;

  [[nodiscard]] Cell end() const { return first + Cell{size.cols, size.rows}; }
  [[nodiscard]] bool overlaps(const Window& other) const {
    return first.col < other.end().col && other.first.col < end().col && first.row < other.end().row &&
           other.first.row < end().row;
  }
};

/// Takes a run of cells along one row, in the file's unit of height, with NaN for no data. They are doubles
/// because some files give the distance from a world's centre, which a float would round to a quarter of a metre.
using RunSink = std::function<void(Cell first, std::span<const double> heights)>;

/// A file of heights on a lattice, whose header has been read. Rows are numbered as the file stores them.
class Raster {
 public:
  virtual ~Raster() = default;

  /// Gives at least the cells of `window` that the file has, each once, without holding the whole file.
  virtual Job<> read(Window window, RunSink sink) = 0;

  std::string name;
  /// Of a raster that is read in pieces, as it was given.
  std::string address;
  DeclaredCrs crs;
  Lattice lattice;
  GridSize size;
  std::vector<std::string> warnings;
  /// The tiles that `read` passed over.
  Losses losses;
};

using Rasters = std::vector<std::unique_ptr<Raster>>;

/// What becomes of a tile that cannot be read. A file that is at hand can be copied again, but a server's cannot be
/// mended.
enum class OnDamage : std::uint8_t { refuse, leave_unknown };

// `files` must outlive the rasters.
std::unique_ptr<Raster> open_geotiff(const FileTree& files, const Sidecars& sidecars, const std::string& path,
                                     OnDamage on_damage = OnDamage::refuse);
std::unique_ptr<Raster> open_ascii_grid(const FileTree& files, const Sidecars& sidecars, const std::string& path);
std::unique_ptr<Raster> open_hgt(const FileTree& files, const std::string& path);

/// Whether its image and any mask are in tiles. If so, this has read every directory that the file is opened by.
bool is_tiled_geotiff(const FileTree& files, const std::string& path);
/// Where the tiles of its full image lie, and those of its mask.
std::vector<ByteRange> geotiff_tiles_under(const FileTree& files, const std::string& path, Window window);

/// The window that `mosaic` would read of each raster. It refuses what their headers show that `mosaic` would.
std::vector<Window> windows_under_bounds(const Rasters& rasters, const LoadOptions& options);

/// Joins rasters that share a lattice into one site, cropped and coarsened as the options ask.
Job<Site> mosaic(Rasters rasters, LoadOptions options);

}  // namespace cairn
