#pragma once

#include <string>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/compare.hpp"
#include "cli/terrain.hpp"

namespace CLI {
class App;
}

namespace cairn::cli {

struct RadioArguments {
  /// A position, "start", or "none" to drop a site file's radio.
  std::string base;
  std::vector<std::string> relays;
  std::optional<double> mast_m;
  std::optional<double> relay_mast_m;
  std::optional<double> antenna_m;
  std::optional<double> frequency_mhz;
  std::optional<double> max_loss_db;
  std::optional<double> cost_factor;
};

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
  /// Names, or numbers counted from 1, with commas between.
  std::vector<std::string> skipped;
  std::vector<std::string> soft_paths;
  RadioArguments radio;
  /// Durations. The first may be "none".
  std::string time_budget;
  std::string time_used;
  std::string track_path;
};

/// `--rover`, `--avoid` and `--heading-deg`.
void add_limit_options(CLI::App& command, MissionArguments& mission);
/// All of a radio's options but its base.
void add_radio_options(CLI::App& command, RadioArguments& radio);
/// Soft zones, friction and radio.
void add_cost_options(CLI::App& command, TerrainArguments& terrain, MissionArguments& mission);
/// The limits, the costs, and all that says where to go.
void add_mission_options(CLI::App& command, TerrainArguments& terrain, MissionArguments& mission);

struct Setup {
  Site site;
  Mission mission;
  std::optional<DriveLog> track;
  /// Those of the site and of each file, which have been printed.
  std::vector<std::string> warnings;

  [[nodiscard]] FrameKind frame_kind() const {
    return site.frame.is_local() ? FrameKind::local : FrameKind::geographic;
  }
  void warn_of(const std::vector<std::string>& more);
  void require_waypoints() const;
  /// What was typed after a flag, in any notation of a waypoint.
  Position read_position(std::string_view flag, const std::string& text);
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

/// The radio that the arguments make of the one in `setup`, if any.
std::optional<Radio> radio_from(const RadioArguments& arguments, Setup& setup, std::string_view base_flag = "--base");

/// Whatever can fail quickly does so before the terrain is read.
Setup set_up(TerrainArguments terrain, const MissionArguments& arguments);

}  // namespace cairn::cli
