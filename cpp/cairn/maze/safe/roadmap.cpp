#include "cairn/maze/safe/roadmap.hpp"

namespace cairn::maze {
namespace {

/// A share of the spacing: a move shorter than this is not worth having.
constexpr double sliver = 0.01;

}  // namespace

Lattice::Lattice(const Bounds& bounds, const Vehicle& vehicle, double most_places)
    : bounds_(bounds), vehicle_(vehicle) {
  const Vector start_m = to_vector(vehicle_.start_m);
  const Eigen::Array3d below_m = (start_m - to_vector(bounds_.lower_m)).array() - vehicle_.radius_m;
  const Eigen::Array3d above_m = (to_vector(bounds_.upper_m) - start_m).array() - vehicle_.radius_m;
  const auto layers_in = [&](const Eigen::Array3d& room_m) -> Eigen::Array3d {
    return (room_m / spacing_m_ - sliver).ceil();
  };
  // No axis has more than 1,000 layers, however thin the box.
  spacing_m_ = std::max((below_m + above_m).maxCoeff() / 1000, 1e-6);
  while ((layers_in(below_m) + layers_in(above_m) + 1).prod() > most_places) spacing_m_ *= 1.02;
  before_start_ = layers_in(below_m).cast<int>();
  counts_ = before_start_ + layers_in(above_m).cast<int>() + 1;
}

Vector Lattice::position_m(Place place) const {
  if (place == goal()) return to_vector(vehicle_.goal_m);
  const Vector offset_m = (index_of(place) - before_start_).cast<double>() * spacing_m_;
  return kept_inside(to_vector(vehicle_.start_m) + offset_m, vehicle_.radius_m, bounds_);
}

std::vector<Place> Lattice::neighbours(Place place) const {
  std::vector<Place> places;
  places.reserve(27);
  const Eigen::Array3i here = index_of(place);
  for (int move = 0; move < 27; ++move) {
    const Eigen::Array3i there = here + Eigen::Array3i(move % 3, move / 3 % 3, move / 9) - 1;
    if ((there >= 0).all() && (there < counts_).all() && (there != here).any()) places.push_back(place_of(there));
  }
  const double to_goal_m = (position_m(goal()) - position_m(place)).norm();
  if (to_goal_m <= longest_move_m() && (to_goal_m > sliver * spacing_m_ || place == start())) places.push_back(goal());
  return places;
}

Place Lattice::place_of(const Eigen::Array3i& index) const {
  const int place = (index.z() * counts_.y() + index.y()) * counts_.x() + index.x();
  return static_cast<Place>(place);
}

Eigen::Array3i Lattice::index_of(Place place) const {
  const auto number = static_cast<int>(place);
  return {number % counts_.x(), number / counts_.x() % counts_.y(), number / counts_.x() / counts_.y()};
}

Shortcuts::Shortcuts(std::vector<Vector> way_m) : way_m_(std::move(way_m)) {
  for (Place place = 1; place < way_m_.size(); ++place) length_m_ += (way_m_[place] - way_m_[place - 1]).norm();
}

std::vector<Place> Shortcuts::neighbours(Place place) const {
  // Keeps the work linear in the length of a long way.
  constexpr Place furthest_skip = 100;
  std::vector<Place> places{goal()};
  for (Place next = place + 1; next < std::min(goal(), place + furthest_skip); ++next) places.push_back(next);
  return places;
}

}  // namespace cairn::maze
