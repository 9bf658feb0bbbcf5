#pragma once

#include <string_view>

#include "cairn/maze/scene.hpp"

namespace cairn::maze {

inline constexpr int format_version = 1;
inline constexpr std::size_t max_scene_file_bytes = 4'000'000;

/// Reads YAML or JSON: Peng's quad.yaml as it is, or with the sections and keys that Cairn adds. Missing settings keep
/// their defaults. It is `Maze` that checks the settings against each other.
Scene read_scene(std::string_view text);

std::uint64_t parse_seed(std::string_view key, std::string_view text);
Rule parse_rule(std::string_view key, std::string_view text);

}  // namespace cairn::maze
