#include <algorithm>
#include <cfloat>
#include <cstring>

#include <pugixml.hpp>
#include <xtiffio.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/terrain/geokeys.hpp"
#include "cairn/terrain/raster/tiff_file.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {
namespace {

using SampleReader = double (*)(const char*);

template <class T>
double read_sample(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

SampleReader sample_reader(int format, int bits) {
  const bool is_signed = format == SAMPLEFORMAT_INT;
  if (format == SAMPLEFORMAT_IEEEFP && bits == 32) return read_sample<float>;
  if (format == SAMPLEFORMAT_IEEEFP && bits == 64) return read_sample<double>;
  if (is_signed || format == SAMPLEFORMAT_UINT) {
    if (bits == 8) return is_signed ? read_sample<std::int8_t> : read_sample<std::uint8_t>;
    if (bits == 16) return is_signed ? read_sample<std::int16_t> : read_sample<std::uint16_t>;
    if (bits == 32) return is_signed ? read_sample<std::int32_t> : read_sample<std::uint32_t>;
    if (bits == 64) return is_signed ? read_sample<std::int64_t> : read_sample<std::uint64_t>;
  }
  throw Error(ErrorCode::unsupported_file,
              "Its {}-bit samples of format {} are not supported. Save it as 32-bit floats.", bits, format);
}

std::optional<double> unit_named(const std::string& name) {
  if (name == "m" || name.starts_with("met")) return 1;
  if (name == "cm" || name.starts_with("centimet")) return 0.01;
  if (name == "mm" || name.starts_with("millimet")) return 0.001;
  const bool is_feet = name.find("ft") != std::string::npos || name.find("foot") != std::string::npos ||
                       name.find("feet") != std::string::npos;
  if (!is_feet) return std::nullopt;
  return name.find("us") != std::string::npos ? metres_per_us_foot : metres_per_foot;
}

std::optional<Lattice> lattice_in_tags(const TiffFile& tiff) {
  const std::vector<double> scale = tiff.doubles(TIFFTAG_GEOPIXELSCALE);
  const std::vector<double> tie = tiff.doubles(TIFFTAG_GEOTIEPOINTS);
  if (scale.size() >= 2 && tie.size() >= 6) {
    return Lattice{{tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]}, {scale[0], 0}, {0, -scale[1]}};
  }
  const std::vector<double> matrix = tiff.doubles(TIFFTAG_GEOTRANSMATRIX);
  if (matrix.size() < 16) return std::nullopt;
  return Lattice{{matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}};
}

/// A world file is six numbers: the two steps, then the centre of the first cell.
std::optional<Lattice> lattice_in_world_file(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text, " \t\r\n"))
    numbers.push_back(parse_number(replace_all(word, ",", ".")).value_or(NAN));
  if (numbers.size() != 6) return std::nullopt;
  return Lattice{{numbers[4], numbers[5]}, {numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

class GeoTiff final : public Raster {
 public:
  GeoTiff(const FileTree& files, std::string path) : files_(files), path_(std::move(path)) {
    const TiffFile tiff(files.open(path_));
    name = file_name_of(path_);
    size = tiff.size();
    read_layout(tiff);
    read_position(tiff);
    read_gdal_tags(tiff);
  }

  Job<> read(Window window, RunSink sink) override {
    const std::vector<bool> is_masked = co_await read_mask(window);
    std::vector<float> heights;
    TiffFile tiff(files_.open(path_));
    co_await tiff.read(window, [&](Cell first, int count, const char* pixels) {
      heights.clear();
      for (Cell cell = first - window.first; std::ssize(heights) < count; ++cell.col, pixels += pixel_bytes_) {
        const bool is_hidden =
            !is_masked.empty() && window.size.contains(cell) && is_masked[window.size.index_of(cell)];
        heights.push_back(is_hidden ? unknown_height : height_of(pixels));
      }
      sink(first, heights);
    });
  }

 private:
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
    if (bits == 8)
      warnings.push_back(fmt::format("{} has only 8 bits a cell. Check that it holds heights, not a hillshade.", name));
  }

  void read_position(const TiffFile& tiff) {
    const GeoKeys keys{tiff.shorts(GeoKeys::directory_tag), tiff.doubles(GeoKeys::doubles_tag),
                       tiff.text(GeoKeys::ascii_tag)};
    crs = keys.crs();
    crs.complete_from(sidecar_crs(files_, path_));
    std::optional<Lattice> found = lattice_in_tags(tiff);
    const bool starts_at_centre = !found || keys.pixel_is_point();
    if (!found) found = lattice_in_world_file(read_sidecar(files_, path_, "tfw").value_or(""));
    if (!found || !std::isnormal(cross(found->col_step, found->row_step)) || !std::isfinite(norm(found->origin))) {
      throw Error(ErrorCode::bad_crs,
                  "The TIFF does not say how large its cells are, so slopes cannot be known. Save it as a GeoTIFF, or "
                  "add its .tfw file.");
    }
    lattice = *found;
    if (starts_at_centre) lattice.origin = lattice.to_crs({-0.5, -0.5});
  }

  void read_gdal_tags(const TiffFile& tiff) {
    no_data_ = parse_number(replace_all(trim(tiff.text(TIFFTAG_GDAL_NODATA)), ",", ".")).value_or(NAN);
    // It is written as text, with more digits than a 32-bit sample keeps.
    if (read_sample_ == read_sample<float> && std::abs(no_data_) <= FLT_MAX) no_data_ = static_cast<float>(no_data_);
    pugi::xml_document metadata;
    metadata.load_string(tiff.text(TIFFTAG_GDAL_METADATA).c_str());
    for (const pugi::xml_node item : metadata.document_element().children("Item")) {
      if (item.attribute("sample").as_int(-1) != 0) continue;
      const std::string_view role = item.attribute("role").value();
      const std::string_view value = trim(item.text().get());
      if (role == "scale") scale_ = parse_number(value).value_or(1);
      if (role == "offset") offset_ = parse_number(value).value_or(0);
      if (role == "unittype") crs.complete_from({.metres_per_height_unit = unit_named(lowercase(value))});
    }
  }

  [[nodiscard]] float height_of(const char* pixel) const {
    const double raw = read_sample_(pixel);
    const double height = raw * scale_ + offset_;
    const bool is_transparent = alpha_offset_ > 0 && read_sample_(pixel + alpha_offset_) == 0;
    return raw == no_data_ || is_transparent || !(std::abs(height) < FLT_MAX) ? unknown_height
                                                                              : static_cast<float>(height);
  }

  /// Some files mark no-data in a one-bit image of its own. The result is empty for the others.
  Job<std::vector<bool>> read_mask(Window window) const {
    std::vector<bool> is_masked;
    TiffFile tiff(files_.open(path_));
    while (is_masked.empty() && tiff.next_image()) {
      if (tiff.number<std::uint32_t>(TIFFTAG_SUBFILETYPE) != FILETYPE_MASK || tiff.size() != size ||
          tiff.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) != 1) {
        continue;
      }
      is_masked.resize(window.size.cell_count(), true);
      co_await tiff.read(window, [&](Cell first, int count, const char* bits) {
        for (int bit = 0; bit < count; ++bit) {
          const Cell cell = first - window.first + Cell{bit, 0};
          if (window.size.contains(cell))
            is_masked[window.size.index_of(cell)] = (bits[bit / 8] & 0x80 >> bit % 8) == 0;
        }
      });
    }
    co_return is_masked;
  }

  const FileTree& files_;
  std::string path_;
  SampleReader read_sample_ = nullptr;
  int pixel_bytes_ = 0;
  int alpha_offset_ = 0;
  double no_data_ = NAN;
  double scale_ = 1;
  double offset_ = 0;
};

}  // namespace

std::unique_ptr<Raster> open_geotiff(const FileTree& files, const std::string& path) {
  return std::make_unique<GeoTiff>(files, path);
}

}  // namespace cairn
