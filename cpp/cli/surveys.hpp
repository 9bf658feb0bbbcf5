#pragma once

#include <array>
#include <string>
#include <vector>

#include "cairn/base/json.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

struct SurveysArguments {
  std::array<double, 4> bounds{};
  /// Files or addresses. Without any, those of USGS.
  std::vector<std::string> catalogues;
  /// The site file to make of the best choice that loads, if any.
  std::string output_path;
  TerrainArguments terrain;
};

Json surveys(const SurveysArguments& arguments);
std::string surveys_report(const Json& found);

}  // namespace cairn::cli
