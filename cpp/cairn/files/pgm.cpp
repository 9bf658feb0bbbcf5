#include "cairn/files/pgm.hpp"

#include <charconv>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"

namespace cairn {
namespace {

/// Takes a number from the front of `text`, past any white space and comments.
int take_number(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\v\f"), text.size()));
    if (!text.starts_with('#')) break;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  int number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || number < 0) throw Error(ErrorCode::corrupt_file, "This PGM is damaged or cut short.");
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

int take_binary(std::string_view& bytes, bool is_wide) {
  const int first = static_cast<unsigned char>(bytes[0]);
  const int value = is_wide ? 256 * first + static_cast<unsigned char>(bytes[1]) : first;
  bytes.remove_prefix(is_wide ? 2 : 1);
  return value;
}

}  // namespace

std::string pgm_bytes(const Grid<std::uint8_t>& image) {
  return fmt::format("P5\n{} {}\n255\n", image.size().cols, image.size().rows).append(bytes_of(image.values()));
}

Grid<std::uint8_t> read_pgm(std::string_view bytes) {
  bytes = without_byte_order_mark(bytes);
  const bool is_binary = bytes.starts_with("P5");
  if (!is_binary && !bytes.starts_with("P2")) throw Error(ErrorCode::unsupported_file, "This is not a PGM image.");
  bytes.remove_prefix(2);
  const GridSize size{take_number(bytes), take_number(bytes)};
  const int white = take_number(bytes);
  if (size.cols == 0 || size.rows == 0 || white == 0 || white > 65'535) {
    throw Error(ErrorCode::corrupt_file, "This PGM claims {} by {} pixels up to {}.", size.cols, size.rows, white);
  }
  const bool is_wide = is_binary && white > 255;
  const double least_bytes = static_cast<double>(size.cols) * size.rows * (is_wide ? 2 : 1);
  if (static_cast<double>(bytes.size()) <= least_bytes) {
    throw Error(ErrorCode::corrupt_file, "This PGM is cut short of its {} by {} pixels.", size.cols, size.rows);
  }
  // One character ends the header, but some Windows programs write two.
  if (is_binary)
    bytes.remove_prefix(bytes.starts_with("\r\n") && static_cast<double>(bytes.size()) == least_bytes + 2 ? 2 : 1);

  Grid<std::uint8_t> image(size);
  for (std::uint8_t& pixel : image.values()) {
    const int value = std::min(is_binary ? take_binary(bytes, is_wide) : take_number(bytes), white);
    pixel = static_cast<std::uint8_t>(std::max((255 * value + white / 2) / white, std::min(value, 1)));
  }
  return image;
}

}  // namespace cairn
