// SRTM's .hgt: one degree square of big-endian 16-bit metres, north to south. Only its name says where it is.
#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/raster/raster.hpp"

namespace cairn {
namespace {

/// Finds "n43e006" or "n43_e006" anywhere in the name, as in "N43E006.SRTMGL1.hgt" or "N43E006 (1).hgt".
LatLon south_west_corner(std::string_view file_name) {
  const std::string name = replace_all(lowercase(file_name), "_", "");
  for (std::size_t at = 0; at + 7 <= name.size(); ++at) {
    const std::string_view code = std::string_view(name).substr(at, 7);
    const double lat_deg = parse_number(code.substr(1, 2)).value_or(-1);
    const double lon_deg = parse_number(code.substr(4, 3)).value_or(-1);
    if ((code[0] == 'n' || code[0] == 's') && (code[3] == 'e' || code[3] == 'w') && lat_deg >= 0 && lon_deg >= 0) {
      return {code[0] == 's' ? -lat_deg : lat_deg, code[3] == 'w' ? -lon_deg : lon_deg};
    }
  }
  throw Error(ErrorCode::bad_crs,
              "An .hgt file gives its position only by its name. Restore that name, such as N38W111.hgt.");
}

class Hgt final : public Raster {
 public:
  Hgt(const FileTree& files, std::string path) : files_(files), path_(std::move(path)) {
    name = file_name_of(path_);
    crs = parse_crs("EPSG:4326");
    crs.metres_per_height_unit = 1;
    const std::uint64_t bytes = files.open(path_)->size();
    // North of 50 degrees, some one-second tiles have half the columns.
    for (const GridSize known : {GridSize{1201, 1201}, GridSize{3601, 3601}, GridSize{1801, 3601}}) {
      if (bytes == 2 * known.cell_count()) size = known;
    }
    if (size.cols == 0) {
      throw Error(ErrorCode::corrupt_file,
                  "An .hgt file has 2,884,802 or 25,934,402 bytes, and this has {}. Download it again.",
                  with_thousands(bytes));
    }
    // The outer samples lie on the whole degrees.
    const Vec2 step{1.0 / (size.cols - 1), 1.0 / (size.rows - 1)};
    const LatLon corner = south_west_corner(name);
    lattice = {{corner.lon_deg - step.x / 2, corner.lat_deg + 1 + step.y / 2}, {step.x, 0}, {0, -step.y}};
  }

  Job<> read(Window /*window*/, RunSink sink) override {
    const std::unique_ptr<ByteSource> source = files_.open(path_);
    SourceBuffer bytes(*source);
    std::vector<double> heights(static_cast<std::size_t>(size.cols));
    co_await for_each_index("Reading heights", size.rows, [&](int row) {
      for (double& height : heights) {
        const int high_byte = bytes.sbumpc();
        height = static_cast<std::int16_t>(high_byte * 256 + bytes.sbumpc());
      }
      sink({0, row}, heights);
    });
  }

 private:
  const FileTree& files_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Raster> open_hgt(const FileTree& files, const std::string& path) {
  return std::make_unique<Hgt>(files, path);
}

}  // namespace cairn
