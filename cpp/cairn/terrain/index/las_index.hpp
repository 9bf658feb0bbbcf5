#pragma once

#include <memory>
#include <string>

#include "cairn/terrain/index/point_index.hpp"
#include "cairn/terrain/remote/fetcher.hpp"
#include "cairn/terrain/sidecar.hpp"

namespace cairn {

/// A LAS or LAZ file that is at hand. All of it is read for any box that touches it, unless it is COPC. `files` and
/// `fetcher` must outlive the index.
std::unique_ptr<PointIndex> open_las(const FileTree& files, Fetcher& fetcher, const Sidecars& sidecars,
                                     const std::string& path);

}  // namespace cairn
