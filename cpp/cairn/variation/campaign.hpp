#pragma once

#include <string>
#include <vector>

#include "cairn/variation/variation.hpp"

namespace cairn::variation {

/// The configurations of one entry of a .vast file's `configuration`.
struct Block {
  /// The name after `scenario` in its .osc file.
  std::string scenario;
  std::vector<Configuration> configurations;
};

/// All that a .vast file expands to.
struct Campaign {
  /// The file's name, without its folder.
  std::string source;
  std::vector<Block> blocks;
  Warnings warnings;
  /// The same warnings, each with its place.
  Remarks remarks;
};

/// Reads the whole file and counts its configurations before it makes any.
Job<Campaign> expand(const FileTree& files, std::string path);

}  // namespace cairn::variation
