#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "cairn/base/grid.hpp"

namespace cairn {

using Rgba = std::array<std::uint8_t, 4>;

/// The stored values of a PNG or lossless WebP, top row first, with no gamma or colour correction. A browser's canvas
/// would not do: privacy modes add noise to it, and one step of red is 256 m of Terrarium height.
Grid<Rgba> decode_image(std::string_view bytes);

/// Each pixel is an index into `palette`.
std::string encode_png(const Grid<std::uint8_t>& image, const std::array<Rgba, 256>& palette);

}  // namespace cairn
