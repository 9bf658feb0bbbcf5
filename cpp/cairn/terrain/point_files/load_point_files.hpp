#pragma once

#include <string>
#include <vector>

#include "cairn/base/io.hpp"
#include "cairn/base/job.hpp"
#include "cairn/terrain/load_options.hpp"
#include "cairn/terrain/site.hpp"

namespace cairn {

/// Makes one site of XYZ, PCD and PLY files: as a raster if they are XYZ text on a grid, and otherwise as a survey.
/// `files` must outlive the job.
Job<Site> load_point_files(const FileTree& files, std::vector<std::string> paths, LoadOptions options);

}  // namespace cairn
