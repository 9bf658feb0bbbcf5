#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cairn/variation/internal/random_search.hpp"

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

/// An entry of `configuration` or a draw of `search`, read and checked but not yet expanded.
struct Recipe {
  Configuration root;
  Place place;
  Scenario scenario;
  std::vector<Step> steps;
};

/// A .vast file. Recipes are read when they are asked for, since a search can have too many to keep.
class VastFile {
 public:
  /// `context` must outlive it.
  VastFile(const Value& document, Context& context);

  [[nodiscard]] bool is_search() const { return search_.has_value(); }
  [[nodiscard]] std::size_t recipe_count() const { return search_ ? search_->draws().size() : blocks_.size(); }
  Recipe recipe(std::size_t index);

 private:
  const Scenario& scenario_of(Settings& block);

  Context& context_;
  Place place_;
  std::vector<Setting> blocks_;
  std::optional<RandomSearch> search_;
  /// The one under `execution`.
  std::optional<Setting> scenario_file_;
  /// By path.
  std::map<std::string, Scenario> scenarios_;
};

}  // namespace cairn::variation
