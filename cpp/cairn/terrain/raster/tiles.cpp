#include "cairn/terrain/raster/tiles.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/raster/image.hpp"

namespace cairn {
namespace {

constexpr int deepest_zoom = 22;
constexpr int most_tiles = 600;
constexpr std::size_t largest_tile_bytes = 70'000'000;

struct Encoding {
  std::string_view name;
  double zero_m;
  double metres_per_step;

  /// Black is what servers fill gaps with. It would be 10 km or more below the sea.
  [[nodiscard]] float height_m(Rgba pixel) const {
    const int steps = pixel[0] * 65536 + pixel[1] * 256 + pixel[2];
    return pixel[3] == 0 || steps == 0 ? unknown_height : static_cast<float>(zero_m + steps * metres_per_step);
  }

  /// Read with the other encoding, any place on Earth comes out tens of kilometres up or down.
  [[nodiscard]] bool fits(const Grid<Rgba>& image) const {
    const auto is_absurd = [&](Rgba pixel) { return height_m(pixel) < -11'500 || height_m(pixel) > 9'000; };
    return std::ranges::count_if(image.values(), is_absurd) <= std::ssize(image.values()) / 100;
  }
};

constexpr std::array encodings{Encoding{"terrarium", -32'768, 1.0 / 256}, Encoding{"terrain-rgb", -10'000, 0.1}};

double tile_side_m(int zoom) { return std::ldexp(2 * to_web_mercator({0, 180}).x, -zoom); }

Grid<Rgba> read_image(const FileTree& files, const std::string& path) {
  return decode_image(files.open(path)->read_all(largest_tile_bytes));
}

class Tile final : public Raster {
 public:
  Tile(const FileTree& files, std::string path, TileId id, int side_px, std::string encoding)
      : files_(files), path_(std::move(path)), encoding_(std::move(encoding)) {
    name = fmt::format("Tile {}/{}/{}", id.zoom, id.x, id.y);
    size = {side_px, side_px};
    const double side_m = tile_side_m(id.zoom);
    const double edge_m = tile_side_m(1);
    lattice = {{id.x * side_m - edge_m, edge_m - id.y * side_m}, {side_m / side_px, 0}, {0, -side_m / side_px}};
  }

  Job<> read(Window /*window*/, RunSink sink) override {
    const Grid<Rgba> image = image_or_warning();
    const Encoding& encoding = encoding_of(image);
    std::vector<double> heights(static_cast<std::size_t>(size.cols));
    co_await for_each_index("Reading heights", image.size().rows, [&](int row) {
      std::ranges::transform(image.row(row), heights.begin(), [&](Rgba pixel) { return encoding.height_m(pixel); });
      sink({0, row}, heights);
    });
  }

 private:
  Grid<Rgba> image_or_warning() {
    try {
      Grid<Rgba> image = read_image(files_, path_);
      if (image.size() != size) throw Error(ErrorCode::corrupt_file, "its size differs from the others'");
      return image;
    } catch (const Error& error) {
      warnings.push_back(fmt::format("{} failed, so its ground is unknown: {}.", name, trim(error.what(), ".")));
      return {};
    }
  }

  [[nodiscard]] const Encoding& encoding_of(const Grid<Rgba>& image) const {
    const auto asked = std::ranges::find(encodings, encoding_, &Encoding::name);
    if (asked != encodings.end() && asked->fits(image)) return *asked;
    const auto fitting =
        std::ranges::find_if(encodings, [&](const Encoding& encoding) { return encoding.fits(image); });
    if (fitting == encodings.end()) {
      throw Error(ErrorCode::unsupported_file, "Its colours are not heights in either encoding. Is it imagery?");
    }
    if (asked == encodings.end()) return *fitting;
    throw Error(ErrorCode::bad_setting,
                "As {} its heights are absurd, but they fit {}. Change the encoding (--encoding).", asked->name,
                fitting->name);
  }

