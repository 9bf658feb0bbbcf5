#pragma once

#include "cairn/variation/campaign.hpp"

namespace cairn::variation {

/// No configuration's name has an underscore.
inline constexpr std::string_view shared_folder = "_shared";

/// Every file that the configurations name or were planned on, in the order of first use, and each map's image.
/// Generated files are not among them.
Job<std::vector<NamedFile>> find_named_files(const FileTree& files, const std::vector<Block>& blocks);

/// Two folders up from `<name>/_config` is the top of the output. Nothing if the path stays in `<name>`.
std::optional<std::string> path_at_top(const NamedFile& named);

/// Whether a copy for each configuration would be too much, so that `shared_folder` holds the only one.
bool are_copies_shared(const std::vector<NamedFile>& named);

/// Of those that are missing, or that a configuration's folder cannot hold.
Remarks remarks_on(const std::vector<NamedFile>& named, std::size_t configuration_count);

}  // namespace cairn::variation
