#pragma once

#include <string>

#include "cairn/base/error.hpp"
#include "cairn/base/io.hpp"

namespace cairn {

/// By its extension: whether the file is in a format that holds terrain, but that Cairn does not read.
bool is_unread_terrain_format(const std::string& path);

/// Says what the file is instead, and how to make terrain of it where that can be done.
Error not_terrain(const FileTree& files, const std::string& path);

}  // namespace cairn