  const FileTree& files_;
  std::string path_;
  std::string encoding_;
};

int side_px_of(const FileTree& files, const std::vector<std::string>& paths) {
  std::string reason;
  for (const std::string& path : paths) {
    try {
      return read_image(files, path).size().cols;
    } catch (const Error& error) {
      reason = trim(error.what(), ".");
    }
  }
  throw Error(ErrorCode::corrupt_file, "None of the {} tiles can be read; of the last, {}.", paths.size(), reason);
}

}  // namespace

std::optional<TileId> tile_id_of(std::string_view path) {
  const std::vector<std::string_view> parts = split(path, "/");
  const std::string extension = extension_of(path);
  if (parts.size() < 3 || (extension != "png" && extension != "webp" && extension != "pngraw")) return std::nullopt;
  const auto whole = [&](std::size_t from_end, int limit) {
    const std::string_view part = parts[parts.size() - from_end];
    const double number = parse_number(from_end == 1 ? part.substr(0, part.find_first_of("@.")) : part).value_or(-1);
    return number >= 0 && number < limit && number == std::floor(number) ? static_cast<int>(number) : -1;
  };
  const int zoom = whole(3, deepest_zoom + 1);
  if (zoom < 0) return std::nullopt;
  const TileId id{zoom, whole(2, 1 << zoom), whole(1, 1 << zoom)};
  return id.x >= 0 && id.y >= 0 ? std::optional(id) : std::nullopt;
}

std::vector<TileId> tiles_covering(LatLon corner, LatLon opposite, int zoom) {
  if (zoom < 0 || zoom > deepest_zoom) {
    throw Error(ErrorCode::bad_setting, "The zoom is {}; it must be from 0 to {}.", zoom, deepest_zoom);
  }
  Box box;
  for (const LatLon place : {corner, opposite}) {
    if (!place.is_valid() || std::abs(place.lat_deg) > 85.05) {
      throw Error(ErrorCode::bad_setting, "Tiles cover latitudes -85 to 85 and longitudes -180 to 180, not {}.",
                  describe(place));
    }
    box.include((to_web_mercator(place) * Vec2{1, -1} + Vec2{1, 1} * tile_side_m(1)) / tile_side_m(zoom));
  }
  const Cell first = cell_at(box.low());
  const Cell last = cell_at(box.high() - Vec2{1e-9, 1e-9});
  if (const double count = (last.col - first.col + 1.0) * (last.row - first.row + 1.0); count > most_tiles) {
    throw Error(ErrorCode::too_large,
                "The area needs {} tiles at zoom {}, and the limit is {}. Choose a smaller area or a lower zoom.",
                with_thousands(count), zoom, most_tiles);
  }
  std::vector<TileId> tiles;
  for (int y = first.row; y <= last.row; ++y) {
    for (int x = first.col; x <= last.col; ++x) tiles.push_back({zoom, x, y});
  }
  return tiles;
}

Rasters open_tiles(const FileTree& files, const std::vector<std::string>& paths, const LoadOptions& options) {
  const std::string encoding = lowercase(options.encoding);
  if (!encoding.empty() && std::ranges::count(encodings, encoding, &Encoding::name) == 0) {
    throw Error(ErrorCode::bad_setting, "The encoding is {}; it must be terrarium or terrain-rgb.", excerpt(encoding));
  }
  std::map<int, std::vector<std::string>> by_zoom;
  for (const std::string& path : paths) by_zoom[tile_id_of(path).value().zoom].push_back(path);
  std::string zooms;
  for (const auto& [zoom, unused] : by_zoom) zooms += fmt::format("{}{}", zooms.empty() ? "" : ", ", zoom);
  const int zoom = options.zoom.value_or(by_zoom.rbegin()->first);
  if (!by_zoom.contains(zoom)) {
    throw Error(ErrorCode::bad_setting, "There are no tiles of zoom {}, only of {}.", zoom, zooms);
  }

  DeclaredCrs crs = parse_crs("EPSG:3857");
  crs.metres_per_height_unit = 1;
  const int side_px = side_px_of(files, by_zoom[zoom]);
  Rasters tiles;
  for (const std::string& path : by_zoom[zoom]) {
    tiles.push_back(std::make_unique<Tile>(files, path, tile_id_of(path).value(), side_px, encoding));
    tiles.back()->crs = crs;
  }
  if (by_zoom.size() > 1 && !options.zoom) {
    tiles.front()->warnings.push_back(
        fmt::format("There are tiles of zooms {}; those of {} were used (--zoom).", zooms, zoom));
  }
  return tiles;
}

}  // namespace cairn
