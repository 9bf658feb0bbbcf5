#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tiffio.h>

#include "cairn/terrain/raster/raster.hpp"

namespace cairn {

/// libtiff over a byte source, with its failures as exceptions and its strips and tiles as runs of pixels.
class TiffFile {
 public:
  explicit TiffFile(std::unique_ptr<ByteSource> source);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  /// A tag of one number, or its default, or zero.
  template <class T>
  [[nodiscard]] T number(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }
  [[nodiscard]] std::vector<double> doubles(std::uint32_t tag) const;
  [[nodiscard]] std::vector<std::uint16_t> shorts(std::uint32_t tag) const;
  [[nodiscard]] std::string text(std::uint32_t tag) const;
  [[nodiscard]] GridSize size() const;
  [[nodiscard]] bool is_tiled() const { return TIFFIsTiled(tiff_.get()) != 0; }
  /// Of a tiled image: the bytes that `read` needs for the window.
  [[nodiscard]] std::vector<ByteRange> ranges_under(Window window) const;

  /// Moves on to the next image in the file: an overview or a mask.
  bool next_image();

  /// Takes the bytes of `count` pixels along a row. With bands in separate planes, they are the first band's.
  using PixelSink = std::function<void(Cell first, int count, const char* pixels)>;
  /// Takes a tile that cannot be read. Without one, `read` throws.
  using LossSink = std::function<void(Window tile, const Error& error)>;
  Job<> read(Window window, PixelSink sink, LossSink on_loss = {});

 private:
  struct Closer {
    void operator()(TIFF* tiff) const { TIFFClose(tiff); }
  };

  static tmsize_t read_bytes(thandle_t self, void* into, tmsize_t length);
  static toff_t seek(thandle_t self, toff_t offset, int from);
  static int note_error(TIFF* tiff, void* self, const char* module, const char* format, va_list arguments);

  [[nodiscard]] std::string_view array_bytes(std::uint32_t tag, TIFFDataType type) const;
  void check_readable() const;
  [[nodiscard]] std::vector<Window> tiles_under(Window window) const;
  [[nodiscard]] std::uint32_t tile_at(Cell cell) const;
  /// Of a strip or a tile. libtiff stops inflating once it has its pixels, which is before the checksum.
  Job<> verify_checksum(std::uint32_t piece);
  void read_tile(Window tile, std::span<char> buffer, const PixelSink& sink);
  Job<> read_tiles(Window window, std::span<char> buffer, PixelSink sink, LossSink on_loss);
  [[noreturn]] void fail() const;

  std::unique_ptr<ByteSource> source_;
  std::uint64_t position_ = 0;
  std::string last_error_;
  std::exception_ptr source_failure_;
  std::unique_ptr<TIFF, Closer> tiff_;
};

}  // namespace cairn
