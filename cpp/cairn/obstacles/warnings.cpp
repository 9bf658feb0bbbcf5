#include "cairn/obstacles/warnings.hpp"

#include <fmt/format.h>

#include "cairn/base/text.hpp"

namespace cairn::obstacles {

std::vector<std::string> cell_size_warnings(Vec2 cell_m, std::string_view cure) {
  // An arc-second, which PASSAGE itself takes as 30 m, is 30.9 m.
  constexpr Interval near_enough_m{0.95 * passage_pixel_size_m, 1.05 * passage_pixel_size_m};
  if (near_enough_m.contains(cell_m.x) && near_enough_m.contains(cell_m.y)) return {};
  const std::string width = fmt::format("{:.3g}", cell_m.x);
  const std::string length = fmt::format("{:.3g}", cell_m.y);
  return {fmt::format(
      "Costs take the cells as {0:g} m apart, as PASSAGE does, but the terrain's are {1} m. For its own scale, give "
      "{2} {3:.3g}; to keep PASSAGE's, give {2} {0:g}.",
      passage_pixel_size_m, width == length ? width : width + " by " + length, cure, (cell_m.x + cell_m.y) / 2)};
}

std::vector<std::size_t> count_by_split(const Recipe& recipe, std::span<const int> indices) {
  std::vector<std::size_t> counts(std::max<std::size_t>(recipe.splits.shares.size(), 1));
  for (const int index : indices) ++counts[split_of_scene(recipe.splits.shares, index)];
  return counts;
}

std::vector<std::string> batch_warnings(const Recipe& recipe, std::span<const int> indices, const Batch& batch,
                                        std::string_view relief_cure) {
  std::vector<std::string> warnings;
  if (batch.flat > 0 && recipe.min_relief_m == 0) {
    warnings.push_back(fmt::format(
        "{} of the {} scenes written {} flat, like the sea, with under {:g} m of relief. To draw such crops again, set "
        "{}.",
        with_thousands(batch.flat), with_thousands(indices.size()), batch.flat == 1 ? "is" : "are", flat_relief_m,
        relief_cure));
  }
  const std::vector<std::size_t> scenes = count_by_split(recipe, indices);
  for (std::size_t own = 0; own < batch.crops.size(); ++own) {
    if (batch.crops[own] >= scenes[own]) continue;
    warnings.push_back(
        fmt::format("The split {} has more scenes ({}) than different crops ({}), so they repeat the same ground.",
                    recipe.splits.shares.empty() ? std::string(default_split) : recipe.splits.shares[own].name,
                    with_thousands(scenes[own]), with_thousands(batch.crops[own])));
  }
  return warnings;
}

std::vector<std::string> empty_split_warnings(const Recipe& recipe, int count) {
  std::vector<std::string> warnings;
  for (const Split& share : recipe.splits.shares) {
    int first = 0;
    while (recipe.split_of(first) != share.name) ++first;
    if (first < count) continue;
    warnings.push_back(fmt::format("The split {} gets no scene until the count is {}.", share.name, first + 1));
  }
  return warnings;
}

}  // namespace cairn::obstacles
