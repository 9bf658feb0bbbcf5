#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cairn/base/job.hpp"
#include "cairn/variation/configuration.hpp"

// To add a type of variation, write a file in types/ that makes a `Variation` of `Settings`, and name it in types.cpp.
namespace cairn::variation {

inline constexpr int max_configurations = 100'000;

/// What the variations of a file share.
struct Context {
  const FileTree& files;
  MapCache maps{files};
  Remarks warnings;
  /// The default of `map_file` in the scenario of the block at hand.
  std::optional<MapSource> scenario_map;
};

/// How many more configurations, and bytes of them, a file may make.
struct Allowance {
  double configurations = max_configurations;
  double bytes = 1e9;

  /// Throws unless there is room for so many.
  void require(double count, const Place& place) const;
  void spend(const Configuration& configuration, const Place& place);
};

/// What a variation makes. Each keeps its parent's name, to which a number is added afterwards.
struct Children {
  Allowance allowance;
  Place place;
  std::vector<Configuration> made;

  void add(Configuration child) {
    allowance.spend(child, place);
    made.push_back(std::move(child));
  }
};

using Parents = std::span<const Configuration>;

class Variation {
 public:
  virtual ~Variation() = default;

  /// How many children each parent has, or 1 if that takes planning to tell.
  [[nodiscard]] virtual double fan_out() const = 0;
  virtual Job<> apply(Parents parents, Context& context, Children& children) const = 0;
};

/// From `{TypeName: {settings}}`.
std::unique_ptr<Variation> read_variation(const Value& entry, Context& context);

}  // namespace cairn::variation
