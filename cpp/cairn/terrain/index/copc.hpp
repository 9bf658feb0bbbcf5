#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "cairn/terrain/index/point_index.hpp"
#include "cairn/terrain/lidar/las_header.hpp"
#include "cairn/terrain/remote/fetcher.hpp"

// COPC 1.0: a LAZ 1.4 file whose chunks are the nodes of an octree.
namespace cairn {

inline constexpr std::size_t copc_head_bytes = 589;

bool is_copc(std::string_view head);

/// Nothing unless the file is COPC, with an octree that fits its points. The caller fills in the extent's name and
/// coordinate system. `fetcher` must outlive the index.
std::unique_ptr<PointIndex> open_copc(ByteSource& source, const LasHeader& header, Fetcher& fetcher,
                                      std::string address);

/// LASzip reads only whole files.
std::string laz_file_of_chunk(std::string_view chunk, const NodeFormat& format);

}  // namespace cairn
