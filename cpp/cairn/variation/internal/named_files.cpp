#include "cairn/variation/internal/named_files.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/plan.hpp"

namespace cairn::variation {
namespace {

constexpr std::size_t most_files_remarked = 20;
constexpr std::size_t longest_path = 4096;
/// Where RoboVAST puts a project's files for a run.
constexpr std::string_view mounted_project = "file:///config/";

constexpr auto image_extensions = std::to_array<std::string_view>({"pgm", "png", "bmp", "jpg", "jpeg"});
constexpr auto input_extensions = std::to_array<std::string_view>(
    {"yaml", "yml", "json", "xml", "stl", "dae", "obj", "glb", "sdf", "urdf", "xacro", "world"});

bool is_image(std::string_view path) { return std::ranges::count(image_extensions, extension_of(path)) > 0; }

/// The scenario alone knows what its parameters mean, so this goes by the key's ending or else by the text's.
bool names_a_file(std::string_view key, std::string_view text) {
  // An address, a launch substitution or a pattern is resolved only when the scenario runs.
  const bool is_path = !text.empty() && text.size() <= longest_path && text.find("://") == std::string_view::npos &&
                       text.find_first_of("$*=\n") == std::string_view::npos;
  if (!is_path) return false;
  if (key == "file" || key.ends_with("_file") || key.ends_with("_files")) return true;
  return text.find(' ') == std::string_view::npos &&
         (is_image(text) || std::ranges::count(input_extensions, extension_of(text)) > 0);
}

/// Where `written` leads from the file `from`, both as a configuration's folder sees them.
std::string path_from(const std::string& from, std::string_view written) {
  return FileName::written_at(FileName{from}.start(), written).path;
}

class FileFinder {
 public:
  explicit FileFinder(const FileTree& files) : files_(files) {}

  void add(const Configuration& configuration) {
    configuration_ = &configuration;
    for (const auto& [key, value] : configuration.parameters) look_in(key, value);
    if (const std::optional<MapSource>& map = configuration.map; map && !map->plan && !map->written.empty()) {
      use(map->file, path_from("", map->written));
    }
  }

  std::vector<NamedFile> named;

 private:
  void look_in(std::string_view key, const Value& value) {
    if (value.list() != nullptr) {
      for (const Value& item : *value.list()) look_in(key, item);
    } else if (value.map() != nullptr) {
      for (const auto& [inner_key, item] : *value.map()) look_in(inner_key, item);
    } else if (const auto* text = value.scalar<std::string>(); text != nullptr && value.place.file) {
      look_at(key, *text, value.place);
    }
  }

  void look_at(std::string_view key, std::string_view text, const Place& place) {
    if (text.starts_with(mounted_project)) {
      // Without such a file in the project, the simulator's image may still have one.
      text.remove_prefix(mounted_project.size());
      const FileName file = FileName::written_at(place, text);
      if (size_of(file.path)) use(file, path_from("", text));
    } else if (names_a_file(key, text)) {
      const std::string relative = path_from("", text);
      if (!is_generated(relative)) use(FileName::written_at(place, text), relative);
    }
  }

  [[nodiscard]] bool is_generated(const std::string& relative) const {
    return std::ranges::any_of(configuration_->plans, [&](const GeneratedPlan& plan) {
      return relative == floorplan::map_path(*plan.layout) || relative == floorplan::mesh_path(*plan.layout);
    });
  }

  void use(const FileName& file, const std::string& relative) {
    if (!note(file, relative)) return;
    const auto [known, is_new] = images_.try_emplace(file.path);
    if (is_new) known->second = image_of(file);
    if (const std::optional<Setting>& image = known->second) note(image->file(), path_from(relative, image->text()));
  }

