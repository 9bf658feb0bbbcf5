#include "cairn/geo/waypoints/archive.hpp"

#include <charconv>
#include <filesystem>
#include <set>

#include "cairn/base/text.hpp"

namespace cairn::waypoint_formats {
namespace {

constexpr std::size_t most_linked_documents = 1000;

/// A link is a URL, which is relative to the document that holds it and may write a space as %20.
std::string linked_path(const std::string& from_path, std::string_view href) {
  std::string path = from_path.substr(0, from_path.rfind('/') + 1);
  for (std::size_t index = 0; index < href.size(); ++index) {
    unsigned char byte = 0;
    const char* digits = href.data() + index + 1;
    const bool is_escape = href[index] == '%' && index + 2 < href.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : href[index];
    if (is_escape) index += 2;
  }
  return std::filesystem::path(replace_all(path, "\\", "/")).lexically_normal().generic_string();
}

}  // namespace

Archive::Archive(std::string_view bytes) : zip_(bytes, max_waypoint_file_bytes) {
  for (const std::string& path : zip_.paths()) paths_by_lowercase_.emplace(lowercase(path), path);
}

std::vector<std::string> Archive::paths_ending(std::string_view extension) const {
  std::vector<std::string> paths = zip_.paths();
  std::erase_if(paths, [&](const std::string& path) { return extension_of(path) != extension; });
  return paths;
}

const std::string* Archive::find(std::string_view path) const {
  const auto found = paths_by_lowercase_.find(lowercase(path));
  return found == paths_by_lowercase_.end() ? nullptr : &found->second;
}

std::string Archive::unpack(const std::string& path) {
  std::string bytes = zip_.read(path);
  unpacked_bytes_ += bytes.size();
  if (unpacked_bytes_ <= max_waypoint_file_bytes) return bytes;
  throw Error(ErrorCode::too_large, "This archive unpacks to more than {} MB.", max_waypoint_file_bytes / 1'000'000);
}

XmlFiles Archive::kml() {
  const std::vector<std::string> all = paths_ending("kml");
  if (all.size() > most_linked_documents) {
    throw Error(ErrorCode::too_large, "This archive has more than {} KML files.",
                with_thousands(most_linked_documents));
  }
  XmlFiles files;
  std::vector<std::string> queue{all.front()};
  std::set<std::string> reached{all.front()};
  for (std::size_t index = 0; index < queue.size(); ++index) {
    const std::string path = queue[index];
    for (const std::string& href : files.add(index == 0 ? "" : path, unpack(path))) {
      const std::string* target = find(linked_path(path, href));
      if (target == nullptr || extension_of(*target) != "kml") {
        files.unfollowed_links.push_back(href);
      } else if (reached.insert(*target).second) {
        queue.push_back(*target);
      }
    }
  }
  for (const std::string& path : all) {
    if (!reached.contains(path)) files.unlinked_paths.push_back(path);
  }
  return files;
}

LayerSet Archive::layers() {
  LayerSet set;
  for (const std::string& path : paths_ending("shp")) {
    const auto sidecar = [&](std::string_view extension) {
      const std::string* found = find(path.substr(0, path.rfind('.') + 1).append(extension));
      return found == nullptr ? "" : unpack(*found);
    };
    in_file(path, [&] { add_shapefile(set, path, unpack(path), {sidecar("shx"), sidecar("dbf"), sidecar("prj")}); });
  }
  for (const std::string& path : paths_ending("gpkg")) in_file(path, [&] { add_geopackage(set, unpack(path)); });
  if (set.layers.empty()) refuse_other_zip(zip_.paths());
  return set;
}

}  // namespace cairn::waypoint_formats
