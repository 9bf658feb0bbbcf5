#include "cli/mission.hpp"

#include "cairn/base/text.hpp"
#include "cairn/rover/json.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {
namespace {

void apply_choices(const MissionArguments& arguments, Setup& setup) {
  PlanOptions& options = setup.mission.options;
  if (!arguments.order.empty()) options.order = arguments.order == "best" ? Order::best : Order::given;
  if (!arguments.model.empty()) options.model = arguments.model == "points" ? Model::points : Model::surface;
  if (arguments.returns) options.finish = Finish::start;
  if (arguments.has_fixed_last) options.finish = Finish::last;
  if (!arguments.from.empty()) {
    const WaypointList list = in_file("--from", [&] { return read_waypoints(arguments.from, setup.frame_kind()); });
    setup.warn_of(list.warnings);
    options.from = list.waypoints.front().position;
  }
  // A saved heading was that of the start.
  if (arguments.heading_deg || !arguments.from.empty()) options.heading_deg = arguments.heading_deg;
  std::vector<Waypoint>& waypoints = setup.mission.waypoints;
  for (const std::size_t number : arguments.skipped) {
    if (number < 1 || number > waypoints.size()) {
      throw Error(ErrorCode::bad_usage, "--skip names waypoint {}, but they are numbered 1 to {}.", number,
                  waypoints.size());
    }
    waypoints[number - 1].is_skipped = true;
  }
}

}  // namespace

PlaceFile::PlaceFile(std::string path) : path_(std::move(path)), bytes_(read_input(path_, max_waypoint_file_bytes)) {
  if (extension_of(path_) != "shp") return;
  const auto sidecar = [&](const char* lower_case, const char* upper_case) -> std::string {
    for (const char* extension : {lower_case, upper_case}) {
      const std::filesystem::path beside = std::filesystem::path(path_).replace_extension(extension);
      if (std::filesystem::exists(beside)) return read_input(beside.string(), max_waypoint_file_bytes);
    }
    return "";
  };
  sidecars_ = {sidecar("shx", "SHX"), sidecar("dbf", "DBF"), sidecar("prj", "PRJ")};
}

void Setup::warn_of(const std::vector<std::string>& more) {
  warn(more);
  warnings.insert(warnings.end(), more.begin(), more.end());
}

void Setup::require_waypoints() const {
  if (!mission.waypoints.empty()) return;
  throw Error(ErrorCode::bad_usage, "--waypoints is required, unless the terrain is a site file that holds some.");
}

Setup set_up(TerrainArguments terrain, const MissionArguments& arguments) {
  const std::string rover_text =
      arguments.rover_path.empty() ? "{}" : read_input(arguments.rover_path, max_rover_file_bytes);
  const auto rover_over = [&](const Rover& base) {
    return in_file(arguments.rover_path, [&] { return read_rover(rover_text, base); });
  };
  const Thinning thinning = rover_over({}).thinning();
  std::optional<PlaceFile> waypoint_file;
  if (!arguments.waypoints_path.empty()) waypoint_file.emplace(arguments.waypoints_path);
  const std::vector<PlaceFile> zone_files(arguments.avoid_paths.begin(), arguments.avoid_paths.end());

  if (arguments.model == "points") terrain.options.nodes = thinning;
  Setup setup{.site = load(terrain)};
  setup.warnings = setup.site.facts.warnings;
  KeyCheck keys;
  Mission& mission = setup.mission = saved_mission(setup.site, keys);
  setup.warn_of(keys.warnings());
  mission.rover = rover_over(mission.rover);
  if (waypoint_file) {
    mission.waypoints = waypoint_file->read(read_waypoints, setup).waypoints;
    // These were about the waypoints that the site file held.
    mission.options = {.zones = mission.options.zones, .model = mission.options.model};
  }
  // Zones add up, since dropping a saved one unasked could send the rover into it.
  for (const PlaceFile& file : zone_files) {
    const ZoneList list = file.read(read_zones, setup);
    std::vector<Zone>& zones = mission.options.zones;
    const std::vector<Zone> before = zones;
    std::ranges::copy_if(list.zones, std::back_inserter(zones),
                         [&](const Zone& zone) { return std::ranges::count(before, zone) == 0; });
  }
  apply_choices(arguments, setup);
  return setup;
}

}  // namespace cairn::cli
