#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cairn/variation/variation.hpp"

namespace cairn::variation {

/// The configurations of one entry of a .vast file's `configuration`, or of one draw of its `search`.
struct Block {
  /// The name after `scenario` in its .osc file.
  std::string scenario;
  std::vector<Configuration> configurations;
};

/// A file that configurations need, and that Cairn does not generate.
struct NamedFile {
  FileName file;
  /// From the folder of the .vast file, and so too from that of each scenario.config.
  std::string relative_path;
  /// Nothing if it is missing.
  std::optional<std::uint64_t> size_bytes;
  /// The names of those that need it.
  std::vector<std::string> configurations;

  /// Whether it is there, at a path that stays inside the output.
  [[nodiscard]] bool is_copied() const;
};

/// All that a .vast file expands to.
struct Campaign {
  /// The file's name, without its folder.
  std::string source;
  std::vector<Block> blocks;
  Warnings warnings;
  /// The same warnings, each with its place.
  Remarks remarks;
  std::vector<NamedFile> named_files;
};

/// Reads the whole file and counts its configurations before it makes any.
Job<Campaign> expand(const FileTree& files, std::string path);

}  // namespace cairn::variation
