#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cairn/base/json.hpp"
#include "cairn/geo/frame.hpp"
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

struct Originals {
  /// Nothing unless they all show the same unit.
  std::optional<double> metres_per_height_unit;
  /// Of one of them, near its middle.
  std::optional<Georeference> georeference;
};

/// Going by a few of the files under the box.
Job<Originals> read_originals(Fetcher& fetcher, EptFolder folder, Box box);

}  // namespace cairn
