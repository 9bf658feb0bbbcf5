#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cairn/variation/variation.hpp"

namespace cairn::variation {

/// What a .osc file says that bears on generation.
struct Scenario {
  std::string name = "scenario";
  std::optional<MapSource> default_map;
};

struct Step {
  std::unique_ptr<Variation> variation;
  Place place;
};

/// An entry of `configuration`, read and checked but not yet expanded.
struct Recipe {
  Configuration root;
  Place place;
  Scenario scenario;
  std::vector<Step> steps;
};

std::vector<Recipe> read_recipes(const Value& document, Context& context);

}  // namespace cairn::variation
