#include "cairn/terrain/raster/tiff_file.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include <xtiffio.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/terrain/raster/deflate_check.hpp"

namespace cairn {
namespace {

/// The most that one tile or row may take, which keeps a damaged header from claiming all memory.
constexpr tmsize_t largest_piece_bytes = tmsize_t{512} * 1024 * 1024;

/// Native builds of libtiff have more, but every Cairn program should accept the same files.
constexpr auto codecs =
    std::to_array<std::uint16_t>({COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE,
                                  COMPRESSION_PACKBITS, COMPRESSION_ZSTD, COMPRESSION_LERC});

}  // namespace

TiffFile::TiffFile(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {
  XTIFFInitialize();
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_piece_bytes);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto close = [](thandle_t) { return 0; };
  const auto length = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->source_->size(); };
  tiff_.reset(
      TIFFClientOpenExt("", "rm", this, read_bytes, write, seek, close, length, nullptr, nullptr, options.get()));
  if (!tiff_) fail();
}

tmsize_t TiffFile::read_bytes(thandle_t self, void* into, tmsize_t length) {
  TiffFile& file = *static_cast<TiffFile*>(self);
  try {
    const std::size_t count =
        file.source_->read(file.position_, {static_cast<char*>(into), static_cast<std::size_t>(length)});
    file.position_ += count;
    return static_cast<tmsize_t>(count);
  } catch (...) {
    file.source_failure_ = std::current_exception();
    return -1;
  }
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int from) {
  TiffFile& file = *static_cast<TiffFile*>(self);
  if (from == SEEK_CUR) offset += file.position_;
  if (from == SEEK_END) offset += file.source_->size();
  return file.position_ = offset;
}

int TiffFile::note_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 200> message{};
  std::ignore = std::vsnprintf(message.data(), message.size(), format, arguments);
  static_cast<TiffFile*>(self)->last_error_ = message.data();
  return 1;
}

void TiffFile::fail() const {
  if (source_failure_) std::rethrow_exception(source_failure_);
  throw Error(ErrorCode::corrupt_file, "The TIFF is damaged or cut short ({}). Copy or download it again.",
              trim(last_error_, " :"));
}

std::string_view TiffFile::array_bytes(std::uint32_t tag, TIFFDataType type) const {
  const TIFFField* field = TIFFFindField(tiff_.get(), tag, type);
  const char* data = nullptr;
  if (field == nullptr) return {};
  // How a tag is handed over depends on whether this version of libtiff knows it.
  if (TIFFFieldPassCount(field) == 0) return TIFFGetField(tiff_.get(), tag, &data) != 0 ? data : "";
  std::uint32_t count = 0;
  if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    TIFFGetField(tiff_.get(), tag, &count, &data);
  } else {
    std::uint16_t short_count = 0;
    TIFFGetField(tiff_.get(), tag, &short_count, &data);
    count = short_count;
  }
  return {data, count * static_cast<std::size_t>(TIFFDataWidth(type))};
}

std::vector<double> TiffFile::doubles(std::uint32_t tag) const {
  return values_in<double>(array_bytes(tag, TIFF_DOUBLE));
}

std::vector<std::uint16_t> TiffFile::shorts(std::uint32_t tag) const {
  return values_in<std::uint16_t>(array_bytes(tag, TIFF_SHORT));
}

std::string TiffFile::text(std::uint32_t tag) const {
  const std::string_view bytes = array_bytes(tag, TIFF_ASCII);
  return std::string(bytes.substr(0, bytes.find('\0')));
}

GridSize TiffFile::size() const {
  const auto side = [&](std::uint32_t tag) {
    return static_cast<int>(std::min(number<std::uint32_t>(tag), 1U << 29U));
  };
  return {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)};
}

bool TiffFile::next_image() { return TIFFReadDirectory(tiff_.get()) != 0; }

void TiffFile::check_readable() const {
  if (const auto codec = number<std::uint16_t>(TIFFTAG_COMPRESSION); std::ranges::count(codecs, codec) == 0) {
    const TIFFCodec* known = TIFFFindCODEC(codec);
    throw Error(ErrorCode::unsupported_file,
                "Its compression, {}, is not supported. Convert it: gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif",
                known != nullptr ? known->name : std::to_string(codec));
  }
  std::uint64_t needed = 0;
  const std::uint32_t pieces = is_tiled() ? TIFFNumberOfTiles(tiff_.get()) : TIFFNumberOfStrips(tiff_.get());
  for (std::uint32_t piece = 0; piece < pieces; ++piece) {
    needed = std::max(needed, TIFFGetStrileOffset(tiff_.get(), piece) + TIFFGetStrileByteCount(tiff_.get(), piece));
  }
  if (needed > source_->size()) {
    throw Error(ErrorCode::corrupt_file,
                "The file is cut short: it needs {} bytes, and has {}. Copy or download it again.",
                with_thousands(needed), with_thousands(source_->size()));
  }
}

std::uint32_t TiffFile::tile_at(Cell cell) const {
  return TIFFComputeTile(tiff_.get(), static_cast<std::uint32_t>(cell.col), static_cast<std::uint32_t>(cell.row), 0, 0);
}

