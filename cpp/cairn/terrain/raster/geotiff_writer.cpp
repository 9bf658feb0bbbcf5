#include "cairn/terrain/raster/geotiff_writer.hpp"

#include <array>
#include <cstdio>
#include <memory>

#include <geotiff.h>
#include <geovalues.h>
#include <xtiffio.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/quoting.hpp"

namespace cairn {
namespace {

constexpr int rows_per_strip = 32;

/// A TIFF's header is written last, so the file is made in memory.
struct Draft {
  std::string bytes;
  std::size_t position = 0;

  static tmsize_t write(thandle_t self, void* data, tmsize_t length) {
    auto& [bytes, position] = *static_cast<Draft*>(self);
    const std::string_view more(static_cast<const char*>(data), static_cast<std::size_t>(length));
    bytes.resize(std::max(bytes.size(), position));
    bytes.replace(position, more.size(), more);
    position += more.size();
    return length;
  }

  static toff_t seek(thandle_t self, toff_t offset, int from) {
    auto& [bytes, position] = *static_cast<Draft*>(self);
    if (from != SEEK_SET) offset += from == SEEK_CUR ? position : bytes.size();
    return position = static_cast<std::size_t>(offset);
  }

  static toff_t size(thandle_t self) { return static_cast<Draft*>(self)->bytes.size(); }
};

template <class Sample>
void describe_bands(TIFF* tiff, const std::vector<BandOf<Sample>>& bands) {
  constexpr bool is_float = std::is_same_v<Sample, float>;
  const GridSize size = bands.front().values.size();
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, size.cols);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, size.rows);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(bands.size()));
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sizeof(Sample)));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, is_float ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, is_float ? PLANARCONFIG_CONTIG : PLANARCONFIG_SEPARATE);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, is_float ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, rows_per_strip);
  const std::vector<std::uint16_t> extra(bands.size() - 1, EXTRASAMPLE_UNSPECIFIED);
  if (!extra.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extra.size()), extra.data());

  // GDAL's own tags, which not every libtiff knows.
  static std::string metadata_name = "GDALMetadata";
  static std::string no_data_name = "GDALNoDataValue";
  const std::array fields{
      TIFFFieldInfo{TIFFTAG_GDAL_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, metadata_name.data()},
      TIFFFieldInfo{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, no_data_name.data()}};
  TIFFMergeFieldInfo(tiff, fields.data(), fields.size());
  std::string metadata = "<GDALMetadata>";
  for (std::size_t band = 0; band < bands.size(); ++band) {
    metadata += fmt::format(R"(<Item name="DESCRIPTION" sample="{}" role="description">{}</Item>)", band,
                            xml_text(bands[band].name));
  }
  TIFFSetField(tiff, TIFFTAG_GDAL_METADATA, (metadata + "</GDALMetadata>").c_str());
  TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, is_float ? "nan" : "255");
}

void place_pixels(TIFF* tiff, const Lattice& lattice, int rows) {
  const Vec2 corner = lattice.to_crs({0, static_cast<double>(rows)});
  const Vec2 across = lattice.col_step;
  const Vec2 up = lattice.row_step;
  if (across.y == 0 && up.x == 0 && across.x > 0 && up.y > 0) {
    TIFFSetField(tiff, TIFFTAG_GEOPIXELSCALE, 3, std::array{across.x, up.y, 0.0}.data());
    TIFFSetField(tiff, TIFFTAG_GEOTIEPOINTS, 6, std::array{0.0, 0.0, 0.0, corner.x, corner.y, 0.0}.data());
    return;
  }
  const std::array<double, 16> matrix{across.x, -up.x, 0, corner.x, across.y, -up.y, 0, corner.y,
                                      0,        0,     0, 0,        0,        0,     0, 1};
  TIFFSetField(tiff, TIFFTAG_GEOTRANSMATRIX, 16, matrix.data());
}

