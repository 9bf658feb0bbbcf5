#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cairn/variation/variation.hpp"

namespace cairn::variation {

/// A `search:` section whose strategy is `random`. It learns nothing from runs, so all its draws can be made ahead.
class RandomSearch {
 public:
  /// A value for each dimension of `search_space`.
  struct Draw {
    std::string name;
    Value values;
  };

  /// Refuses any other strategy.
  RandomSearch(const Setting& section, Remarks& warnings);

  [[nodiscard]] std::int64_t seed() const { return seed_; }
  [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
  /// The template with a draw's values filled in, as an entry of `configuration`.
  [[nodiscard]] Value block_for(const Draw& draw) const;

 private:
  Value template_;
  std::int64_t seed_ = 0;
  std::vector<Draw> draws_;
};

/// As Python's `json.dumps` writes it with sorted keys.
std::string python_json(const Value& value);

}  // namespace cairn::variation
