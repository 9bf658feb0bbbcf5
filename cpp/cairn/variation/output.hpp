#pragma once

#include <string>

#include "cairn/files/folder.hpp"
#include "cairn/variation/campaign.hpp"

namespace cairn::variation {

/// The text of a configuration's scenario.config.
std::string scenario_config(const std::string& scenario, const Configuration& configuration);

/// Writes `<name>/_config/scenario.config` with any generated maps and meshes beside it, and last `manifest.json`.
/// Refuses, before it writes anything, to write more than `limit_bytes` of maps and meshes.
Job<> write_campaign(const Campaign& campaign, FolderSink& folder, double limit_bytes);

}  // namespace cairn::variation
