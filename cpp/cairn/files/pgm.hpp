#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cairn/base/grid.hpp"

// Grey images, with row 0 at the top.
namespace cairn {

std::string pgm_bytes(const Grid<std::uint8_t>& image);

/// Binary or plain, of any depth. The file's own white becomes 255, and only black becomes 0.
Grid<std::uint8_t> read_pgm(std::string_view bytes);

}  // namespace cairn
