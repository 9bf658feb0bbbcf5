#include <algorithm>
#include <cfloat>
#include <cstring>

#include <xtiffio.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/terrain/internal/geokeys.hpp"
#include "cairn/terrain/raster/band_metadata.hpp"
#include "cairn/terrain/raster/tiff_file.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {
namespace {

/// Less than the noise of a good survey.
constexpr double harmless_error_m = 0.025;

using SampleReader = double (*)(const char*);

template <class T>
double read_sample(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

struct SampleType {
  int format;
  int bits;
  SampleReader read;
};

template <class T>
constexpr SampleType sample_type(int format) {
  return {format, 8 * sizeof(T), read_sample<T>};
}

SampleReader sample_reader(int format, int bits) {
  for (const SampleType type :
       {sample_type<float>(SAMPLEFORMAT_IEEEFP), sample_type<double>(SAMPLEFORMAT_IEEEFP),
        sample_type<std::int8_t>(SAMPLEFORMAT_INT), sample_type<std::int16_t>(SAMPLEFORMAT_INT),
        sample_type<std::int32_t>(SAMPLEFORMAT_INT), sample_type<std::int64_t>(SAMPLEFORMAT_INT),
        sample_type<std::uint8_t>(SAMPLEFORMAT_UINT), sample_type<std::uint16_t>(SAMPLEFORMAT_UINT),
        sample_type<std::uint32_t>(SAMPLEFORMAT_UINT), sample_type<std::uint64_t>(SAMPLEFORMAT_UINT)}) {
    if (type.format == format && type.bits == bits) return type.read;
  }
  throw Error(ErrorCode::unsupported_file,
              "Its {}-bit samples of format {} are not supported. Save it as 32-bit floats.", bits, format);
}

std::optional<Lattice> lattice_in_tags(const TiffFile& tiff) {
  const std::vector<double> scale = tiff.doubles(TIFFTAG_GEOPIXELSCALE);
  const std::vector<double> tie = tiff.doubles(TIFFTAG_GEOTIEPOINTS);
  if (scale.size() >= 2 && tie.size() >= 6) {
    // Writers that give a negative height nearly always mean the usual order of rows.
    const Vec2 cell{scale[0], std::abs(scale[1])};
    return Lattice{{tie[3] - tie[0] * cell.x, tie[4] + tie[1] * cell.y}, {cell.x, 0}, {0, -cell.y}};
  }
  const std::vector<double> matrix = tiff.doubles(TIFFTAG_GEOTRANSMATRIX);
  if (matrix.size() < 16) return std::nullopt;
  return Lattice{{matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}};
}

/// A world file is six numbers: the two steps, then the centre of the first cell.
std::optional<Lattice> lattice_in_world_file(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text, " \t\r\n")) {
    numbers.push_back(parse_decimal(word).value_or(NAN));
  }
  if (numbers.size() != 6) return std::nullopt;
  return Lattice{{numbers[4], numbers[5]}, {numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

/// Moves on to the image that masks one of `size`, if there is one. In a .msk file any image of that size does.
bool find_mask(TiffFile& tiff, GridSize size, bool is_mask_file) {
  while (tiff.size() != size || !(is_mask_file || tiff.number<std::uint32_t>(TIFFTAG_SUBFILETYPE) == FILETYPE_MASK)) {
    if (!tiff.next_image()) return false;
  }
  return true;
}

class GeoTiff final : public Raster {
 public:
  GeoTiff(const FileTree& files, const Sidecars& sidecars, std::string path, OnDamage on_damage)
      : files_(files), path_(std::move(path)), mask_path_(sidecars.find(path_, ".msk")), on_damage_(on_damage) {
    const TiffFile tiff(files.open(path_));
    name = file_name_of(path_);
    size = tiff.size();
    read_layout(tiff);
    band_.read_tags(tiff.text(TIFFTAG_GDAL_NODATA), tiff.text(TIFFTAG_GDAL_METADATA));
    band_.read_aux_xml(sidecars.read(path_, ".aux.xml"));
    // It is written as text, with more digits than a 32-bit sample keeps.
    if (read_sample_ == read_sample<float> && std::abs(band_.no_data) <= FLT_MAX) {
      band_.no_data = static_cast<float>(band_.no_data);
    }
    const GeoKeys keys{tiff.shorts(GeoKeys::directory_tag), tiff.doubles(GeoKeys::doubles_tag),
                       tiff.text(GeoKeys::ascii_tag)};
    read_crs(keys, sidecars);
    read_position(tiff, keys, sidecars);
    read_height_scale(tiff, keys);
    read_height_unit();
  }

  Job<> read(Window window, RunSink sink) override {
    const std::vector<bool> is_masked = co_await read_mask(window);
    std::vector<double> heights;
    TiffFile tiff(files_.open(path_));
    co_await tiff.read(
        window,
        [&](Cell first, int count, const char* pixels) {
          heights.clear();
          for (Cell cell = first - window.first; std::ssize(heights) < count; ++cell.col, pixels += pixel_bytes_) {
            const bool is_hidden =
                !is_masked.empty() && window.size.contains(cell) && is_masked[window.size.index_of(cell)];
            heights.push_back(is_hidden ? NAN : height_of(pixels));
          }
          sink(first, heights);
        },
        loss_sink());
  }

 private:
  TiffFile::LossSink loss_sink() {
    if (on_damage_ == OnDamage::refuse) return {};
    return [this](Window tile, const Error& error) {
      const Box footprint =
          Lattice{lattice.to_crs(as_vector(tile.first)), lattice.col_step, lattice.row_step}.bounds(tile.size);
      // A tile and its mask are often lost together.
      if (std::ranges::count(losses.footprints, footprint) == 0) losses.add(footprint, error);
    };
  }

  void read_layout(const TiffFile& tiff) {
    const int bits = tiff.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const int bands = tiff.number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const int colours = tiff.number<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if ((bands >= 3 && bits == 8) || colours == PHOTOMETRIC_RGB || colours == PHOTOMETRIC_PALETTE) {
      throw Error(ErrorCode::unsupported_file,
                  "This is a colour picture, not an elevation model (DEM), which has one band of heights.");
    }
    read_sample_ = sample_reader(tiff.number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits);
    const bool is_interleaved = tiff.number<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
    pixel_bytes_ = bits / 8 * (is_interleaved ? bands : 1);
    if (is_interleaved && bands == 2 &&
        tiff.shorts(TIFFTAG_EXTRASAMPLES) == std::vector<std::uint16_t>{EXTRASAMPLE_UNASSALPHA}) {
      alpha_offset_ = bits / 8;
    } else if (bands > 1) {
      warnings.push_back(fmt::format("{} has {} bands; the first was taken as heights.", name, bands));
    }
    if (bits == 8) {
      warnings.push_back(fmt::format("{} has only 8 bits a cell. Check that it holds heights, not a hillshade.", name));
    }
  }

  /// As in GDAL, an .aux.xml overrides the file's own keys.
  void read_crs(const GeoKeys& keys, const Sidecars& sidecars) {
    crs = keys.crs();
    if (DeclaredCrs corrected = sidecars.aux_xml_crs(path_); corrected.horizontal) {
      if (crs.horizontal && !crs.horizontal->same_as(*corrected.horizontal)) {
        warnings.push_back(fmt::format(
            "{} says that it is in {}, but the .aux.xml beside it says {}. That was used, as in GDAL and QGIS. If it "
            "is wrong, remove it or name the system (--crs).",
            name, crs.horizontal->code_or_name(), corrected.horizontal->code_or_name()));
      }
      corrected.complete_from(crs);
      crs = std::move(corrected);
    }
    if (!crs.horizontal || !crs.metres_per_height_unit) crs.complete_from(sidecars.crs(path_));
  }

  void read_position(const TiffFile& tiff, const GeoKeys& keys, const Sidecars& sidecars) {
    std::optional<Lattice> found = band_.lattice ? band_.lattice : lattice_in_tags(tiff);
    const bool starts_at_centre = !found || (keys.pixel_is_point() && !band_.lattice);
    if (!found) found = lattice_in_world_file(sidecars.read(path_, ".tfw"));
    if (!found || !std::isnormal(cross(found->col_step, found->row_step)) || !std::isfinite(norm(found->origin))) {
      throw Error(ErrorCode::bad_crs,
                  "The TIFF does not say how large its cells are, so slopes cannot be known. Save it as a GeoTIFF, or "
                  "add its .tfw file.");
    }
    lattice = *found;
    if (starts_at_centre) lattice.origin = lattice.to_crs({-0.5, -0.5});
    if (const auto scale = tiff.doubles(TIFFTAG_GEOPIXELSCALE); !band_.lattice && scale.size() >= 2 && scale[1] < 0) {
      warnings.push_back(fmt::format(
          "{} gives its rows a negative height. They were taken to run from north to south, as in GDAL. Check that "
          "the terrain is not mirrored.",
          name));
    }
  }

  /// GeoTIFF's own place for the scale and offset is the z of the pixel scale and the tie point. Many writers leave
  /// stray values there, so like GDAL this heeds them only with a vertical CRS, and only if the band gives none.
  void read_height_scale(const TiffFile& tiff, const GeoKeys& keys) {
    const std::vector<double> scale = tiff.doubles(TIFFTAG_GEOPIXELSCALE);
    const std::vector<double> tie = tiff.doubles(TIFFTAG_GEOTIEPOINTS);
    scale_ = band_.scale.value_or(1);
    offset_ = band_.offset.value_or(0);
    if (!band_.scale && !band_.offset && scale.size() >= 3 && tie.size() >= 6 && scale[2] != 0) {
      if (keys.has_vertical_crs()) {
        scale_ = scale[2];
        offset_ = tie[5] - tie[2] * scale_;
      } else if (scale[2] != 1) {
        warnings.push_back(fmt::format(
            "{} scales its heights by {:g} but names no vertical system, so the scale was ignored, as in GDAL. Check "
            "the range of heights.",
            name, scale[2]));
      }
    }
    if (!std::isnormal(scale_)) {
      throw Error(ErrorCode::corrupt_file, "It scales its heights by {:g}, which cannot be right.", scale_);
    }
  }

  /// As in GDAL, the band's own unit overrides that of the vertical CRS.
  void read_height_unit() {
    std::optional<double>& unit_m = crs.metres_per_height_unit;
    if (const std::optional<double> own_m = band_.metres_per_height_unit) {
      if (unit_m && std::abs(*unit_m / *own_m - 1) > 1e-4) {
        warnings.push_back(fmt::format(
            "{} gives its heights in units of {:g} m, but its vertical system is in units of {:g} m. The first was "
            "used, as in GDAL. If that is wrong, set the height unit (--z-unit).",
            name, *own_m, *unit_m));
      }
      unit_m = own_m;
    }
    // Some lunar models are in kilometres from the Moon's centre, and show it only by their offset.
    if (!unit_m && crs.horizontal && !crs.horizontal->is_on_earth() &&
        std::abs(1000 * offset_ - crs.horizontal->ellipsoid().equatorial_radius_m) < 1) {
      unit_m = 1000;
    }
    if (const double error_m = band_.max_error * std::abs(scale_) * unit_m.value_or(1); error_m > harmless_error_m) {
      warnings.push_back(
          fmt::format("{} was compressed with an error of up to {:g} m, which can hide or invent a step of twice that.",
                      name, error_m));
    }
  }

  [[nodiscard]] double height_of(const char* pixel) const {
    const double raw = read_sample_(pixel);
    const bool is_transparent = alpha_offset_ > 0 && read_sample_(pixel + alpha_offset_) == 0;
    // Lossy compression moves the no-data value like any other.
    const bool is_no_data = std::abs(raw - band_.no_data) <= band_.max_error;
    return is_no_data || is_transparent ? NAN : raw * scale_ + offset_;
  }

  /// Some files mark no-data in an image of its own, inside or in a .msk file. The result is empty for the others.
  Job<std::vector<bool>> read_mask(Window window) {
    TiffFile tiff(files_.open(mask_path_.value_or(path_)));
    if (!find_mask(tiff, size, mask_path_.has_value())) co_return {};
    const int bits = tiff.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    std::vector<bool> is_masked(window.size.cell_count(), true);
    co_await tiff.read(
        window,
        [&](Cell first, int count, const char* pixels) {
          for (int pixel = 0; pixel < count; ++pixel) {
            const Cell cell = first - window.first + Cell{pixel, 0};
            const int value = bits < 8 ? pixels[pixel / 8] & 0x80 >> pixel % 8 : pixels[pixel];
            if (window.size.contains(cell)) is_masked[window.size.index_of(cell)] = value == 0;
          }
        },
        loss_sink());
    co_return is_masked;
  }

  const FileTree& files_;
  std::string path_;
  std::optional<std::string> mask_path_;
  OnDamage on_damage_;
  SampleReader read_sample_ = nullptr;
  int pixel_bytes_ = 0;
  int alpha_offset_ = 0;
  BandMetadata band_;
  double scale_ = 1;
  double offset_ = 0;
};

}  // namespace

std::unique_ptr<Raster> open_geotiff(const FileTree& files, const Sidecars& sidecars, const std::string& path,
                                     OnDamage on_damage) {
  return std::make_unique<GeoTiff>(files, sidecars, path, on_damage);
}

bool is_tiled_geotiff(const FileTree& files, const std::string& path) {
  TiffFile tiff(files.open(path));
  return tiff.is_tiled() && (!find_mask(tiff, tiff.size(), /*is_mask_file=*/false) || tiff.is_tiled());
}

std::vector<ByteRange> geotiff_tiles_under(const FileTree& files, const std::string& path, Window window) {
  TiffFile tiff(files.open(path));
  std::vector<ByteRange> ranges = tiff.ranges_under(window);
  if (find_mask(tiff, tiff.size(), /*is_mask_file=*/false)) {
    std::ranges::copy(tiff.ranges_under(window), std::back_inserter(ranges));
  }
  return ranges;
}

}  // namespace cairn
