#pragma once

#include <string_view>

#include <yaml-cpp/node/node.h>

namespace cairn {

inline constexpr int max_yaml_depth = 64;
/// With every alias written out.
inline constexpr int max_yaml_values = 2'000'000;

/// The first document of YAML or JSON text. Within those limits, so that it can be walked without care. Merge keys
/// (`<<`) are resolved as PyYAML resolves them, and a merged entry keeps the line that it was written on.
YAML::Node read_yaml(std::string_view text);

}  // namespace cairn
