#pragma once

#include <Eigen/Core>

#include "cairn/maze/scene.hpp"

// The library's own arithmetic. Its interface speaks `Xyz`, which spares other code from compiling Eigen.
namespace cairn::maze {

using Vector = Eigen::Vector3d;

inline Vector to_vector(const Xyz& xyz) { return {xyz[0], xyz[1], xyz[2]}; }
inline Xyz to_xyz(const Vector& vector) { return {vector.x(), vector.y(), vector.z()}; }

inline double distance_between(const Xyz& from_m, const Xyz& to_m) {
  return (to_vector(to_m) - to_vector(from_m)).norm();
}

inline Vector no_longer_than(Vector vector, double length) {
  // Its square would overflow.
  if (const double largest = vector.cwiseAbs().maxCoeff(); largest > 1e150) vector *= 1e150 / largest;
  const double norm = vector.norm();
  return norm > length ? Vector(vector * (length / norm)) : vector;
}

/// The nearest place at which a ball is inside the box.
inline Vector kept_inside(const Vector& centre_m, double radius_m, const Bounds& bounds) {
  const Vector inset_m = Vector::Constant(radius_m);
  return centre_m.cwiseMax(to_vector(bounds.lower_m) + inset_m).cwiseMin(to_vector(bounds.upper_m) - inset_m);
}

}  // namespace cairn::maze
