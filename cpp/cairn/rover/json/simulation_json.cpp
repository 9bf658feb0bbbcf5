#include "cairn/rover/json/simulation_json.hpp"

#include "cairn/obstacles/settings.hpp"
#include "cairn/rover/json/json_parts.hpp"

namespace cairn {
namespace {

using namespace json_parts;

constexpr std::array<std::string_view, 2> follower_names{"ardupilot", "px4"};

}  // namespace

SimulationOptions simulation_options_from_json(const Json& json) {
  return reading("The rehearsal's options", [&] {
    const auto whole = [&](const char* key, double otherwise, Interval range) {
      const Json given = json.value(key, Json(otherwise));
      return obstacles::whole_number(key, given.is_number() ? given.get<double>() : NAN, range);
    };
    const SimulationOptions usual;
    return SimulationOptions{
        named<Autopilot>("follower", lowercase(json.value("follower", "ardupilot")), follower_names),
        static_cast<int>(whole("runs", usual.runs, simulated_run_counts)),
        static_cast<std::uint64_t>(whole("seed", static_cast<double>(usual.seed), obstacles::seeds))};
  });
}

Json simulation_json(const Simulation& simulation) {
  const auto breach_json = [](const Simulation::Breach& breach) {
    return joined({{"share", breach.share}}, violation_json(breach.violation));
  };
  const auto track_json = [](const Simulation::Track& track) {
    return Json{{"has_breach", track.has_breach}, {"points", list_of(track.points, position_json)}};
  };
  return {{"follower", follower_names.at(static_cast<std::size_t>(simulation.options.follower))},
          {"runs", simulation.options.runs},
          {"seed", simulation.options.seed},
          {"breach_share", simulation.breach_share},
          {"unfinished_share", simulation.unfinished_share},
          {"max_cross_track_m", simulation.max_cross_track_m},
          {"mean_time_s", simulation.mean_time_s},
          {"breaches", list_of(simulation.breaches, breach_json)},
          {"tracks", list_of(simulation.tracks, track_json)},
          {"note", "This is a model of the autopilot and of position error. It does not replace a test of your rover."},
          {"warnings", simulation.warnings}};
}

}  // namespace cairn
