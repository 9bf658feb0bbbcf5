#pragma once

#include <string>

namespace cairn::variation {

/// In lower-case hexadecimal. RoboVAST makes names with it, and nothing is secured by it.
std::string sha1_hex(std::string bytes);

}  // namespace cairn::variation
