#include "cairn/rover/json/simulation_json.hpp"

#include "cairn/rover/json/json_parts.hpp"

namespace cairn {
namespace {

using namespace json_parts;

constexpr std::array<std::string_view, 2> follower_names{"ardupilot", "px4"};

double whole_number(const Json& json, std::string_view key, double otherwise, Interval range) {
  if (!json.contains(key)) return otherwise;
  const double value = json[key].is_number() ? json[key].get<double>() : NAN;
  if (range.contains(value) && value == std::floor(value)) return value;
  throw Error(ErrorCode::bad_setting, "{} is {}; it must be a whole number from {} to {}.", key,
              excerpt(to_text(json[key])), range.low, range.high);
}

}  // namespace

SimulationOptions simulation_options_from_json(const Json& json) {
  return reading("The rehearsal's options", [&] {
    const SimulationOptions usual;
    return SimulationOptions{
        named<Autopilot>("follower", lowercase(json.value("follower", "ardupilot")), follower_names),
        static_cast<int>(whole_number(json, "runs", usual.runs, {1, max_simulated_runs})),
        static_cast<std::uint64_t>(whole_number(json, "seed", static_cast<double>(usual.seed), {0, 0x1p53 - 1}))};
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
