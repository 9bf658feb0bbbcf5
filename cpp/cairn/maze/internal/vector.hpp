#pragma once

#include <Eigen/Core>

#include "cairn/maze/scene.hpp"

// The library's own arithmetic. Its interface speaks `Xyz`, which spares other code from compiling Eigen.
namespace cairn::maze {

using Vector = Eigen::Vector3d;

inline Vector to_vector(const Xyz& xyz) { return {xyz[0], xyz[1], xyz[2]}; }
inline Xyz to_xyz(const Vector& vector) { return {vector.x(), vector.y(), vector.z()}; }

/// The nearest place at which a ball is inside the box.
inline Vector kept_inside(const Vector& centre_m, double radius_m, const Bounds& bounds) {
  const Vector inset_m = Vector::Constant(radius_m);
  return centre_m.cwiseMax(to_vector(bounds.lower_m) + inset_m).cwiseMin(to_vector(bounds.upper_m) - inset_m);
}

}  // namespace cairn::maze
