#include "cairn/terrain/index/point_index.hpp"

#include <algorithm>

namespace cairn {

// Each part costs a start and a merge, so the first are large. They shrink with what is left, to keep every worker busy
// to the end.
std::uint64_t PartList::wanted_points() const {
  const auto most = std::max<std::uint64_t>(800'000, all_points_ / 96);
  return std::clamp<std::uint64_t>(points_left_ / 12, 100'000, most);
}

void PartList::add(SurveyPart part, std::vector<Piece> pieces) {
  points_left_ -= part.task.point_count;
  parts_.push_back(std::move(part));
  pieces_.push_back(std::move(pieces));
}

double share_within(const Box& bounds, const Box& crop) {
  const Vec2 shares = bounds.within(crop).size() / bounds.size();
  return std::isnan(shares.x * shares.y) ? 1 : shares.x * shares.y;
}

}  // namespace cairn
