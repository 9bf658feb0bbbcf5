#include "cli/field_commands.hpp"

#include <fstream>
#include <iostream>
#include <list>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/rover/export/layers.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/review.hpp"
#include "cli/alarm.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/field_report.hpp"

namespace cairn::cli {
namespace {

bool is_geotiff_path(const std::string& path) { return extension_of(path) == "tif" || extension_of(path) == "tiff"; }

/// Writes all of the files or none, and ends the command's JSON.
Json with_files(Json json, const FieldArguments& arguments, Setup& setup,
                const std::function<void(const std::string& path, Sink&)>& write) {
  setup.warn_of(json["warnings"].get<std::vector<std::string>>());
  std::list<FileSink> files;
  for (const std::string& path : arguments.output_paths) write(path, files.emplace_back(path));
  for (FileSink& file : files) file.commit();
  json["warnings"] = setup.warnings;
  json["files"] = arguments.output_paths;
  return json;
}

/// The file's route, or else the mission's.
Route route_to_drive(const FieldArguments& arguments, Setup& setup, Planner& planner) {
  const Mission& mission = setup.mission;
  if (arguments.route_path.empty()) {
    if (mission.waypoints.empty()) {
      throw Error(ErrorCode::bad_usage, "Give the plan as --route or --waypoints, or in a site file.");
    }
    return run_with_progress(planner.plan(mission.waypoints, mission.options));
  }
  WaypointList list = PlaceFile(arguments.route_path).read(read_route, setup);
  return run_with_progress(
      check_named_route(planner.graph(), std::move(list.waypoints), arguments.mission.heading_deg));
}

/// The flags that plan the rest of a mission from a fix.
std::string replan_flags(const Fix& fix, const Headway& headway, const Mission& mission) {
  std::string flags = fmt::format("--from \"{}\"", describe(fix.position));
  std::vector<std::size_t> numbers;
  for (std::size_t index = 1; index < mission.waypoints.size(); ++index) {
    if (mission.waypoints[index].is_skipped || std::ranges::count(headway.reached, index) > 0)
      numbers.push_back(index + 1);
  }
  if (!numbers.empty()) flags += fmt::format(" --skip {}", fmt::join(numbers, ","));
  if (mission.options.time_budget_s)
    flags += fmt::format(" --time-used-s {:.0f}", mission.options.time_used_s + headway.elapsed_s);
  return flags;
}

/// Follows the fixes of an NMEA stream. Each is taken once the next begins, since later sentences refine it.
class StreamFollower {
 public:
  StreamFollower(const Route& route, bool prints_fixes) : follower_(route), prints_fixes_(prints_fixes) {}

  void read(std::istream& stream) {
    expect_fix();
    for (std::string line; std::getline(stream, line);) {
      const bool had_lost_fix = reader_.has_lost_fix();
      for (const std::string_view part : lines_of(line)) reader_.read_line(part);
      take_fixes(reader_.fixes().size() - (reader_.has_lost_fix() || reader_.fixes().empty() ? 0 : 1));
      if (reader_.has_lost_fix() && !had_lost_fix) print("The receiver has no fix.");
    }
    take_fixes(reader_.fixes().size());
    print_after(0, "");
  }

  std::size_t count = 0;
  Fix fix;
  std::optional<Headway> headway;

 private:
  void take_fixes(std::size_t end) {
    constexpr double day_s = 86'400;
    for (; count < end; ++count) {
      const double before_s = fix.time_s;
      fix = reader_.fixes()[count];
      const auto clock_s = static_cast<int>(fix.time_s);
      if (count > 0) fix.time_s += day_s * std::round((before_s - fix.time_s) / day_s);
      headway = follower_.add(fix);
      print(fmt::format("{:02}:{:02}:{:02} UTC  {}", clock_s / 3600, clock_s / 60 % 60, clock_s % 60,
                        headway_report(headway_json(*headway))));
      expect_fix();
    }
  }

  void expect_fix() const {
    if (prints_fixes_) print_after(3, "STALE: no fix has come for 3 s.\n");
  }

  void print(const std::string& line) const {
    if (prints_fixes_) std::cout << line << '\n' << std::flush;
  }

