// The maze as web/api/maze.ts calls it. Every call names its world, so a worker holds nothing that could be lost but
// the flights that are under way.
#include <map>

#include <emscripten/bind.h>

#include "bindings/boundary.hpp"
#include "cairn/base/setting_checks.hpp"
#include "cairn/maze/episode.hpp"
#include "cairn/maze/export.hpp"
#include "cairn/maze/json.hpp"
#include "cairn/maze/scene_file.hpp"

namespace cairn::bindings {
namespace {

using namespace cairn::maze;

// Spheres cross as seven doubles each, in the order of their fields.
static_assert(sizeof(Obstacle) == 7 * sizeof(double));

val spheres_to_js(const std::vector<Obstacle>& obstacles) {
  return val::global("Float64Array").new_(bytes_to_js(obstacles.data(), std::span(obstacles).size_bytes())["buffer"]);
}

std::vector<Obstacle> spheres_from_js(const val& numbers) {
  std::vector<Obstacle> obstacles(numbers["length"].as<std::size_t>() / 7);
  view_of({reinterpret_cast<char*>(obstacles.data()), std::span(obstacles).size_bytes()})
      .call<void>("set", val::global("Uint8Array").new_(numbers["buffer"]));
  return obstacles;
}

/// Stepping and scoring ask for the same scene many times over.
Scene scene_in(const std::string& text) {
  static std::optional<std::pair<std::string, Scene>> last;
  if (!last || last->first != text) last = {text, read_scene(text)};
  return last->second;
}

/// `World` in web/api/maze-module.ts.
struct World {
  std::string text;
  std::optional<std::vector<Obstacle>> spheres;
  std::uint64_t words_drawn = 0;
  std::optional<std::string> seed;

  static World from(const val& given) {
    World world{given["text"].as<std::string>()};
    if (!given["seed"].isUndefined()) world.seed = given["seed"].as<std::string>();
    if (const val state = given["state"]; !state.isUndefined()) {
      world.spheres = spheres_from_js(state["spheres"]);
      world.words_drawn = static_cast<std::uint64_t>(state["words_drawn"].as<double>());
    }
    return world;
  }

  friend bool operator==(const World&, const World&) = default;

