#pragma once

#include <array>
#include <cstddef>

#include "cairn/rover/rover.hpp"

namespace cairn {

/// What a metre costs for having less margin than the rover wants. Margins fall into a few grades, from 0, which is
/// free, so that a grid can hold one for every move.
class MarginCost {
 public:
  static constexpr std::size_t grade_count = 8;
  /// The last grade that has all the margin wanted. It lacks only room to swing the corners too, and costs a little so
  /// that a route leaves that room where it easily can.
  static constexpr std::size_t last_full_grade = 1;

  explicit MarginCost(const Rover& rover);

  friend bool operator==(const MarginCost&, const MarginCost&) = default;

  /// The rover wants no more margin than it needs, so every legal move is of grade 0.
  [[nodiscard]] bool is_free() const { return is_free_; }
  /// The least margin of a grade. For the last grade, it is the rover's `min_margin_m`.
  [[nodiscard]] double least_margin_m(std::size_t grade) const { return least_m_[grade]; }

  /// Gives `grade_count` for a margin under the rover's `min_margin_m`.
  [[nodiscard]] std::size_t grade_of(double margin_m) const {
    std::size_t grade = 0;
    while (grade < grade_count && margin_m < least_m_[grade]) ++grade;
    return grade;
  }

  /// The extra cost of a metre, by grade.
  static const std::array<double, grade_count> per_m;

 private:
  bool is_free_;
  std::array<double, grade_count> least_m_{};
};

}  // namespace cairn
