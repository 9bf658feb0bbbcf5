#include "cairn/maze/export.hpp"

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/maze/internal/progress.hpp"
#include "cairn/maze/json.hpp"
#include "cairn/maze/scene_file.hpp"

namespace cairn::maze {
namespace {

constexpr double max_track_rows = 2e6;

std::string csv_rows(double time_s, const std::vector<Obstacle>& obstacles) {
  std::string rows;
  for (std::size_t index = 0; index < obstacles.size(); ++index) {
    const auto& [position_m, velocity_m_s, radius_m] = obstacles[index];
    rows += fmt::format("{},{},{},{},{}\n", time_s, index, fmt::join(position_m, ","), fmt::join(velocity_m_s, ","),
                        radius_m);
  }
  return rows;
}

int sample_count(Sampling sampling, std::size_t spheres) {
  require_within("duration", sampling.duration_s, {0, max_time_s});
  require_within("interval", sampling.interval_s, {1e-6, max_time_s});
  // 0.3 / 0.1 falls just short of 3.
  const double samples = std::floor(sampling.duration_s / sampling.interval_s + 1e-6) + 1;
  const double rows = samples * static_cast<double>(std::max<std::size_t>(spheres, 1));
  if (rows <= max_track_rows) return static_cast<int>(samples);
  throw Error(ErrorCode::too_large,
              "These tracks would have {} rows, and the limit is {}. Take a shorter time or a longer interval.",
              with_thousands(rows), with_thousands(max_track_rows));
}

}  // namespace

TableFormat table_format(std::string_view name) {
  if (lowercase(name) == "csv") return TableFormat::csv;
  if (lowercase(name) == "json") return TableFormat::json;
  throw Error(ErrorCode::bad_usage,
              "Tracks, flights and scores cannot be written as {}. The formats are .csv and .json.", excerpt(name));
}

Job<> write_tracks(const Maze& maze, Sampling sampling, TableFormat format, Sink& sink) {
  const int samples = sample_count(sampling, maze.obstacles().size());
  Timeline timeline(maze);
  timeline.require_reachable(sampling.duration_s);
  const bool is_csv = format == TableFormat::csv;
  sink.write(is_csv ? "t,sphere,x,y,z,vx,vy,vz,radius\n"
                    : fmt::format(R"({{"version":{},"scene":{},"frames":[)", format_version,
                                  to_text(scene_json(maze.scene()))));
  for (int sample = 0; sample < samples; ++sample) {
    const double time_s = round_to(sample * sampling.interval_s, 1e9);
    const Progress done{"Writing the tracks", static_cast<double>(sample) / samples};
    co_yield done;
    co_await reported_as(timeline.seek(time_s), [=](Progress) { return done; });
    const std::vector<Obstacle>& obstacles = timeline.at(time_s);
    if (is_csv) {
      sink.write(csv_rows(time_s, obstacles));
    } else {
      sink.write(sample == 0 ? "\n" : ",\n");
      sink.write(to_text({{"time_s", time_s}, {"spheres", spheres_json(obstacles)}}));
    }
  }
  if (!is_csv) sink.write("\n]}\n");
}

void write_flights(const Scene& scene, std::span<const Flight> flights, TableFormat format, Sink& sink) {
  if (format == TableFormat::json) {
    Json list = Json::array();
    for (const Flight& flight : flights) list.push_back(flight_json(flight, scene.vehicle));
    sink.write(to_text({{"version", format_version}, {"scene", scene_json(scene)}, {"flights", list}}) + "\n");
    return;
  }
  sink.write("t,x,y,z,planner\n");
  for (const Flight& flight : flights) {
    const std::string_view planner = name_of(flight.planner);
    for (const auto& [time_s, position_m] : flight.trajectory) {
      sink.write(fmt::format("{},{},{}\n", time_s, fmt::join(position_m, ","), planner));
    }
  }
}

void write_scores(const Scene& scene, std::span<const Trial> trials, TableFormat format, Sink& sink) {
  if (format == TableFormat::json) {
    Json file{{"version", format_version}};
    file.update(scores_json(scene, trials));
    sink.write(to_text(file) + "\n");
    return;
  }
  const auto cell = [](double value) { return std::isfinite(value) ? fmt::format("{}", value) : ""; };
  sink.write("seed,planner,outcome,arrival_s,length_m,collisions,least_clearance_m\n");
  for (const Trial& trial : trials) {
    sink.write(fmt::format("{},{},{},{},{},{},{}\n", trial.seed, name_of(trial.planner),
                           outcome_names.at(static_cast<std::size_t>(trial.outcome)), cell(trial.arrival_s),
                           trial.length_m, trial.collisions, cell(trial.least_clearance_m)));
  }
}

void write_depth(const Grid<float>& depth_m, Sink& sink) {
  const auto [cols, rows] = depth_m.size();
  sink.write(npy_header("<f4", static_cast<std::uint64_t>(rows), static_cast<std::uint64_t>(cols)));
  sink.write({reinterpret_cast<const char*>(depth_m.values().data()), depth_m.values().size_bytes()});
}

}  // namespace cairn::maze