  NmeaReader reader_;
  RouteFollower follower_;
  bool prints_fixes_;
};

}  // namespace

Json reach(const FieldArguments& arguments) {
  for (const std::string& path : arguments.output_paths) {
    if (!is_geotiff_path(path) && extension_of(path) != "geojson") {
      throw Error(ErrorCode::bad_usage, "{} cannot be written: a reach map goes in .tif, and its contours in .geojson.",
                  path);
    }
    protect_inputs(arguments, path);
  }
  Setup setup = set_up(arguments.terrain, arguments.mission);
  ReachOptions options = setup.mission.reach.value_or(ReachOptions{});
  if (!arguments.mission.from.empty()) options.from = setup.mission.options.from;
  if (!arguments.reach_by.empty()) options = {options.from, arguments.contours_by()};
  if (arguments.step) options.step = arguments.step;
  setup.mission.reach = options;
  const Planner planner = planner_for(setup);
  const Reach found = run_with_progress(find_reach(planner.graph(), setup.mission));
  return with_files(reach_json(found), arguments, setup, [&](const std::string& path, Sink& file) {
    if (is_geotiff_path(path)) {
      write_reach_geotiff(found, setup.site.frame, file);
    } else {
      file.write(reach_geojson(found));
    }
  });
}

Json sight(const FieldArguments& arguments) {
  for (const std::string& path : arguments.output_paths) {
    if (!is_geotiff_path(path)) throw Error(ErrorCode::bad_usage, "{} cannot be written: sight goes in .tif.", path);
    protect_inputs(arguments, path);
  }
  Setup setup = set_up(arguments.terrain, {});
  // The relays of a site file belong to its own base.
  if (setup.mission.options.radio && !arguments.mission.radio.base.empty()) setup.mission.options.radio->relays.clear();
  const std::optional<Radio> radio = radio_from(arguments.mission.radio, setup, "--from");
  if (!radio)
    throw Error(ErrorCode::bad_usage, "--from is required, unless the terrain is a site file that holds a radio.");
  const RadioCoverage coverage = run_with_progress(RadioCoverage::find(setup.site, *radio));
  return with_files(sight_json(coverage), arguments, setup,
                    [&](const std::string&, Sink& file) { write_sight_geotiff(coverage, setup.site.frame, file); });
}

Json follow(const FieldArguments& arguments) {
  Setup setup = set_up(arguments.terrain, arguments.mission);
  Planner planner = planner_for(setup);
  const Route route = route_to_drive(arguments, setup, planner);
  setup.warn_of(route.warnings);
  StreamFollower follower(route, arguments.prints_fixes);
  std::ifstream file;
  if (arguments.nmea_path != "-") file.open(arguments.nmea_path, std::ios::binary);
  if (!file || std::filesystem::is_directory(arguments.nmea_path)) {
    throw Error(ErrorCode::file_access, "{} cannot be read. Check its name and its permissions.", arguments.nmea_path);
  }
  follower.read(file.is_open() ? file : std::cin);
  if (!follower.headway) {
    throw Error(ErrorCode::bad_waypoints,
                "No fix came. Check that the receiver sends NMEA's GGA or RMC, and the baud rate.");
  }
  Json json{{"fixes", follower.count},
            {"position", position_json(follower.fix.position)},
            {"headway", headway_json(*follower.headway)},
            {"warnings", setup.warnings}};
  if (arguments.route_path.empty()) json["replan"] = replan_flags(follower.fix, *follower.headway, setup.mission);
  return json;
}

Json compare(const FieldArguments& arguments) {
  check_outputs(arguments, true);
  Setup setup = set_up(arguments.terrain, arguments.mission);
  if (!setup.track)
    throw Error(ErrorCode::bad_usage, "--track is required, unless the terrain is a site file that holds one.");
  if (!arguments.route_path.empty() || !arguments.mission.waypoints_path.empty()) setup.track->mission.reset();
  Planner planner = planner_for(setup);
  const Route route = route_to_drive(arguments, setup, planner);
  const Comparison found =
      run_with_progress(review_track(planner, *setup.track, setup.track->mission ? nullptr : &route));
  setup.warn_of(found.warnings);
  run_with_progress(set_mission(planner, setup.mission));
  Json json = comparison_json(found);
  json.erase("points");
  json["files"] = write_outputs(arguments, setup, planner, &route);
  json["warnings"] = setup.warnings;
  return json;
}

}  // namespace cairn::cli