Job<> TiffFile::verify_checksum(std::uint32_t piece) {
  const auto codec = number<std::uint16_t>(TIFFTAG_COMPRESSION);
  const std::uint64_t length = TIFFGetStrileByteCount(tiff_.get(), piece);
  if (length == 0 || (codec != COMPRESSION_ADOBE_DEFLATE && codec != COMPRESSION_DEFLATE)) co_return;
  const DeflateBlock block{
      .offset = TIFFGetStrileOffset(tiff_.get(), piece),
      .length = length,
      .most_unpacked_bytes = is_tiled() ? TIFFTileSize64(tiff_.get()) : TIFFStripSize64(tiff_.get()),
      .has_reversed_bits = number<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB};
  if (co_await is_intact(*source_, block)) co_return;
  last_error_ = fmt::format("{} {} fails its checksum", is_tiled() ? "tile" : "strip", piece);
  fail();
}

std::vector<Window> TiffFile::tiles_under(Window window) const {
  const auto side = [&](std::uint32_t tag) {
    return static_cast<int>(std::clamp(number<std::uint32_t>(tag), 1U, 1U << 29U));
  };
  const GridSize tile{side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH)};
  const Cell first{std::max(window.first.col, 0), std::max(window.first.row, 0)};
  const Cell end{std::min(window.end().col, size().cols), std::min(window.end().row, size().rows)};
  std::vector<Window> tiles;
  if (!window.overlaps({{}, size()})) return tiles;
  for (int row = first.row - first.row % tile.rows; row < end.row; row += tile.rows) {
    for (int col = first.col - first.col % tile.cols; col < end.col; col += tile.cols) {
      tiles.push_back({{col, row}, {std::min(tile.cols, size().cols - col), std::min(tile.rows, size().rows - row)}});
    }
  }
  return tiles;
}

std::vector<ByteRange> TiffFile::ranges_under(Window window) const {
  check_readable();
  std::vector<ByteRange> ranges;
  for (const Window& tile : tiles_under(window)) {
    const std::uint32_t index = tile_at(tile.first);
    const ByteRange range{TIFFGetStrileOffset(tiff_.get(), index), TIFFGetStrileByteCount(tiff_.get(), index)};
    if (range.length > 0 && range.length <= max_piece_bytes && range.offset < max_file_offset) ranges.push_back(range);
  }
  return ranges;
}

void TiffFile::read_tile(Window tile, std::span<char> buffer, const PixelSink& sink) {
  const std::uint32_t index = tile_at(tile.first);
  // A sparse file leaves out the pieces that hold no data.
  if (TIFFGetStrileByteCount(tiff_.get(), index) == 0) return;
  if (TIFFReadEncodedTile(tiff_.get(), index, buffer.data(), std::ssize(buffer)) < 0) fail();
  const tmsize_t row_bytes = TIFFTileRowSize(tiff_.get());
  for (int row = 0; row < tile.size.rows; ++row) {
    sink(tile.first + Cell{0, row}, tile.size.cols, buffer.data() + row * row_bytes);
  }
}

Job<> TiffFile::read_tiles(Window window, std::span<char> buffer, PixelSink sink, LossSink on_loss) {
  const std::vector<Window> tiles = tiles_under(window);
  double done = 0;
  for (const Window& tile : tiles) {
    try {
      co_await verify_checksum(tile_at(tile.first));
      read_tile(tile, buffer, sink);
    } catch (const Error& error) {
      if (!on_loss) throw;
      on_loss(tile, error);
      source_failure_ = nullptr;
    }
    co_yield Progress{"Reading heights", ++done / static_cast<double>(tiles.size())};
  }
}

Job<> TiffFile::read(Window window, PixelSink sink, LossSink on_loss) {
  check_readable();
  const tmsize_t piece_bytes = is_tiled() ? TIFFTileSize(tiff_.get()) : TIFFScanlineSize(tiff_.get());
  if (piece_bytes <= 0 || piece_bytes > largest_piece_bytes) fail();
  std::vector<char> buffer(static_cast<std::size_t>(piece_bytes));
  if (is_tiled()) {
    co_await read_tiles(window, buffer, std::move(sink), std::move(on_loss));
    co_return;
  }
  const int first_row = std::max(window.first.row, 0);
  const int end_row = std::min(window.end().row, size().rows);
  // A compressed strip can be decoded only from its first row.
  const auto strip_rows =
      std::clamp(number<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1U, static_cast<std::uint32_t>(size().rows));
  for (int row = first_row - first_row % static_cast<int>(strip_rows); row < end_row; ++row) {
    const auto line = static_cast<std::uint32_t>(row);
    if (TIFFGetStrileByteCount(tiff_.get(), line / strip_rows) == 0) continue;
    if (line % strip_rows == 0) co_await verify_checksum(line / strip_rows);
    if (TIFFReadScanline(tiff_.get(), buffer.data(), line, 0) < 0) fail();
    sink({0, row}, size().cols, buffer.data());
    co_yield Progress{"Reading heights", std::max(0.0, 1.0 * (row - first_row) / (end_row - first_row))};
  }
}

}  // namespace cairn
