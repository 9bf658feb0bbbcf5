#include "cairn/obstacles/internal/route_files.hpp"

#include <algorithm>
#include <ranges>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn::obstacles {
namespace {

std::string folders_of(const ScenePaths& scene) {
  const auto [size, name] = scene.size_and_split();
  return fmt::format("/{}/{}/", size, name);
}

/// Whether `other` lies in a folder for another size, beside the one that `path` has as the first of its `folders`.
bool is_of_another_size(const std::string& other, const std::string& path, const std::string& folders) {
  const std::string_view above = std::string_view(path).substr(0, ("/" + path).find(folders));
  if (!other.starts_with(above)) return false;
  const std::string_view below = std::string_view(other).substr(above.size());
  return std::ranges::all_of(below.substr(0, below.find('/')), is_digit);
}

}  // namespace

RouteFiles::RouteFiles(const std::vector<std::string>& paths, std::span<const ScenePaths> scenes,
                       std::span<const ScenePaths> selected) {
  std::set<std::string> stems;
  std::set<std::string> all_folders;
  for (const ScenePaths& scene : scenes) {
    stems.insert(scene.stem);
    all_folders.insert(folders_of(scene));
  }
  for (const ScenePaths& scene : selected) selected_stems_.insert(scene.stem);

  for (const std::string& path : paths) {
    const std::vector<std::string_view> parts = split(path, "/");
    if (parts.size() < 5 || extension_of(path) != "csv") continue;
    const auto tail = std::span(parts).last(5);
    if (tail[1] != variant_name(false) && tail[1] != variant_name(true)) continue;
    const std::string task = fmt::format("{}/{}", tail[0], tail[1]);
    const std::string stem = fmt::format("{}/{}/{}", tail[2], tail[3], tail[4].substr(0, tail[4].rfind('.')));
    tasks_.insert(task);
    if (!stems.contains(stem)) strays_.push_back(path);
    const auto folders = std::ranges::find_if(
        all_folders, [&](const std::string& each) { return ("/" + path).find(each) != std::string::npos; });
    files_.emplace(fmt::format("{}/{}", task, stem), File{path, folders == all_folders.end() ? "" : *folders});
  }
}

std::optional<std::string> RouteFiles::find(const std::string& task, const ScenePaths& scene) const {
  const auto [first, end] = files_.equal_range(fmt::format("{}/{}", task, scene.stem));
  const std::string folders = folders_of(scene);
  std::vector<std::string> fitting;
  std::vector<std::string> unplaced;
  for (const auto& [key, file] : std::ranges::subrange(first, end)) {
    if (file.folders == folders) fitting.push_back(file.path);
    if (file.folders.empty()) unplaced.push_back(file.path);
  }
  if (!fitting.empty()) {
    std::erase_if(unplaced,
                  [&](const std::string& path) { return is_of_another_size(path, fitting.front(), folders); });
  } else if (selected_stems_.count(scene.stem) > 1) {
    return std::nullopt;
  }
  fitting.insert(fitting.end(), unplaced.begin(), unplaced.end());
  if (fitting.size() > 1) {
    throw Error(ErrorCode::bad_usage, "Two routes are for the same scene: {} and {}. Give one planner's folder.",
                fitting[0], fitting[1]);
  }
  return fitting.empty() ? std::nullopt : std::optional(fitting.front());
}

}  // namespace cairn::obstacles
