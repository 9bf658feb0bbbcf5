#include "cairn/variation/campaign.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "cairn/base/text.hpp"
#include "cairn/variation/internal/named_files.hpp"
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

/// A search looks up each draw's result by the name of its one configuration.
void require_one_per_draw(double count, const Recipe& recipe) {
  if (count <= 1) return;
  throw recipe.place.error(
      "Each draw of a search must give one configuration, and these variations make {}. Give each setting a single "
      "value, and set num_paths, num_variations and count to 1.",
      with_thousands(count));
}

/// Reads every recipe, so that no mistake is found only after long work.
Job<> check_recipes(VastFile& file) {
  double total = 0;
  for (std::size_t index = 0; index < file.recipe_count(); ++index) {
    co_yield Progress{"Reading", static_cast<double>(index) / static_cast<double>(file.recipe_count())};
    const Recipe recipe = file.recipe(index);
    if (file.is_search()) require_one_per_draw(fan_out(recipe), recipe);
    total += fan_out(recipe);
    if (total <= max_configurations) continue;
    throw recipe.place.error(ErrorCode::too_large, "With {}, the file makes {} configurations, and the limit is {}.",
                             recipe.root.name, with_thousands(total), with_thousands(max_configurations));
  }
}

/// A step's share of its block's progress, before these are scaled to add up to 1.
double effort_of(const Step& step) { return step.variation->is_quick() ? 0.01 : 1; }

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
  double total_effort = 0;
  for (const Step& step : recipe.steps) total_effort += effort_of(step);
  double effort_done = 0;
  for (std::size_t index = 0; index < recipe.steps.size() && !current.empty(); ++index) {
    const Step& step = recipe.steps[index];
    Children children{{allowance.configurations / fan_out(recipe, index + 1), allowance.bytes}, step.place};
    const double expected = static_cast<double>(current.size()) * step.variation->fan_out();
    children.allowance.require(expected, step.place);
    Job<> job = step.variation->apply(current, context, children);
    // Stepped here, since the searches inside would each report their own progress.
    for (double step_done = 0; !job.step({});) {
      step_done = std::clamp((children.done + children.under_way) / expected, step_done, 1.0);
      const double block_done = (effort_done + effort_of(step) * step_done) / total_effort;
      co_yield Progress{"Expanding", std::min(share.low + share.size() * block_done, share.high)};
    }
    effort_done += effort_of(step);
    job.finish();
    number(children.made, step.place);
    current = std::move(children.made);
  }
  co_yield Progress{"Expanding", share.high};
  co_return current;
}

/// A draw that cannot be met says nothing of the others, so it is left out with a warning.
Job<std::vector<Configuration>> expand_draw(const Recipe& recipe, Context& context, Allowance allowance,
                                            Interval share) {
  try {
    std::vector<Configuration> made = co_await expand_block(recipe, context, allowance, share);
    require_one_per_draw(static_cast<double>(made.size()), recipe);
    co_return made;
  } catch (const Error& error) {
    if (error.code != ErrorCode::no_route) throw;
    Remark remark = Remark::of(DetailedError::current());
    remark.sentence += fmt::format(" The draw was {}.", python_json(recipe.root.search_values));
    context.warnings.push_back(std::move(remark));
  }
  co_return {};
}

Remarks remarks_on_draws(const std::vector<Block>& draws) {
  Remarks remarks;
  const auto count = [&](std::string_view fault, auto has_it) {
    if (const auto faulty = std::ranges::count_if(draws, has_it, &Block::configurations); faulty > 0) {
      remarks.push_back(
          {{}, fmt::format("{} of the {} draws {}.", with_thousands(faulty), with_thousands(draws.size()), fault)});
    }
  };
  count("cannot be met, and are left out", [](const auto& made) { return made.empty(); });
  count("have fewer obstacles than they ask for, as obstacles_left_out in manifest.json records",
        [](const auto& made) { return !made.empty() && made.front().obstacles_left_out > 0; });
  return remarks;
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
  VastFile file(read_value(files, {path}), context);
  co_await check_recipes(file);

  Campaign campaign{file_name_of(path)};
  Allowance allowance;
  std::set<std::string> names;
  while (campaign.blocks.size() < file.recipe_count()) {
    const Recipe recipe = file.recipe(campaign.blocks.size());
    const auto done = static_cast<double>(campaign.blocks.size());
    const auto all = static_cast<double>(file.recipe_count());
    const auto expand_one = file.is_search() ? expand_draw : expand_block;
    Block block{recipe.scenario.name, co_await expand_one(recipe, context, allowance, {done / all, (done + 1) / all})};
    for (const Configuration& configuration : block.configurations) {
      allowance.spend(configuration, recipe.place);
      if (names.insert(configuration.name).second) continue;
      throw recipe.place.error("Two configurations would be named {}. Rename one of their blocks.", configuration.name);
    }
    campaign.blocks.push_back(std::move(block));
  }
  // Whatever leaves a block empty has warned of why.
  if (names.empty()) throw context.warnings.back().as_error(ErrorCode::no_route);
  campaign.named_files = co_await find_named_files(files, campaign.blocks);

  if (file.is_search()) campaign.remarks = remarks_on_draws(campaign.blocks);
  for (const Remarks& more : {without_repeats(context.warnings), remarks_on(campaign.named_files, names.size())}) {
    campaign.remarks.insert(campaign.remarks.end(), more.begin(), more.end());
  }
  for (const Remark& remark : campaign.remarks) campaign.warnings.push_back(remark.message());
  co_return campaign;
}

}  // namespace cairn::variation
