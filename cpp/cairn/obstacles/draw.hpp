#pragma once

#include "cairn/base/random.hpp"
#include "cairn/obstacles/mask.hpp"
#include "cairn/obstacles/settings.hpp"
#include "cairn/obstacles/superellipse.hpp"

// PASSAGE's random choices.
namespace cairn::obstacles {

Cell draw_cell(GridSize size, Random& random);

/// Any two different cells, all pairs being equally likely.
Endpoints draw_endpoints(GridSize size, Random& random);

double draw_exponent(const Settings& settings, Random& random);

/// Sized in cells.
Superellipse draw_shape(const Settings& settings, GridSize size, Random& random);

/// PASSAGE's seed for one scene: a hash of all four.
std::uint64_t sample_seed(std::uint64_t seed, int side, int index, std::string_view split = default_split);

}  // namespace cairn::obstacles
