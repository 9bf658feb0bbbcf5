#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/grid.hpp"

namespace cairn::obstacles {

inline constexpr std::size_t max_route_file_bytes = 64'000'000;

/// One `row,col` a line.
std::string route_csv(std::span<const Cell> route);

/// Reads those lines, or a table whose heading names the two among its columns. Throws `corrupt_file`.
std::vector<Cell> read_route_csv(std::string_view text);

}  // namespace cairn::obstacles
