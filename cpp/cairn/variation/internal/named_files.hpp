#pragma once

#include "cairn/variation/campaign.hpp"

namespace cairn::variation {

/// Every file that the configurations name or were planned on, in the order of first use, and each map's image.
/// Generated files are not among them.
Job<std::vector<NamedFile>> find_named_files(const FileTree& files, const std::vector<Block>& blocks);

/// Of those that are missing, or that a configuration's folder cannot hold.
Remarks remarks_on(const std::vector<NamedFile>& named, std::size_t configuration_count);

}  // namespace cairn::variation
