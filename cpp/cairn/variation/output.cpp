#include "cairn/variation/output.hpp"

#include <map>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/variation/internal/named_files.hpp"
#include "cairn/variation/json.hpp"

namespace cairn::variation {
namespace {

constexpr std::size_t copy_piece_bytes = 1'000'000;

/// A named file, and the paths in the output at which it goes.
struct Copy {
  const NamedFile* named = nullptr;
  std::vector<std::string> paths;
};

bool have_same_bytes(ByteSource& first, ByteSource& second) {
  if (first.size() != second.size()) return false;
  for (std::uint64_t at = 0; at < first.size(); at += copy_piece_bytes) {
    if (first.read(at, copy_piece_bytes) != second.read(at, copy_piece_bytes)) return false;
  }
  return true;
}

/// Outside the configurations' folders a file may be the user's own, so a different one is refused.
bool is_in_place(const NamedFile& named, const std::string& path, const FileTree& sources,
                 const OpenExisting& open_existing) {
  const std::unique_ptr<ByteSource> existing = open_existing ? open_existing(path) : nullptr;
  if (!existing) return false;
  if (have_same_bytes(*existing, *sources.open(named.file.path))) return true;
  throw named.file.named_at.error(
      ErrorCode::bad_usage,
      "A copy of {} would replace a different {} in the output folder. Move that file away, or choose another folder.",
      named.relative_path, path);
}

std::vector<Copy> copies_of(const Campaign& campaign, const FileTree& sources, const OpenExisting& open_existing) {
  const bool are_shared = are_copies_shared(campaign.named_files);
  const std::vector<std::string> only_holder{std::string(shared_folder)};
  std::vector<Copy> copies;
  for (const NamedFile& named : campaign.named_files) {
    if (!named.is_copied()) continue;
    if (const std::optional<std::string> path = path_at_top(named)) {
      if (!is_in_place(named, *path, sources, open_existing)) copies.push_back({&named, {*path}});
      continue;
    }
    copies.push_back({&named});
    for (const std::string& holder : are_shared ? only_holder : named.configurations) {
      const Place config = FileName{holder + "/_config/scenario.config"}.start();
      copies.back().paths.push_back(FileName::written_at(config, named.relative_path).path);
    }
  }
  return copies;
}

void put_copy(ByteSource& source, const std::string& path, FolderSink& folder) {
  folder.put(path, [&](Sink& sink) {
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

Job<> write_campaign(const Campaign& campaign, const FileTree& sources, FolderSink& folder, double limit_bytes,
                     OpenExisting open_existing) {
  const std::vector<PlanUse> uses = plan_uses(campaign);
  double total_bytes = co_await bytes_of(uses, limit_bytes);
  const std::vector<Copy> copies = copies_of(campaign, sources, open_existing);
  double total = 0;
  for (const auto& [named, paths] : copies) {
    total_bytes += static_cast<double>(named->size_bytes.value_or(0)) * static_cast<double>(paths.size());
    total += static_cast<double>(paths.size());
  }
  require_within(total_bytes, limit_bytes);
  for (const PlanUse& use : uses) total += static_cast<double>(use.holders.size());
  for (const Block& block : campaign.blocks) total += static_cast<double>(block.configurations.size());

  double done = 0;
  for (const Copy& copy : copies) {
    const std::unique_ptr<ByteSource> source = sources.open(copy.named->file.path);
    for (const std::string& path : copy.paths) {
      put_copy(*source, path, folder);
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
  if (are_copies_shared(campaign.named_files)) manifest["shared_files"] = fmt::format("{}/_config", shared_folder);
  folder.put("manifest.json", manifest.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace cairn::variation