void name_crs(TIFF* tiff, const Crs& crs) {
  const std::unique_ptr<GTIF, decltype(&GTIFFree)> keys(GTIFNew(tiff), GTIFFree);
  GTIFKeySet(keys.get(), GTRasterTypeGeoKey, TYPE_SHORT, 1, RasterPixelIsArea);
  if (const std::optional<int> code = crs.exact_epsg(); code && *code < KvUserDefined) {
    const bool is_projected = crs.metres_per_unit().has_value();
    GTIFKeySet(keys.get(), GTModelTypeGeoKey, TYPE_SHORT, 1, is_projected ? ModelTypeProjected : ModelTypeGeographic);
    GTIFKeySet(keys.get(), is_projected ? ProjectedCSTypeGeoKey : GeographicTypeGeoKey, TYPE_SHORT, 1, *code);
  } else {
    // ArcGIS's way to carry any system, which GDAL reads too.
    GTIFKeySet(keys.get(), GTModelTypeGeoKey, TYPE_SHORT, 1, KvUserDefined);
    GTIFKeySet(keys.get(), PCSCitationGeoKey, TYPE_ASCII, 0, ("ESRI PE String = " + crs.wkt(PJ_WKT1_ESRI)).c_str());
  }
  GTIFWriteKeys(keys.get());
}

/// The bands of each pixel lie together.
bool write_rows(TIFF* tiff, const std::vector<BandOf<float>>& bands) {
  const GridSize size = bands.front().values.size();
  std::vector<float> line;
  for (int row = 0; row < size.rows; ++row) {
    line.clear();
    for (int col = 0; col < size.cols; ++col) {
      for (const BandOf<float>& band : bands) line.push_back(band.values[{col, size.rows - 1 - row}]);
    }
    if (TIFFWriteScanline(tiff, line.data(), static_cast<std::uint32_t>(row), 0) != 1) return false;
  }
  return true;
}

/// One band follows the other.
bool write_rows(TIFF* tiff, const std::vector<BandOf<std::uint8_t>>& bands) {
  std::vector<std::uint8_t> strip;
  std::uint32_t number = 0;
  for (const BandOf<std::uint8_t>& band : bands) {
    for (int row = band.values.size().rows - 1; row >= 0;) {
      strip.clear();
      for (const int last = std::max(row - rows_per_strip + 1, 0); row >= last; --row)
        strip.insert(strip.end(), band.values.row(row).begin(), band.values.row(row).end());
      if (TIFFWriteRawStrip(tiff, number++, strip.data(), std::ssize(strip)) < 0) return false;
    }
  }
  return true;
}

template <class Sample>
void write_bands(const Frame& frame, const std::vector<BandOf<Sample>>& bands, Sink& sink) {
  const GridSize size = bands.front().values.size();
  Draft draft;
  draft.bytes.reserve(size.cell_count() * bands.size() + 65'536);
  const auto read = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
  const auto close = [](thandle_t) { return 0; };
  const std::unique_ptr<TIFF, decltype(&XTIFFClose)> tiff(
      XTIFFClientOpen("", "w", &draft, read, Draft::write, Draft::seek, close, Draft::size, nullptr, nullptr),
      XTIFFClose);
  describe_bands(tiff.get(), bands);
  place_pixels(tiff.get(), frame.lattice(), size.rows);
  if (const std::optional<Crs>& crs = frame.georeference().crs()) name_crs(tiff.get(), *crs);

  if (!write_rows(tiff.get(), bands) || TIFFWriteDirectory(tiff.get()) == 0)
    throw Error(ErrorCode::internal, "The GeoTIFF could not be made.");
  sink.write(draft.bytes);
}

}  // namespace

void write_geotiff(const Frame& frame, const std::vector<BandOf<float>>& bands, Sink& sink) {
  write_bands(frame, bands, sink);
}

void write_byte_geotiff(const Frame& frame, const std::vector<BandOf<std::uint8_t>>& bands, Sink& sink) {
  write_bands(frame, bands, sink);
}

}  // namespace cairn
