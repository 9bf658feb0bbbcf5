#pragma once

#include <algorithm>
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
  /// Progress, in children as `fan_out` counts them: those that are done, and the share of the next ones that is.
  double done = 0;
  double under_way = 0;

  void add(Configuration child) {
    add_uncounted(std::move(child));
    count(1);
  }
  /// For a variation that cannot tell its fan-out, and calls `count` itself.
  void add_uncounted(Configuration child) {
    allowance.spend(child, place);
    made.push_back(std::move(child));
  }
  void count(double children) {
    done += children;
    under_way = std::max(under_way - children, 0.0);
  }
};

using Parents = std::span<const Configuration>;

class Variation {
 public:
  virtual ~Variation() = default;

  /// How many children each parent has, or 1 if that takes planning to tell.
  [[nodiscard]] virtual double fan_out() const = 0;
  /// Whether it only sets parameters, which takes next to none of the time.
  [[nodiscard]] virtual bool is_quick() const { return false; }
  virtual Job<> apply(Parents parents, Context& context, Children& children) const = 0;
};

/// From `{TypeName: {settings}}`.
std::unique_ptr<Variation> read_variation(const Value& entry, Context& context);

}  // namespace cairn::variation
