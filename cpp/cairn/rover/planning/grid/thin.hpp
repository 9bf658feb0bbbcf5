#pragma once

#include <optional>
#include <vector>

#include "cairn/rover/traversability/surface.hpp"

namespace cairn {

/// Points of the grid that the rover can drive between in turn, with the cost of reaching each.
struct Track {
  std::vector<Vec2> points;
  std::vector<double> costs;
};

/// Remembers what straight drives between cell centres cost, and whether they are legal. Thinning tries thousands, and
/// nearly the same ones for each position of a dragged waypoint. It is good for one surface and one set of zones.
class Shortcuts {
 public:
  /// Whether the drive between two points of the track is legal, and little dearer than following the track.
  [[nodiscard]] bool allows(const Surface& surface, const Track& track, std::size_t first, std::size_t last);

 private:
  /// As much as has had to be found out.
  struct Drive {
    /// The two cells. No drive ends where it starts, so zero is none.
    std::uint64_t key = 0;
    Interval cost{0, HUGE_VAL};
    std::uint8_t costings = 0;
    std::optional<bool> is_legal;
  };

  [[nodiscard]] Drive* drive_between(GridSize size, Vec2 from, Vec2 to, std::size_t skipped);

  /// A drive has one place, and takes it from whichever was there.
  std::vector<Drive> drives_;
};

/// Keeps few of the points. Each shortcut is legal, and at most 2% dearer than the stretch that it replaces.
Job<std::vector<Vec2>> thin(const Surface& surface, const Track& track, Shortcuts& shortcuts);

}  // namespace cairn
