#include "cairn/variation/campaign.hpp"

#include <set>
#include <unordered_map>

#include "cairn/base/text.hpp"
#include "cairn/variation/internal/vast.hpp"

namespace cairn::variation {
namespace {

constexpr std::size_t most_warnings = 100;
constexpr std::size_t longest_folder_name = 255;

/// How many configurations the steps from `first` on make of each.
double fan_out(const Recipe& recipe, std::size_t first = 0) {
  double product = 1;
  for (std::size_t step = first; step < recipe.steps.size(); ++step) product *= recipe.steps[step].variation->fan_out();
  return product;
}

void require_within_limit(const std::vector<Recipe>& recipes) {
  double total = 0;
  for (const Recipe& recipe : recipes) {
    total += fan_out(recipe);
    if (total <= max_configurations) continue;
    throw recipe.place.error(ErrorCode::too_large, "With {}, the file makes {} configurations, and the limit is {}.",
                             recipe.root.name, with_thousands(total), with_thousands(max_configurations));
  }
}

void number(std::vector<Configuration>& children, const Place& place) {
  std::unordered_map<std::string, int> counts;
  for (Configuration& child : children) {
    child.name += fmt::format("-{}", ++counts[child.name]);
    if (child.name.size() > longest_folder_name) {
      throw place.error(ErrorCode::too_large, "After so many variations, names pass the limit of {} characters.",
                        longest_folder_name);
    }
  }
}

/// `share` is the stretch of the whole file's progress that this block takes.
Job<std::vector<Configuration>> expand_block(const Recipe& recipe, Context& context, Allowance allowance,
                                             Interval share) {
  context.scenario_map = recipe.scenario.default_map;
  std::vector<Configuration> current{recipe.root};
  for (std::size_t index = 0; index < recipe.steps.size() && !current.empty(); ++index) {
    const Step& step = recipe.steps[index];
    Children children{{allowance.configurations / fan_out(recipe, index + 1), allowance.bytes}, step.place};
    const double expected = static_cast<double>(current.size()) * step.variation->fan_out();
    children.allowance.require(expected, step.place);
    Job<> job = step.variation->apply(current, context, children);
    // Stepped here, since the searches inside would each report their own progress.
    while (!job.step(std::chrono::milliseconds(10))) {
      const double steps_done =
          static_cast<double>(index) + std::min(static_cast<double>(children.made.size()) / expected, 1.0);
      co_yield Progress{"Expanding", share.low + share.size() * steps_done / static_cast<double>(recipe.steps.size())};
    }
    job.finish();
    number(children.made, step.place);
    current = std::move(children.made);
  }
  co_yield Progress{"Expanding", share.high};
  co_return current;
}

Remarks without_repeats(const Remarks& remarks) {
  Remarks kept;
  std::set<std::string> seen;
  for (const Remark& remark : remarks) {
    if (seen.insert(remark.message()).second && kept.size() < most_warnings) kept.push_back(remark);
  }
  if (seen.size() > kept.size())
    kept.push_back({{}, fmt::format("There are {} more warnings.", seen.size() - kept.size())});
  return kept;
}

}  // namespace

void Allowance::require(double count, const Place& place) const {
  if (count <= configurations) return;
  throw place.error(ErrorCode::too_large, "This takes the file past the limit of {} configurations.",
                    with_thousands(max_configurations));
}

void Allowance::spend(const Configuration& configuration, const Place& place) {
  require(1, place);
  configurations -= 1;
  bytes -= weight_bytes_of(configuration.parameters);
  if (bytes >= 0) return;
  throw place.error(ErrorCode::too_large, "The parameters of all configurations pass the limit of {:g} MB.",
                    Allowance().bytes / 1e6);
}

Job<Campaign> expand(const FileTree& files, std::string path) {
  Context context{files};
  const std::vector<Recipe> recipes = read_recipes(read_value(files, {path}), context);
  require_within_limit(recipes);

  Campaign campaign{file_name_of(path)};
  Allowance allowance;
  std::set<std::string> names;
  for (const Recipe& recipe : recipes) {
    const auto done = static_cast<double>(campaign.blocks.size());
    const auto all = static_cast<double>(recipes.size());
    Block block{recipe.scenario.name,
                co_await expand_block(recipe, context, allowance, {done / all, (done + 1) / all})};
    for (const Configuration& configuration : block.configurations) {
      allowance.spend(configuration, recipe.place);
      if (names.insert(configuration.name).second) continue;
      throw recipe.place.error("Two configurations would be named {}. Rename one of their blocks.", configuration.name);
    }
    campaign.blocks.push_back(std::move(block));
  }
  // Only a search that found nothing leaves a block empty, and it has warned of why.
  if (names.empty()) throw context.warnings.back().as_error(ErrorCode::no_route);
  campaign.remarks = without_repeats(context.warnings);
  for (const Remark& remark : campaign.remarks) campaign.warnings.push_back(remark.message());
  co_return campaign;
}

}  // namespace cairn::variation
