#include "cairn/variation/output.hpp"

#include <map>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/variation/json.hpp"

namespace cairn::variation {
namespace {

/// Past this, configurations share one copy of each file that they name.
constexpr double most_copied_bytes = 250e6;
constexpr std::size_t copy_piece_bytes = 1'000'000;
/// No configuration's name has an underscore.
constexpr std::string_view shared_folder = "_shared";

/// The named files, and the configurations beside which each goes.
class Copies {
 public:
  Copies(const Campaign& campaign, double room_bytes) {
    for (const NamedFile& named : campaign.named_files) {
      if (named.is_copied()) files_.push_back(&named);
    }
    if (bytes() > std::min(most_copied_bytes, room_bytes)) only_holder_ = {std::string(shared_folder)};
  }

  [[nodiscard]] bool are_shared() const { return !only_holder_.empty() && !files_.empty(); }
  [[nodiscard]] const std::vector<const NamedFile*>& files() const { return files_; }
  [[nodiscard]] const std::vector<std::string>& holders_of(const NamedFile& named) const {
    return are_shared() ? only_holder_ : named.configurations;
  }
  [[nodiscard]] double bytes() const {
    double total = 0;
    for (const NamedFile* named : files_) {
      total += static_cast<double>(named->size_bytes.value()) * static_cast<double>(holders_of(*named).size());
    }
    return total;
  }

 private:
  std::vector<const NamedFile*> files_;
  std::vector<std::string> only_holder_;
};

void copy_beside(const std::string& holder, const NamedFile& named, ByteSource& source, FolderSink& folder) {
  const Place config = FileName{holder + "/_config/scenario.config"}.start();
  folder.put(FileName::written_at(config, named.relative_path).path, [&](Sink& sink) {
    for (std::uint64_t at = 0; at < source.size(); at += copy_piece_bytes)
      sink.write(source.read(at, copy_piece_bytes));
  });
}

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

void require_within(double total_bytes, double limit_bytes) {
  if (total_bytes <= limit_bytes) return;
  throw Error(ErrorCode::too_large,
              "Each configuration gets a copy of its map and mesh, and together these pass the limit of {} MB.",
              with_thousands(limit_bytes / 1e6));
}

/// Gives up as soon as they pass the limit.
Job<double> bytes_of(const std::vector<PlanUse>& uses, double limit_bytes) {
  double total_bytes = 0;
  for (const PlanUse& use : uses) {
    for (const auto& [path, bytes] : floorplan::files_of(*use.layout)) {
      total_bytes += static_cast<double>(bytes.size()) * static_cast<double>(use.holders.size());
    }
    require_within(total_bytes, limit_bytes);
    co_yield Progress{"Building meshes", static_cast<double>(&use - uses.data()) / static_cast<double>(uses.size())};
  }
  co_return total_bytes;
}

}  // namespace

std::string scenario_config(const std::string& scenario, const Configuration& configuration) {
  return to_yaml({{scenario, Value(configuration.parameters)}});
}

Job<> write_campaign(const Campaign& campaign, const FileTree& sources, FolderSink& folder, double limit_bytes) {
  const std::vector<PlanUse> uses = plan_uses(campaign);
  const double plan_bytes = co_await bytes_of(uses, limit_bytes);
  const Copies copies(campaign, limit_bytes - plan_bytes);
  require_within(plan_bytes + copies.bytes(), limit_bytes);
  double total = 0;
  for (const NamedFile* named : copies.files()) total += static_cast<double>(copies.holders_of(*named).size());
  for (const PlanUse& use : uses) total += static_cast<double>(use.holders.size());
  for (const Block& block : campaign.blocks) total += static_cast<double>(block.configurations.size());

  double done = 0;
  for (const NamedFile* named : copies.files()) {
    const std::unique_ptr<ByteSource> source = sources.open(named->file.path);
    for (const std::string& holder : copies.holders_of(*named)) {
      copy_beside(holder, *named, *source, folder);
      co_yield Progress{"Writing", ++done / total};
    }
  }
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
  Json manifest = manifest_json(campaign);
  if (copies.are_shared()) manifest["shared_files"] = fmt::format("{}/_config", shared_folder);
  folder.put("manifest.json", manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace cairn::variation
