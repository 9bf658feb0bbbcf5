#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cairn/base/json.hpp"
#include "cairn/terrain/index/node_batch.hpp"
#include "cairn/terrain/remote/fetcher.hpp"

// What an EPT survey records of the files that it was made from.
namespace cairn {

struct EptFolder {
  /// With its last slash.
  std::string path;
  /// Empty, or from the question mark on.
  std::string query;

  [[nodiscard]] std::string address_of(std::string_view file) const { return path + std::string(file) + query; }
};

/// From six numbers: the least x, y and z, and then the greatest.
Volume volume_in(const Json& bounds);

/// In metres, going by a few of the files under the box. Nothing unless they all show the same unit.
Job<std::optional<double>> height_unit_of_sources(Fetcher& fetcher, EptFolder folder, Box box);

}  // namespace cairn
