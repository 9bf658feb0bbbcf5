#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cairn/files/folder.hpp"
#include "cairn/variation/campaign.hpp"

namespace cairn::variation {

/// The text of a configuration's scenario.config.
std::string scenario_config(const std::string& scenario, const Configuration& configuration);

/// Opens the file that the output folder already has at a path, or gives null if it has none.
using OpenExisting = std::function<std::unique_ptr<ByteSource>(const std::string& path)>;

/// Writes `<name>/_config/scenario.config` with the files that it needs beside it, and last `manifest.json`. `sources`
/// are those that the campaign was expanded from. Refuses, before it writes anything, to write more than `limit_bytes`
/// of maps, meshes and other such files, or to replace a different file outside the configurations' folders with a
/// copy.
Job<> write_campaign(const Campaign& campaign, const FileTree& sources, FolderSink& folder, double limit_bytes,
                     OpenExisting open_existing = {});

}  // namespace cairn::variation
