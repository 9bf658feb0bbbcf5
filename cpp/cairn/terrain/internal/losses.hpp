#pragma once

#include <string>
#include <vector>

#include "cairn/base/error.hpp"
#include "cairn/base/geometry.hpp"

namespace cairn {

/// The nodes, index pages or tiles that were missing or damaged. Their ground is unknown.
struct Losses {
  /// One for each, in the CRS.
  std::vector<Box> footprints;
  /// What was wrong with the first.
  ErrorCode code = ErrorCode::corrupt_file;
  std::string cause;

  [[nodiscard]] bool empty() const { return footprints.empty(); }

  void add(const Box& footprint, const Error& error) { merge({{footprint}, error.code, error.what()}); }
  void merge(const Losses& other);
  /// Names the file or survey in the cause.
  [[nodiscard]] Losses of(std::string_view name) const;

  [[nodiscard]] std::string warning() const;
  /// For a load that they leave with no ground.
  [[nodiscard]] Error failure() const;
};

struct Site;

/// Makes the lost ground unknown, with a warning. Coarser nodes leave a few points there, which would pass for smooth
/// ground. `shift` is the user's offset, in the CRS. Throws if no ground is left.
void forget_lost_ground(Site& site, const Losses& losses, Vec2 shift);

}  // namespace cairn
