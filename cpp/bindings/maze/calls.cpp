// The maze as web/api/maze.ts calls it. Every call names its scene, so a worker holds nothing that could be lost.
#include <emscripten/bind.h>

#include "bindings/boundary.hpp"
#include "cairn/maze/depth.hpp"
#include "cairn/maze/export.hpp"
#include "cairn/maze/json.hpp"
#include "cairn/maze/scene_file.hpp"

namespace cairn::bindings {
namespace {

using namespace cairn::maze;

/// The scene of the last call. A job takes it away while it works, so that no two jobs move one timeline.
struct Recent {
  std::string text;
  std::optional<Timeline> timeline;
} recent;

Job<Timeline> take_timeline(std::string text, double time_s) {
  Timeline timeline = recent.timeline && recent.text == text ? *std::exchange(recent.timeline, std::nullopt)
                                                             : Timeline(Maze(read_scene(text)));
  co_await timeline.seek(time_s);
  co_return timeline;
}

Xyz xyz_of(const val& list) { return {list[0].as<double>(), list[1].as<double>(), list[2].as<double>()}; }

Pose pose_from(const val& camera, const Vehicle& vehicle) {
  Pose pose = pose_of(vehicle, xyz_of(camera["position"]));
  const val attitude = camera["attitude"];
  for (std::size_t part = 0; part < 4 && !attitude.isUndefined(); ++part) {
    pose.attitude.at(part) = attitude[part].as<double>();
  }
  return pose;
}

val packed(const std::vector<Obstacle>& obstacles) {
  std::vector<float> values;
  values.reserve(4 * obstacles.size());
  for (const Obstacle& obstacle : obstacles) {
    for (const double coordinate_m : obstacle.position_m) values.push_back(static_cast<float>(coordinate_m));
    values.push_back(static_cast<float>(obstacle.radius_m));
  }
  return array_to_js<float>(values);
}

val complete_scene(const std::string& text) {
  return answer([&] { return to_js(scene_json(Maze(read_scene(text)).scene())); });
}

Job<val> spheres(std::string text, double time_s) {
  Timeline timeline = co_await take_timeline(text, time_s);
  const val result = to_js(spheres_json(timeline.at(time_s)));
  recent = {std::move(text), std::move(timeline)};
  co_return result;
}

Job<val> frame(std::string text, double time_s, val camera) {
  Timeline timeline = co_await take_timeline(text, time_s);
  const Scene& scene = timeline.start().scene();
  const std::vector<Obstacle>& obstacles = timeline.at(time_s);
  val result = val::object();
  result.set("spheres", packed(obstacles));
  if (!camera.isUndefined()) {
    const Grid<float> image = render_depth(scene, obstacles, pose_from(camera, scene.vehicle));
    val depth = val::object();
    depth.set("width", image.size().cols);
    depth.set("height", image.size().rows);
    depth.set("depth_m", array_to_js<float>(image.values()));
    result.set("image", depth);
  }
  recent = {std::move(text), std::move(timeline)};
  co_return result;
}

Job<val> flight(std::string text, std::string planner) {
  const Maze maze(read_scene(text));
  co_return to_js(flight_json(co_await fly(maze, parse_planner(planner)), maze.scene().vehicle));
}

Job<val> flights_file(std::string text, std::string format_name, val planners) {
  const Maze maze(read_scene(text));
  const TableFormat format = table_format(format_name);
  std::vector<Flight> flights;
  for (const std::string& planner : emscripten::vecFromJSArray<std::string>(planners)) {
    flights.push_back(co_await fly(maze, parse_planner(planner)));
  }
  MemorySink file;
  write_flights(maze.scene(), flights, format, file);
  co_return bytes_to_js(file.bytes);
}

Job<val> tracks_file(std::string text, std::string format_name, double duration_s, double interval_s) {
  const Maze maze(read_scene(text));
  MemorySink file;
  co_await write_tracks(maze, {duration_s, interval_s}, table_format(format_name), file);
  co_return bytes_to_js(file.bytes);
}

template <auto Start, class... Arguments>
void bind_job_of(const char* name, Job<val> (*)(Arguments...)) {
  emscripten::function(
      name, +[](Arguments... arguments) { return new JsJob(Start(std::move(arguments)...)); },
      emscripten::return_value_policy::take_ownership());
}

template <auto Start>
void bind_job(const char* name) {
  bind_job_of<Start>(name, Start);
}

}  // namespace

EMSCRIPTEN_BINDINGS(maze) {
  emscripten::function("completeScene", &complete_scene);
  bind_job<spheres>("spheres");
  bind_job<frame>("frame");
  bind_job<flight>("fly");
  bind_job<flights_file>("exportFlights");
  bind_job<tracks_file>("exportTracks");
}

}  // namespace cairn::bindings
