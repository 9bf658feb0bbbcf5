#include "cairn/terrain/raster/image.hpp"

#include <png.h>
#include <webp/decode.h>

#include "cairn/base/error.hpp"

namespace cairn {
namespace {

constexpr int widest_tile_px = 4096;

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Grid<Rgba> read() {
    png_set_user_limits(png_, widest_tile_px, widest_tile_px);
    png_set_read_fn(png_, &rest_, take_bytes);
    png_read_info(png_, info_);
    if (png_get_bit_depth(png_, info_) > 8) fail(png_, "it has 16 bits a channel");
    png_set_expand(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);

    Grid<Rgba> image(
        {static_cast<int>(png_get_image_width(png_, info_)), static_cast<int>(png_get_image_height(png_, info_))});
    std::vector<png_bytep> rows(static_cast<std::size_t>(image.size().rows));
    for (int row = 0; png_bytep& start : rows) start = image[{0, row++}].data();
    png_read_image(png_, rows.data());
    return image;
  }

 private:
  [[noreturn]] static void fail(png_structp /*png*/, png_const_charp reason) {
    throw Error(ErrorCode::corrupt_file, "the PNG cannot be read ({})", reason);
  }

  static void take_bytes(png_structp png, png_bytep into, std::size_t length) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < length) fail(png, "it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), length));
  }

  std::string_view rest_;
  png_structp png_;
  png_infop info_;
};

Grid<Rgba> decode_webp(std::string_view bytes) {
  constexpr int lossy_format = 1;
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(data, bytes.size(), &features) == VP8_STATUS_OK &&
      std::max(features.width, features.height) <= widest_tile_px) {
    if (features.format == lossy_format) {
      throw Error(ErrorCode::corrupt_file, "the WebP is lossy, which scrambles heights");
    }
    Grid<Rgba> image({features.width, features.height});
    if (WebPDecodeRGBAInto(data, bytes.size(), image[{}].data(), image.values().size_bytes(), 4 * features.width) !=
        nullptr) {
      return image;
    }
  }
  throw Error(ErrorCode::corrupt_file, "the WebP is damaged or cut short");
}

}  // namespace

Grid<Rgba> decode_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return PngReader(bytes).read();
  if (bytes.starts_with("RIFF")) return decode_webp(bytes);
  throw Error(ErrorCode::corrupt_file, "{}",
              bytes.empty() ? "it is empty, or did not arrive" : "it is neither PNG nor WebP");
}

std::string encode_png(const Grid<std::uint8_t>& image, const std::array<Rgba, 256>& palette) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.size().cols),
                   .height = static_cast<png_uint_32>(image.size().rows),
                   .format = PNG_FORMAT_RGBA_COLORMAP,
                   .colormap_entries = 256};
  png_alloc_size_t size = 0;
  std::string bytes;
  // The first pass only measures.
  for (const bool is_measuring : {true, false}) {
    bytes.resize(size);
    if (png_image_write_to_memory(&header, is_measuring ? nullptr : bytes.data(), &size, 0, image.values().data(), 0,
                                  palette.data()) == 0) {
      throw Error(ErrorCode::internal, "The PNG could not be made.");
    }
  }
  return bytes;
}

}  // namespace cairn
