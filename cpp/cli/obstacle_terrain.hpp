#pragma once

#include "cairn/terrain/loader.hpp"
#include "cli/console.hpp"
#include "cli/disk.hpp"
#include "cli/terrain.hpp"

namespace cairn::cli {

/// As `load`, without the warnings about what the data cannot show a rover.
inline Site load_for_grids(const TerrainArguments& terrain) {
  Site site = load_quietly(terrain);
  std::erase_if(site.facts.warnings,
                [](std::string_view text) { return text.find("rover") != std::string_view::npos; });
  warn(site.facts.warnings);
  return site;
}

/// A site's rows run north, and PASSAGE's south.
template <class Height>
Grid<Height> north_up(const Grid<float>& height_m) {
  Grid<Height> flipped(height_m.size());
  const int rows = height_m.size().rows;
  for (int row = 0; row < rows; ++row) std::ranges::copy(height_m.row(rows - 1 - row), flipped.row(row).begin());
  return flipped;
}

}  // namespace cairn::cli
