#include "cairn/rover/planning/searches/swath.hpp"

#include "cairn/base/contours.hpp"

namespace cairn {

template <class Visit>
void Swath::for_each_sample_in(const Box& box_m, Visit visit) const {
  depth_m_.size().for_each_near(cell_at((box_m.centre() - corner_m_) / spacing_m_),
                                cell_at(box_m.size() / (2 * spacing_m_)) + Cell{2, 2}, visit);
}

Swath::Swath(const SearchDisc& disc) : disc_(disc), spacing_m_(std::min(disc.range_m / 4, disc.radius_m / 60)) {
  // With a rim of samples outside the disc, every contour closes.
  const int half = static_cast<int>(disc.radius_m / spacing_m_) + 2;
  corner_m_ = disc.centre_m - as_vector({half, half}) * spacing_m_;
  depth_m_ = Grid<float>({2 * half, 2 * half});
  depth_m_.size().for_each_near({half, half}, {half, half}, [&](Cell sample) {
    depth_m_[sample] = static_cast<float>(disc.radius_m - norm(point_m(sample) - disc.centre_m));
    total_ += depth_m_[sample] > 0 ? 1 : 0;
  });
}

void Swath::add(const Segment& drive_m) {
  for_each_sample_in(widened(drive_m.bounds(), disc_.range_m), [&](Cell sample) {
    const auto gap_m = static_cast<float>(distance(point_m(sample), drive_m) - disc_.range_m);
    covered_ += depth_m_[sample] > 0 && gap_m <= 0 ? 1 : 0;
    depth_m_[sample] = std::min(depth_m_[sample], gap_m);
  });
}

double Swath::gain_m2(Vec2 point_m) const {
  double count = 0;
  for_each_sample_in(widened(Segment{point_m, point_m}.bounds(), disc_.range_m), [&](Cell sample) {
    count += depth_m_[sample] > 0 && norm(this->point_m(sample) - point_m) <= disc_.range_m ? 1 : 0;
  });
  return count * spacing_m_ * spacing_m_;
}

std::vector<std::vector<Vec2>> Swath::uncovered_m() const {
  // A sliver thinner than a tenth of a sample is rounding.
  std::vector<std::vector<Vec2>> rings = contours_of(depth_m_, spacing_m_ / 20, 0.2);
  std::erase_if(rings, [](const std::vector<Vec2>& ring) { return ring.size() < 4; });
  for (std::vector<Vec2>& ring : rings) {
    for (Vec2& point : ring) point = corner_m_ + point * spacing_m_;
  }
  return rings;
}

}  // namespace cairn
