#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/error.hpp"

namespace cairn::cli {

/// Names the word, and the command nearest to it in spelling. If none is near, it lists them all.
Error unknown_command(std::string_view word, const std::vector<std::string>& commands);

}  // namespace cairn::cli
