// Plans a route across a terrain file, and prints it as CSV.
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

#include "cairn/geo/waypoints/read.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/planner.hpp"
#include "cairn/terrain/loader.hpp"

namespace {

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw cairn::Error(cairn::ErrorCode::file_access, "{} cannot be opened.", path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string route_csv(const std::string& terrain_path, const std::string& waypoints_path) {
  const cairn::MemoryTree files({{terrain_path, read_file(terrain_path)}});
  const cairn::Site site = cairn::load_site(files);
  const cairn::WaypointList mission = cairn::read_waypoints(read_file(waypoints_path), cairn::FrameKind::geographic);

  cairn::Planner planner = cairn::Planner::create(site, {.max_side_tilt_deg = 22}).finish();
  const cairn::Route route = planner.plan(mission.waypoints).finish();

  cairn::MemorySink csv;
  cairn::route_format("csv").write(route, csv);
  return csv.bytes;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "Usage: plan-route TERRAIN WAYPOINTS\n";
    return 2;
  }
  try {
    std::cout << route_csv(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
