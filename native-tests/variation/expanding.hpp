#pragma once

#include <string>

#include "cairn/base/text.hpp"
#include "cairn/variation/json.hpp"
#include "cairn/variation/output.hpp"
#include "floorplan/plans.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace cairn::test {

/// Beside shop.fpm, its .variation file, a scenario named demo, and any other files.
inline variation::Campaign expanded(const std::string& vast, Files files = {}) {
  files.insert({{"a.vast", vast + "\nexecution: {scenario_file: demo.osc}"},
                {"demo.osc", "import osc.ros\n\nscenario demo: # the only one\n"},
                {"shop.fpm", shop_fpm()},
                {"shop.variation", "import 'shop.fpm' door: uniform([0.9, 1.2])"}});
  const MemoryTree tree(std::move(files));
  return variation::expand(tree, "a.vast").finish();
}

/// A .vast file of one block, named g.
inline std::string block(const std::string& variations, const std::string& parameters = "") {
  return "configuration: [{name: g, parameters: [" + parameters + "], variations: [" + variations + "]}]";
}

/// As `cairn vary --json` lists them.
inline Json listed(const variation::Campaign& campaign) {
  Json list = Json::array();
  for (const variation::Block& block : campaign.blocks) {
    for (const auto& one : block.configurations) list.push_back(variation::configuration_json(one));
  }
  return list;
}

inline Json varied(const std::string& variations, const std::string& parameters = "", Files files = {}) {
  return listed(expanded(block(variations, parameters), std::move(files)));
}

/// What `cairn vary` writes.
inline Files written(const variation::Campaign& campaign, const Files& sources = {}, double limit_bytes = 1e9) {
  const MemoryTree tree(sources);
  MemoryFolder folder;
  variation::write_campaign(campaign, tree, folder, limit_bytes).finish();
  return folder.files;
}

/// What each configuration has at a JSON pointer, as text.
inline std::string column(const Json& configurations, const std::string& pointer) {
  Json values = Json::array();
  for (const Json& one : configurations) values.push_back(one.value(Json::json_pointer(pointer), Json()));
  return values.dump();
}

}  // namespace cairn::test