  /// Returns whether the file is there.
  bool note(const FileName& file, const std::string& relative) {
    const auto [known, is_new] = indices_.emplace(std::pair{file.path, relative}, named.size());
    if (is_new) named.push_back({file, relative, size_of(file.path)});
    NamedFile& entry = named[known->second];
    if (entry.configurations.empty() || entry.configurations.back() != configuration_->name) {
      entry.configurations.push_back(configuration_->name);
    }
    return entry.size_bytes.has_value();
  }

  std::optional<std::uint64_t> size_of(const std::string& path) {
    if (const auto known = sizes_.find(path); known != sizes_.end()) return known->second;
    try {
      return sizes_[path] = files_.open(path)->size();
    } catch (const Error&) {
      return sizes_[path] = std::nullopt;
    }
  }

  /// Nothing unless the file is a map's YAML.
  [[nodiscard]] std::optional<Setting> image_of(const FileName& file) const {
    const std::string extension = extension_of(file.path);
    if (extension != "yaml" && extension != "yml") return std::nullopt;
    try {
      const Setting image = Settings({file.path, read_value(files_, file)}).get("image");
      return is_image(image.text()) ? std::optional(image) : std::nullopt;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  const FileTree& files_;
  const Configuration* configuration_ = nullptr;
  std::map<std::pair<std::string, std::string>, std::size_t> indices_;
  std::map<std::string, std::optional<std::uint64_t>> sizes_;
  std::map<std::string, std::optional<Setting>> images_;
};

std::string needed_by(const NamedFile& file) {
  const std::vector<std::string>& names = file.configurations;
  if (names.size() == 1) return names.front() + " needs it";
  return fmt::format("{} configurations need it, such as {}", with_thousands(names.size()), names.front());
}

}  // namespace

bool NamedFile::is_copied() const {
  // Two folders up from `<name>/_config` is the top of the output.
  return size_bytes && !relative_path.starts_with('/') && !relative_path.starts_with("../../../") &&
         relative_path.find(':') == std::string::npos;
}

Job<std::vector<NamedFile>> find_named_files(const FileTree& files, const std::vector<Block>& blocks) {
  FileFinder finder(files);
  double total = 0;
  for (const Block& block : blocks) total += static_cast<double>(block.configurations.size());
  double done = 0;
  for (const Block& block : blocks) {
    for (const Configuration& configuration : block.configurations) {
      finder.add(configuration);
      co_yield Progress{"Looking for files", ++done / total};
    }
  }
  co_return std::move(finder.named);
}

Remarks remarks_on(const std::vector<NamedFile>& named, std::size_t configuration_count) {
  std::vector<const NamedFile*> absent;
  std::set<std::string_view> affected;
  std::size_t missing_count = 0;
  for (const NamedFile& file : named) {
    // An absolute path leads to its file from anywhere.
    if (file.is_copied() || (file.size_bytes && file.relative_path.starts_with('/'))) continue;
    absent.push_back(&file);
    if (file.size_bytes) continue;
    ++missing_count;
    affected.insert(file.configurations.begin(), file.configurations.end());
  }
  std::ranges::stable_sort(absent, std::greater{}, [](const NamedFile* file) { return file->configurations.size(); });

  Remarks remarks;
  if (missing_count > 1) {
    remarks.push_back(
        {{},
         fmt::format("{} files are missing, which {} of {} configurations need.", with_thousands(missing_count),
                     with_thousands(affected.size()), with_thousands(configuration_count))});
  }
  for (const NamedFile* file : std::span(absent).first(std::min(absent.size(), most_files_remarked))) {
    const std::string_view fault = file->size_bytes ? "cannot be copied to that path in the output" : "is missing";
    remarks.push_back(
        {file->file.named_at, fmt::format("{} {}, and {}.", file->relative_path, fault, needed_by(*file))});
  }
  if (absent.size() > most_files_remarked) {
    remarks.push_back({{},
                       fmt::format("The same goes for {} more files. manifest.json lists all the missing ones.",
                                   with_thousands(absent.size() - most_files_remarked))});
  }
  return remarks;
}

}  // namespace cairn::variation
