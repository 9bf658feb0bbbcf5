#pragma once

#include <string>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/mission.hpp"
#include "cli/terrain.hpp"

namespace CLI {
class App;
}

namespace cairn::cli {

/// Each that is given replaces that part of the mission in a site file.
struct MissionArguments {
  std::string waypoints_path;
  std::string rover_path;
  std::vector<std::string> avoid_paths;
  std::string order;
  bool returns = false;
  bool has_fixed_last = false;
  std::string model;
  std::string from;
  std::optional<double> heading_deg;
  /// Counted from 1.
  std::vector<std::size_t> skipped;
};

/// `--rover`, `--avoid` and `--heading-deg`.
void add_limit_options(CLI::App& command, MissionArguments& mission);
/// Those, and all that say where to go.
void add_mission_options(CLI::App& command, MissionArguments& mission);

struct Setup {
  Site site;
  Mission mission;
  /// Those of the site and of each file, which have been printed.
  std::vector<std::string> warnings;

  [[nodiscard]] FrameKind frame_kind() const {
    return site.frame.is_local() ? FrameKind::local : FrameKind::geographic;
  }
  void warn_of(const std::vector<std::string>& more);
  void require_waypoints() const;
};

/// A file of waypoints or zones, with a shapefile's sidecars. It is fetched first, and read once the terrain is open.
class PlaceFile {
 public:
  explicit PlaceFile(std::string path);

  /// `reader` is `read_waypoints`, `read_route` or `read_zones`. Its warnings are printed and kept in `setup`.
  template <class Reader>
  auto read(Reader reader, Setup& setup) const {
    auto list =
        in_file(path_, [&] { return reader(bytes_, setup.frame_kind(), {sidecars_, setup.site.facts.bounds}); });
    setup.warn_of(list.warnings);
    return list;
  }

 private:
  std::string path_;
  std::string bytes_;
  ShapefileSidecars sidecars_;
};

/// Whatever can fail quickly does so before the terrain is read.
Setup set_up(TerrainArguments terrain, const MissionArguments& arguments);

}  // namespace cairn::cli
