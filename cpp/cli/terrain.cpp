#include "cli/terrain.hpp"

#include <algorithm>

#include "cairn/base/text.hpp"
#include "cairn/terrain/file_kind.hpp"
#include "cairn/terrain/friction.hpp"
#include "cairn/terrain/graph_folder.hpp"
#include "cairn/terrain/site.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/remote.hpp"

namespace cairn::cli {
namespace {

/// Each once, in the order given.
std::vector<std::string> addresses_among(const std::vector<std::string>& arguments) {
  std::vector<std::string> addresses;
  for (const std::string& argument : arguments) {
    if (is_web_address(argument) && std::ranges::count(addresses, argument) == 0) addresses.push_back(argument);
  }
  return addresses;
}

/// A folder may hold other files. One that is named beside the terrain is refused, since it was meant for something,
/// such as a second file of no-go zones without its flag.
DiskTree terrain_on_disk(const std::vector<std::string>& arguments) {
  DiskTree files(arguments);
  if (arguments.size() == 1 || find_graph_folder(files.paths())) return files;
  for (const std::filesystem::path path : arguments) {
    if (is_web_address(path.string()) || !std::filesystem::is_regular_file(path) || path.filename() == "ept.json")
      continue;
    // Absolute, since a tile is known by the folders above it.
    require_terrain(files, std::filesystem::absolute(path).lexically_normal().generic_string());
  }
  return files;
}

/// The files on disk, and those that were downloaded whole.
class InputTree final : public FileTree {
 public:
  InputTree(DiskTree on_disk, std::map<std::string, std::string> downloaded)
      : on_disk_(std::move(on_disk)), downloaded_(std::move(downloaded)) {}

  [[nodiscard]] std::vector<std::string> paths() const override {
    std::vector<std::string> paths = on_disk_.paths();
    std::ranges::copy(downloaded_.paths(), std::back_inserter(paths));
    return paths;
  }

  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override {
    return is_web_address(path) ? downloaded_.open(path) : on_disk_.open(path);
  }

 private:
  DiskTree on_disk_;
  MemoryTree downloaded_;
};

}  // namespace

Site load_quietly(const TerrainArguments& terrain) {
  DiskTree on_disk = terrain_on_disk(terrain.paths);
  const std::vector<std::string> addresses = addresses_among(terrain.paths);
  const ProgressLine progress;
  RemoteInput remote(addresses, terrain.options, progress.listener());
  const InputTree files(std::move(on_disk), remote.download_whole_files());
  SiteLoader loader(files, remote.terrain());
  remote.download_raster_pieces();
  decode_parts(files, loader, *start_decoders(files, loader, terrain.threads), addresses.empty() ? nullptr : &remote,
               progress.listener());
  return run(loader.finish(), progress.listener());
}

Site load(const TerrainArguments& terrain) {
  const bool has_friction = !terrain.friction_path.empty() && terrain.friction_path != "none";
  // Opened first, so that a missing file is reported at once.
  const DiskTree friction(has_friction ? std::vector{terrain.friction_path} : std::vector<std::string>());
  Site site = load_quietly(terrain);
  if (!terrain.friction_path.empty()) site.friction.reset();
  if (has_friction) site.friction = run_with_progress(read_friction(friction, site));
  warn(site.facts.warnings);
  if (site.friction) warn(site.friction->warnings);
  return site;
}

Json download_size(const TerrainArguments& terrain) {
  return RemoteInput(addresses_among(terrain.paths), terrain.options, ProgressLine().listener()).size();
}

}  // namespace cairn::cli
