#pragma once

#include <string>

#include "cairn/base/job.hpp"

namespace cairn {

/// Throws `corrupt_file` unless `packed` unpacks to exactly `size` bytes. LZF has no checksum to show other damage.
Job<std::string> lzf_decompress(std::string packed, std::size_t size);

}  // namespace cairn
