#pragma once

#include <vector>

#include "cairn/base/grid.hpp"
#include "cairn/rover/vehicle/segment.hpp"

namespace cairn {

/// The ground that a search must cover, and how far its sensor sees. Points are in metres from the grid's corner.
struct SearchDisc {
  Vec2 centre_m;
  double radius_m = 0;
  double range_m = 0;

  friend bool operator==(const SearchDisc&, const SearchDisc&) = default;
};

/// The part of a disc that has come within the sensor's range.
class Swath {
 public:
  explicit Swath(const SearchDisc& disc);

  void add(const Segment& drive_m);

  [[nodiscard]] double covered_share() const { return covered_ / total_; }
  /// The area that the sensor would add from one place.
  [[nodiscard]] double gain_m2(Vec2 point_m) const;
  /// Closed rings around the rest, to be filled by the even-odd rule.
  [[nodiscard]] std::vector<std::vector<Vec2>> uncovered_m() const;

 private:
  [[nodiscard]] Vec2 point_m(Cell sample) const { return corner_m_ + centre_of(sample) * spacing_m_; }
  template <class Visit>
  void for_each_sample_in(const Box& box_m, Visit visit) const;

  SearchDisc disc_;
  double spacing_m_;
  Vec2 corner_m_;
  /// How far each sample is from both the swath and the disc's edge. It is positive only where it is left to cover.
  Grid<float> depth_m_;
  double covered_ = 0;
  double total_ = 0;
};

}  // namespace cairn
