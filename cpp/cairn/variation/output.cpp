#include "cairn/variation/output.hpp"

#include <map>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/variation/json.hpp"

namespace cairn::variation {
namespace {

/// The names of the configurations that hold a plan, so that its files are made once for all of them.
struct PlanUse {
  const floorplan::Layout* layout = nullptr;
  std::vector<std::string_view> holders;
};

std::vector<PlanUse> plan_uses(const Campaign& campaign) {
  std::vector<PlanUse> uses;
  std::map<const floorplan::Layout*, std::size_t> indices;
  for (const Block& block : campaign.blocks) {
    for (const Configuration& configuration : block.configurations) {
      for (const GeneratedPlan& plan : configuration.plans) {
        const auto [known, is_new] = indices.emplace(plan.layout.get(), uses.size());
        if (is_new) uses.push_back({plan.layout.get()});
        uses[known->second].holders.emplace_back(configuration.name);
      }
    }
  }
  return uses;
}

Job<> require_within(const std::vector<PlanUse>& uses, double limit_bytes) {
  double total_bytes = 0;
  for (const PlanUse& use : uses) {
    for (const auto& [path, bytes] : floorplan::files_of(*use.layout)) {
      total_bytes += static_cast<double>(bytes.size()) * static_cast<double>(use.holders.size());
    }
    if (total_bytes > limit_bytes) {
      throw Error(ErrorCode::too_large,
                  "Each configuration gets a copy of its map and mesh, and together these pass the limit of {} MB.",
                  with_thousands(limit_bytes / 1e6));
    }
    co_yield Progress{"Building meshes", static_cast<double>(&use - uses.data()) / static_cast<double>(uses.size())};
  }
}

}  // namespace

std::string scenario_config(const std::string& scenario, const Configuration& configuration) {
  return to_yaml({{scenario, Value(configuration.parameters)}});
}

Job<> write_campaign(const Campaign& campaign, FolderSink& folder, double limit_bytes) {
  const std::vector<PlanUse> uses = plan_uses(campaign);
  co_await require_within(uses, limit_bytes);
  double total = 0;
  for (const PlanUse& use : uses) total += static_cast<double>(use.holders.size());
  for (const Block& block : campaign.blocks) total += static_cast<double>(block.configurations.size());

  double done = 0;
  for (const PlanUse& use : uses) {
    const auto files = floorplan::files_of(*use.layout);
    for (const std::string_view name : use.holders) {
      for (const auto& [path, bytes] : files) folder.put(fmt::format("{}/_config/{}", name, path), bytes);
      co_yield Progress{"Writing", ++done / total};
    }
  }
  for (const Block& block : campaign.blocks) {
    for (const Configuration& configuration : block.configurations) {
      folder.put(configuration.name + "/_config/scenario.config", scenario_config(block.scenario, configuration));
      co_yield Progress{"Writing", ++done / total};
    }
  }
  folder.put("manifest.json", manifest_json(campaign).dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace cairn::variation
