#include "cli/mission.hpp"

#include "cairn/base/text.hpp"
#include "cairn/files/numerals.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"

namespace cairn::cli {
namespace {

/// A number is counted from 1. A name is matched in any letter case.
std::optional<std::size_t> waypoint_called(std::string_view word, const std::vector<Waypoint>& waypoints) {
  word = trim(word);
  if (!word.empty() && std::ranges::all_of(word, is_digit)) {
    const double number = parse_number(word).value();
    if (number >= 1 && number <= static_cast<double>(waypoints.size())) return static_cast<std::size_t>(number) - 1;
    throw Error(ErrorCode::bad_usage, "--skip names waypoint {}, but they are numbered 1 to {}.", word,
                waypoints.size());
  }
  std::vector<std::string> numbers;
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < waypoints.size() && !word.empty(); ++index) {
    if (lowercase(trim(waypoints[index].label)) != lowercase(word)) continue;
    numbers.push_back(std::to_string(index + 1));
    found = index;
  }
  if (numbers.size() <= 1) return found;
  throw Error(ErrorCode::bad_usage, "--skip names {}, and so are waypoints {}. Give a number.", excerpt(word),
              list_some(numbers));
}

void skip(const std::string& list, std::vector<Waypoint>& waypoints) {
  // A name may have a comma in it.
  const bool is_one = waypoint_called(list, waypoints).has_value();
  for (const std::string_view word : is_one ? std::vector<std::string_view>{list} : split(list, ",")) {
    if (const std::optional<std::size_t> index = waypoint_called(word, waypoints)) {
      waypoints[*index].is_skipped = true;
      continue;
    }
    std::vector<std::string> names;
    for (const Waypoint& waypoint : waypoints) {
      if (!waypoint.label.empty()) names.push_back(excerpt(waypoint.label));
    }
    throw Error(ErrorCode::bad_usage, "--skip names {}, and no waypoint is called that. {}.", excerpt(word),
                names.empty() ? "They have no names, so give a number" : "They are " + list_some(names));
  }
}

double duration_s(std::string_view flag, const std::string& text) {
  if (const std::optional<double> time_s = parse_duration_s(text)) return *time_s;
  throw Error(ErrorCode::bad_usage, "{} is {}. Give seconds, or a time such as 30:00 or 30min.", flag, excerpt(text));
}

void apply_choices(const MissionArguments& arguments, Setup& setup) {
  PlanOptions& options = setup.mission.options;
  if (!arguments.order.empty()) options.order = arguments.order == "best" ? Order::best : Order::given;
  if (!arguments.model.empty()) options.model = arguments.model == "points" ? Model::points : Model::surface;
  if (arguments.returns) options.finish = Finish::start;
  if (arguments.has_fixed_last) options.finish = Finish::last;
  if (!arguments.from.empty()) options.from = setup.read_position("--from", arguments.from);
  // A saved heading was that of the start.
  if (arguments.heading_deg || !arguments.from.empty()) options.heading_deg = arguments.heading_deg;
  for (const std::string& list : arguments.skipped) skip(list, setup.mission.waypoints);
  if (!arguments.time_budget.empty()) {
    const bool has_none = lowercase(arguments.time_budget) == "none";
    options.time_budget_s =
        has_none ? std::nullopt : std::optional(duration_s("--time-budget-s", arguments.time_budget));
  }
  if (!arguments.time_used.empty()) options.time_used_s = duration_s("--time-used-s", arguments.time_used);
  if (options.time_budget_s && arguments.order == "given")
    setup.warn_of({"With a time budget Cairn picks the order, so --order given was ignored."});
  options.radio = radio_from(arguments.radio, setup);
}

/// Zones add up, since dropping a saved one unasked could send the rover into it.
void add_zones(const std::vector<PlaceFile>& files, Setup& setup) {
  std::vector<Zone>& zones = setup.mission.options.zones;
  for (const PlaceFile& file : files) {
    const std::vector<Zone> before = zones;
    std::ranges::copy_if(file.read(read_zones, setup).zones, std::back_inserter(zones),
                         [&](const Zone& zone) { return std::ranges::count(before, zone) == 0; });
  }
}

/// One that is given again replaces its saved self, so that its factors can change.
void add_soft_zones(const std::vector<PlaceFile>& files, Setup& setup) {
  PlanOptions& options = setup.mission.options;
  const auto has_factor = [](const Zone& zone) { return zone.cost_factor || zone.speed_factor; };
  for (const PlaceFile& file : files) {
    const std::vector<Zone> given = file.read(read_zones, setup).zones;
    const auto is_given = [&](const Zone& known) {
      return std::ranges::any_of(
          given, [&](const Zone& zone) { return zone.rings == known.rings && zone.radius_m == known.radius_m; });
    };
    std::erase_if(options.soft_zones, is_given);
    options.soft_zones.insert(options.soft_zones.end(), given.begin(), given.end());
    if (std::ranges::any_of(options.zones, is_given)) {
      setup.warn_of(
          {"A zone given to --soft is also a no-go zone, here or in the site file, and stays one. To soften "
           "it, change it in the page, or start from the terrain."});
    }
    if (std::ranges::any_of(given, has_factor) && !std::ranges::all_of(given, has_factor)) {
      setup.warn_of(
          {"Some zones given to --soft have no factor, and may be crossed like the others. If they are "
           "no-go zones, give them to --avoid."});
    }
  }
}

/// The mission goes to new places, on the same ground and with the same radio.
void replace_waypoints(Mission& mission, std::vector<Waypoint> waypoints) {
  mission.waypoints = std::move(waypoints);
  PlanOptions& options = mission.options;
  options.order = Order::given;
  options.finish = Finish::anywhere;
  options.from.reset();
  options.heading_deg.reset();
  options.time_used_s = 0;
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

Position Setup::read_position(std::string_view flag, const std::string& text) {
  const WaypointList list = in_file(flag, [&] { return read_waypoints(text, frame_kind()); });
  warn_of(list.warnings);
  return list.waypoints.front().position;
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
  const std::vector<PlaceFile> soft_files(arguments.soft_paths.begin(), arguments.soft_paths.end());
  std::optional<PlaceFile> track_file;
  if (!arguments.track_path.empty()) track_file.emplace(arguments.track_path);

  if (arguments.model == "points") terrain.options.nodes = thinning;
  Setup setup{.site = load(terrain)};
  setup.warnings = setup.site.facts.warnings;
  if (const std::optional<Friction>& friction = setup.site.friction)
    setup.warnings.insert(setup.warnings.end(), friction->warnings.begin(), friction->warnings.end());
  KeyCheck keys;
  Mission& mission = setup.mission = saved_mission(setup.site, keys);
  setup.warn_of(keys.warnings());
  mission.rover = rover_over(mission.rover);
  if (waypoint_file) replace_waypoints(mission, waypoint_file->read(read_waypoints, setup).waypoints);
  add_zones(zone_files, setup);
  add_soft_zones(soft_files, setup);
  if (track_file) {
    setup.track = {file_name_of(arguments.track_path), track_file->read(read_route, setup).waypoints};
  } else {
    setup.track = saved_track(setup.site);
  }
  apply_choices(arguments, setup);
  return setup;
}

}  // namespace cairn::cli
