#include "cairn/obstacles/internal/route_files.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"

namespace cairn::obstacles {
namespace {

std::string folders_of(const ScenePaths& scene) {
  const auto [size, name] = scene.size_and_split();
  return fmt::format("/{}/{}/", size, name);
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
  const auto under = [&](const std::string& folders) {
    std::optional<std::string> found;
    for (auto entry = first; entry != end; ++entry) {
      const File& file = entry->second;
      if (file.folders != folders) continue;
      if (found) {
        throw Error(ErrorCode::bad_usage, "Two routes are for the same scene: {} and {}. Give one planner's folder.",
                    *found, file.path);
      }
      found = file.path;
    }
    return found;
  };
  const std::optional<std::string> own = under(folders_of(scene));
  return own || selected_stems_.count(scene.stem) > 1 ? own : under("");
}

}  // namespace cairn::obstacles