  [[nodiscard]] Maze maze() const {
    Scene scene = scene_in(text);
    if (seed) {
      scene.seed = parse_seed("A seed", *seed);
      const auto loaded = scene.obstacle_count + std::ssize(scene.added);
      if (spheres) scene.added.insert(scene.added.end(), spheres->begin() + loaded, spheres->end());
    } else if (spheres) {
      // So that an exported scene opens as the maze is now.
      scene.obstacle_count = 0;
      scene.added = *spheres;
      return {std::move(scene), *spheres, words_drawn};
    }
    return Maze(std::move(scene));
  }
};

/// The world of the last call. A job takes it away while it works, so that no two jobs move one timeline.
struct Recent {
  World world;
  std::optional<Timeline> timeline;
} recent;

Timeline take_timeline(const World& world) {
  return recent.timeline && recent.world == world ? *std::exchange(recent.timeline, std::nullopt)
                                                  : Timeline(world.maze());
}

/// Custom planners' flights, by the numbers that `begin_episode` gave them.
std::map<int, Episode> episodes;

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

val image_to_js(const Grid<float>& depth_m) {
  val image = val::object();
  image.set("width", depth_m.size().cols);
  image.set("height", depth_m.size().rows);
  image.set("depth_m", array_to_js<float>(depth_m.values()));
  return image;
}

val flight_to_js(const Flight& flight, const Scene& scene, bool is_trial) {
  return to_js(is_trial ? trial_json(trial_of(flight, scene.seed)) : flight_json(flight, scene.vehicle));
}

/// Reads what an earlier call gave out, and a program may since have changed.
template <class Read>
auto read_back(std::string_view what, const Json& json, Read read) {
  try {
    return read(json);
  } catch (const Json::exception&) {
    throw Error(ErrorCode::bad_usage, "This is not {} as the maze gives it.", what);
  }
}

std::vector<Trial> trials_from_js(const val& list) {
  std::vector<Trial> trials;
  for (const Json& trial : from_js(list)) trials.push_back(read_back("a trial", trial, trial_from_json));
  return trials;
}

val complete_scene(const val& world) {
  return answer([&] { return to_js(scene_json(World::from(world).maze().scene())); });
}

template <class Change>
val changed_state(const val& world, Change change) {
  return answer([&] {
    Maze maze = World::from(world).maze();
    change(maze);
    val state = val::object();
    state.set("spheres", spheres_to_js(maze.obstacles()));
    state.set("words_drawn", static_cast<double>(maze.words_drawn()));
    return state;
  });
}

val add(const val& world, const val& position, const val& velocity, double radius_m) {
  return changed_state(world, [&](Maze& maze) { maze.add({xyz_of(position), xyz_of(velocity), radius_m}); });
}

val update(const val& world, double dt_s) {
  return changed_state(world, [&](Maze& maze) { maze.update(dt_s); });
}

val generate(const val& world, double count) {
  return changed_state(world, [&](Maze& maze) {
    require_whole("count", count, {0, max_obstacles});
    maze.generate(static_cast<int>(count));
  });
}

Job<val> spheres(val given, double time_s) {
  World world = World::from(given);
  Timeline timeline = take_timeline(world);
  co_await timeline.seek(time_s);
  const val result = spheres_to_js(timeline.at(time_s));
  recent = {std::move(world), std::move(timeline)};
  co_return result;
}

Job<val> frame(val given, double time_s, val camera) {
  World world = World::from(given);
  Timeline timeline = take_timeline(world);
  co_await timeline.seek(time_s);
  const Scene& scene = timeline.start().scene();
  const std::vector<Obstacle>& obstacles = timeline.at(time_s);
  val result = val::object();
  result.set("spheres", packed(obstacles));
  if (!camera.isUndefined()) {
    result.set("image", image_to_js(render_depth(scene, obstacles, pose_from(camera, scene.vehicle))));
  }
  recent = {std::move(world), std::move(timeline)};
  co_return result;
}

Job<val> flight(val world, std::string planner, bool is_trial) {
  const Maze maze = World::from(world).maze();
  co_return flight_to_js(co_await fly(maze, parse_planner(planner)), maze.scene(), is_trial);
}

val begin_episode(const val& world, double rate_hz) {
  static int count = 0;
  return answer([&] { return episodes.try_emplace(++count, World::from(world).maze(), rate_hz).first->first; });
}

/// Obeys the command, if there is one, and gives what the planner sees next. Gives null once the flight is over.
val step_episode(int number, const val& command, bool wants_depth) {
  return answer([&] {
    Episode& episode = episodes.at(number);
    if (!command.isUndefined()) episode.step(xyz_of(command));
    if (episode.is_over()) return val::null();
    val view = to_js({{"progress", episode.progress()},
                      {"time_s", episode.time_s()},
                      {"position", episode.position_m()},
                      {"velocity", episode.velocity_m_s()},
                      {"attitude", episode.pose().attitude}});
    view.set("spheres", spheres_to_js(episode.obstacles()));
    view.set("image", image_to_js(wants_depth ? episode.depth() : Grid<float>()));
    return view;
  });
}

Job<val> episode_flight(int number, std::string fault, bool is_trial) {
  Episode episode = std::move(episodes.at(number));
  if (!fault.empty()) episode.fail(fault);
  co_return flight_to_js(co_await episode.flight(), episode.scene(), is_trial);
}

void drop_episode(int number) { episodes.erase(number); }

val scores(const val& world, const val& trials) {
  return answer([&] { return to_js(scores_json(World::from(world).maze().scene(), trials_from_js(trials))); });
}

val scores_file(const std::string& scene, const std::string& format_name, const val& trials) {
  return answer([&] {
    MemorySink file;
    write_scores(read_scene(scene), trials_from_js(trials), table_format(format_name), file);
    return bytes_to_js(file.bytes);
  });
}

/// Each of `planners` is a name, or a flight that has been flown.
Job<val> flights_file(val world, std::string format_name, val planners) {
  const Maze maze = World::from(world).maze();
  const TableFormat format = table_format(format_name);
  std::vector<Flight> flights;
  for (const Json& planner : from_js(planners)) {
    if (planner.is_string()) {
      flights.push_back(co_await fly(maze, parse_planner(planner.get<std::string>())));
    } else {
      Flight& flown = flights.emplace_back(read_back("a flight", planner, flight_from_json));
      flown.contacts = co_await find_contacts(maze, flown.trajectory);
    }
  }
  MemorySink file;
  write_flights(maze.scene(), flights, format, file);
  co_return bytes_to_js(file.bytes);
}

Job<val> tracks_file(val world, std::string format_name, double duration_s, double interval_s) {
  const Maze maze = World::from(world).maze();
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
  emscripten::function("add", &add);
  emscripten::function("update", &update);
  emscripten::function("generate", &generate);
  emscripten::function("beginEpisode", &begin_episode);
  emscripten::function("stepEpisode", &step_episode);
  emscripten::function("dropEpisode", &drop_episode);
  emscripten::function("scores", &scores);
  emscripten::function("exportScores", &scores_file);
  bind_job<episode_flight>("episodeFlight");
  bind_job<spheres>("spheres");
  bind_job<frame>("frame");
  bind_job<flight>("fly");
  bind_job<flights_file>("exportFlights");
  bind_job<tracks_file>("exportTracks");
}

}  // namespace cairn::bindings
