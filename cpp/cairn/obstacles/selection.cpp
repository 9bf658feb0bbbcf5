#include "cairn/obstacles/selection.hpp"

#include <set>
#include <tuple>

#include <fmt/ranges.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"

namespace cairn::obstacles {
namespace {

/// Keeps the scenes that are in a folder of one of the `wanted` names.
template <class FolderOf>
void keep_folders(std::vector<ScenePaths>& scenes, std::string_view key, const std::vector<std::string>& wanted,
                  FolderOf folder_of) {
  if (wanted.empty()) return;
  std::set<std::string> present;
  for (const ScenePaths& scene : scenes) present.insert(folder_of(scene));
  for (const std::string& name : wanted) {
    if (present.contains(name)) continue;
    throw bad_setting(key, "No scene has the {} {}. They have {}.", key, excerpt(name), fmt::join(present, ", "));
  }
  std::erase_if(scenes, [&](const ScenePaths& scene) { return std::ranges::count(wanted, folder_of(scene)) == 0; });
}

void keep_indices(std::vector<ScenePaths>& scenes, const std::vector<Interval>& ranges) {
  if (ranges.empty()) return;
  std::ranges::stable_sort(scenes, {}, &ScenePaths::index);
  // How many ranges begin at each scene, less those that end before it.
  std::vector<int> openings(scenes.size() + 1);
  for (const auto [low, high] : ranges) {
    const auto first = std::ranges::lower_bound(scenes, static_cast<int>(low), {}, &ScenePaths::index);
    const auto end = std::ranges::upper_bound(scenes, static_cast<int>(high), {}, &ScenePaths::index);
    if (first == end) {
      throw bad_setting("indices", "indices has {}, but no scene to score has such an index. They run from {} to {}.",
                        low == high ? fmt::format("{}", low) : fmt::format("{}-{}", low, high), scenes.front().index,
                        scenes.back().index);
    }
    ++openings[static_cast<std::size_t>(first - scenes.begin())];
    --openings[static_cast<std::size_t>(end - scenes.begin())];
  }
  std::vector<ScenePaths> kept;
  int open = 0;
  for (std::size_t at = 0; at < scenes.size(); ++at) {
    open += openings[at];
    if (open > 0) kept.push_back(std::move(scenes[at]));
  }
  scenes = std::move(kept);
}

}  // namespace

std::vector<Interval> read_indices(std::string_view text) {
  std::vector<Interval> ranges;
  for (const std::string& word : read_names("indices", text)) {
    const auto index_of = [](std::string_view digits) {
      return std::ranges::all_of(digits, is_digit) ? parse_number(digits).value_or(NAN) : NAN;
    };
    const std::size_t dash = word.find('-');
    const double low = index_of(word.substr(0, dash));
    const double high = dash == std::string::npos ? low : index_of(word.substr(dash + 1));
    if (!(low <= high && high <= max_count)) {
      throw bad_setting("indices", "indices has {}; it must be indices and ranges, such as 0-99,250.", excerpt(word));
    }
    ranges.push_back({low, high});
  }
  return ranges;
}

std::vector<std::string> read_names(std::string_view key, std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view word : split(text, ",; \t\r\n")) names.push_back(lowercase(word));
  if (names.empty()) throw bad_setting(key, "{} is empty. To score everything, leave it out.", key);
  return names;
}

std::vector<ScenePaths> select_scenes(std::vector<ScenePaths> scenes, const Selection& selection) {
  keep_folders(scenes, "split", selection.splits,
               [](const ScenePaths& scene) { return lowercase(scene.size_and_split().second); });
  if (selection.side) {
    keep_folders(scenes, "size", {std::to_string(*selection.side)},
                 [](const ScenePaths& scene) { return scene.size_and_split().first; });
  }
  keep_indices(scenes, selection.indices);
  std::ranges::sort(scenes, {},
                    [](const ScenePaths& scene) { return std::tie(scene.split_folder, scene.index, scene.stem); });
  return scenes;
}

}  // namespace cairn::obstacles
