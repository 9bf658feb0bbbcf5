#include <array>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"
#include "cairn/variation/variation.hpp"

namespace cairn::variation {

using ReadVariation = std::unique_ptr<Variation>(Settings&, Context&);

// Each function is in a file of types/. The table both declares and lists them.
#define CAIRN_VARIATION_TYPES(ROW)                             \
  ROW("ParameterVariationList", read_parameter_list)           \
  ROW("ParameterVariationDistributionUniform", read_uniform)   \
  ROW("ParameterVariationDistributionGaussian", read_gaussian) \
  ROW("OneOfVariation", read_one_of)                           \
  ROW("FloorplanVariation", read_floorplan_variation)          \
  ROW("FloorplanGeneration", read_floorplan_generation)        \
  ROW("PathVariationRandom", read_random_paths)                \
  ROW("PathVariationRasterized", read_rasterized_paths)        \
  ROW("ObstacleVariation", read_obstacles)                     \
  ROW("ObstacleVariationWithDistanceTrigger", read_triggered_obstacle)

#define CAIRN_DECLARE(name, read) ReadVariation read;
#define CAIRN_ROW(name, read) {name, read},
CAIRN_VARIATION_TYPES(CAIRN_DECLARE)

std::unique_ptr<Variation> read_variation(const Value& entry, Context& context) {
  static constexpr auto types =
      std::to_array<std::pair<std::string_view, ReadVariation*>>({CAIRN_VARIATION_TYPES(CAIRN_ROW)});

  if (entry.map() == nullptr || entry.map()->size() != 1) {
    throw entry.place.error("A variation is one type's name, with its settings indented under it.");
  }
  const auto& [type, body] = entry.map()->front();
  std::vector<std::string_view> names;
  for (const auto& [name, read] : types) {
    names.push_back(name);
    if (name != type) continue;
    Settings settings({type, body});
    return read(settings, context);
  }
  if (type.find(':') != std::string::npos || type.ends_with(".py")) {
    throw body.place.error(ErrorCode::unsupported_file,
                           "{} is a Python plug-in, which Cairn cannot run. Use the built-in types of variation.",
                           excerpt(type));
  }
  throw body.place.error("There is no variation type {}, and Python plug-ins cannot be run. The types are {}.",
                         excerpt(type), fmt::join(names, ", "));
}

}  // namespace cairn::variation
