#pragma once

#include "cairn/maze/internal/vector.hpp"

namespace cairn::maze {

using Place = std::size_t;

/// Places at which the vehicle may wait, joined by straight moves. The goal is the last of them.
class Roadmap {
 public:
  virtual ~Roadmap() = default;
  [[nodiscard]] virtual Place start() const = 0;
  [[nodiscard]] virtual Place goal() const = 0;
  [[nodiscard]] virtual Vector position_m(Place place) const = 0;
  [[nodiscard]] virtual std::vector<Place> neighbours(Place place) const = 0;
  [[nodiscard]] virtual double longest_move_m() const = 0;
};

/// A cubic lattice through the start, with 26 moves from each place. Its outermost layers lie along the walls.
class Lattice final : public Roadmap {
 public:
  /// As fine as it can be with `most_places`.
  Lattice(const Bounds& bounds, const Vehicle& vehicle, double most_places);

  [[nodiscard]] Place start() const override { return place_of(before_start_); }
  [[nodiscard]] Place goal() const override { return static_cast<Place>(counts_.prod()); }
  [[nodiscard]] Vector position_m(Place place) const override;
  [[nodiscard]] std::vector<Place> neighbours(Place place) const override;
  [[nodiscard]] double longest_move_m() const override { return spacing_m_ * 1.75; }

 private:
  [[nodiscard]] Place place_of(const Eigen::Array3i& index) const;
  [[nodiscard]] Eigen::Array3i index_of(Place place) const;

  Bounds bounds_;
  Vehicle vehicle_;
  double spacing_m_ = 0;
  Eigen::Array3i before_start_;
  Eigen::Array3i counts_;
};

/// The places of a way that is already known, with moves that skip ahead along it at any angle.
class Shortcuts final : public Roadmap {
 public:
  explicit Shortcuts(std::vector<Vector> way_m);

  [[nodiscard]] Place start() const override { return 0; }
  [[nodiscard]] Place goal() const override { return way_m_.size() - 1; }
  [[nodiscard]] Vector position_m(Place place) const override { return way_m_[place]; }
  [[nodiscard]] std::vector<Place> neighbours(Place place) const override;
  [[nodiscard]] double longest_move_m() const override { return length_m_; }

 private:
  std::vector<Vector> way_m_;
  double length_m_ = 0;
};

}  // namespace cairn::maze
