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
constexpr double most_copied_bytes = 250e6;
constexpr std::size_t longest_path = 4096;
/// Where RoboVAST puts a project's files for a run.
constexpr std::string_view mounted_project = "file:///config/";

constexpr auto image_extensions = std::to_array<std::string_view>({"pgm", "png", "bmp", "jpg", "jpeg"});
constexpr auto input_extensions = std::to_array<std::string_view>(
    {"yaml", "yml", "json", "xml", "stl", "dae", "obj", "glb", "sdf", "urdf", "xacro", "world"});
constexpr auto file_words =
    std::to_array<std::string_view>({"file", "filename", "path", "paths", "map", "maps", "mesh", "meshes", "model",
                                     "models", "world", "image", "config", "params"});
constexpr auto prose_words = std::to_array<std::string_view>(
    {"note", "notes", "comment", "description", "message", "command", "cmd", "args", "arguments"});

bool is_image(std::string_view path) { return std::ranges::count(image_extensions, extension_of(path)) > 0; }

/// In lower case, from map_file, Map-File or mapFile alike.
std::vector<std::string> words_of_key(std::string_view key) {
  std::string spaced;
  for (const char letter : key) {
    if (letter >= 'A' && letter <= 'Z' && !spaced.empty() && spaced.back() >= 'a') spaced += ' ';
    spaced += letter;
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, " _-.")) words.push_back(lowercase(word));
  return words;
}

/// An address, a launch argument or substitution, or a pattern is resolved only when the scenario runs.
bool is_plain_path(std::string_view text) {
  return !text.empty() && text.size() <= longest_path && text.find("://") == std::string_view::npos &&
         text.find(":=") == std::string_view::npos && text.find_first_of("$*\n") == std::string_view::npos;
}

bool ends_like_an_input(std::string_view text) {
  return is_image(text) || std::ranges::count(input_extensions, extension_of(text)) > 0;
}

/// The scenario alone knows what its parameters mean, so this goes by the words of the key and the text's ending.
bool names_a_file(std::string_view key, std::string_view text) {
  const std::vector<std::string> words = words_of_key(key);
  if (!words.empty() && (words.back() == "file" || words.back() == "files")) return true;
  if (!ends_like_an_input(text)) return false;
  if (text.find_first_of(" =") == std::string_view::npos) return true;
  // A sentence or a command may also end with a file's name.
  const auto has_any = [&](const auto& wanted) { return std::ranges::find_first_of(words, wanted) != words.end(); };
  return !has_any(prose_words) && (has_any(file_words) || text.find_first_of("/\\") != std::string_view::npos);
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
    const bool is_mounted = text.starts_with(mounted_project);
    if (is_mounted) text.remove_prefix(mounted_project.size());
    if (!is_plain_path(text)) return;
    const bool is_named = is_mounted ? !text.ends_with('/') : names_a_file(key, text);
    if (!is_named && !ends_like_an_input(text)) return;
    const FileName file = FileName::written_at(place, text);
    const std::string relative = path_from("", text);
    if ((is_named || size_of(file.path)) && !is_generated(relative)) use(file, relative);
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
  const std::optional<std::string> at_top = path_at_top(*this);
  return size_bytes && !relative_path.starts_with('/') && relative_path.find(':') == std::string::npos &&
         !(at_top && (at_top->starts_with("../") || at_top == "manifest.json"));
}

std::optional<std::string> path_at_top(const NamedFile& named) {
  constexpr std::string_view up_to_top = "../../";
  if (!named.relative_path.starts_with(up_to_top)) return std::nullopt;
  return named.relative_path.substr(up_to_top.size());
}

bool are_copies_shared(const std::vector<NamedFile>& named) {
  double total_bytes = 0;
  bool has_repeats = false;
  for (const NamedFile& file : named) {
    if (!file.is_copied() || path_at_top(file)) continue;
    total_bytes += static_cast<double>(file.size_bytes.value_or(0)) * static_cast<double>(file.configurations.size());
    has_repeats = has_repeats || file.configurations.size() > 1;
  }
  return has_repeats && total_bytes > most_copied_bytes;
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
  if (are_copies_shared(named)) {
    remarks.push_back(
        {{},
         fmt::format("A copy of its files for each configuration would pass {0:g} MB, so each file is written "
                     "only once, in {1}/_config, where the configurations' paths do not lead. Before you run a "
                     "configuration, copy the contents of {1} into its folder. Or make fewer configurations at a time.",
                     most_copied_bytes / 1e6, shared_folder)});
  }
  return remarks;
}

}  // namespace cairn::variation
