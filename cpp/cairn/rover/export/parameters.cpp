// The ArduPilot parameters that a route depends on, in each ground station's format.
#include "cairn/base/units.hpp"
#include "cairn/rover/export/fence/geofence.hpp"
#include "cairn/rover/export/writers.hpp"

namespace cairn {
namespace {

/// MAV_PARAM_TYPE. QGroundControl skips a parameter whose type differs from the vehicle's.
enum class Type : std::uint8_t { int8 = 2, int16 = 4, real32 = 9 };

struct Parameter {
  std::string_view name;
  double value = 0;
  Type type = Type::real32;
  std::string_view reason;
};

constexpr std::string_view title = "# ArduPilot Rover parameters for a route planned by Cairn\n";

std::vector<Parameter> parameters_of(const Route& route, const Geofence& fence) {
  std::vector<Parameter> parameters{
      {"WP_RADIUS", corner_radius_m, Type::real32, "How early a corner may be cut, in metres"},
      {"WP_SPEED", round_to(route.rover.speed_m_s, 1000), Type::real32, "In metres a second"}};
  if (const double radius_m = route.rover.min_turn_radius_m; radius_m > 0) {
    parameters.push_back({"TURN_RADIUS", radius_m, Type::real32, "The tightest turn, in metres"});
    parameters.push_back({"WP_PIVOT_ANGLE", 0, Type::int16, "Never turn on the spot"});
  } else {
    parameters.push_back({"WP_PIVOT_ANGLE", 60, Type::int16, "Turn on the spot at corners of more degrees than this"});
  }
  if (!fence.parts.empty()) {
    parameters.insert(
        parameters.end(),
        {{"FENCE_TYPE", 4, Type::int8, "Only the shapes in the .plan, without the circle around home"},
         {"FENCE_ACTION", 2, Type::int8, "Hold on a breach, since the straight way home was not checked"},
         {"FENCE_MARGIN", fence.margin_m, Type::real32, "With more metres than this, the rover could stop short"},
         {"FENCE_ENABLE", 1, Type::int8, "Obey the fence"}});
  }
  return parameters;
}

std::vector<std::string> parameter_warnings(const Geofence& fence) {
  if (fence.parts.empty()) return {};
  return {"The parameters switch on whatever fence the rover holds, so upload the .plan with its fence first."};
}

}  // namespace

/// A comment has a line of its own, since Mission Planner drops a line with a third field.
std::vector<std::string> writers::mission_planner_parameters(const Route& route, Sink& sink) {
  const Geofence fence = geofence_of(route);
  sink.write(title);
  for (const Parameter& parameter : parameters_of(route, fence)) {
    sink.write(fmt::format("# {}\n{},{:g}\n", parameter.reason, parameter.name, parameter.value));
  }
  return parameter_warnings(fence);
}

/// For system 1 and component 1, which are an autopilot's unless they were changed.
std::vector<std::string> writers::qgc_parameters(const Route& route, Sink& sink) {
  const Geofence fence = geofence_of(route);
  sink.write(title);
  for (const auto& [name, value, type, reason] : parameters_of(route, fence)) {
    sink.write(fmt::format("# {}\n1\t1\t{}\t{:g}\t{}\n", reason, name, value, static_cast<int>(type)));
  }
  return parameter_warnings(fence);
}

}  // namespace cairn
