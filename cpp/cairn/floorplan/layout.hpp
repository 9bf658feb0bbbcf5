#pragma once

#include <string>
#include <vector>

#include "cairn/floorplan/frame.hpp"
#include "cairn/floorplan/model.hpp"

namespace cairn::floorplan {

struct Floor {
  std::string name;
  Place place;
  Polygon outline_m;
};

/// A wall, column or divider, standing on the ground.
struct Prism {
  Polygon footprint_m;
  double height_m = 0;
  /// The gaps that are cut out of it.
  std::vector<std::size_t> gaps;
};

/// An entryway or a window.
struct Gap {
  Place place;
  bool is_entryway = false;
  /// Of its first wall.
  Frame2 frame;
  /// Along that wall, and up.
  Polygon profile_m;
  /// It runs through the walls from the frame's y = 0 to here.
  double depth_m = 0;
};

/// A model's geometry in the world's frame.
struct Layout {
  std::string name;
  Place place;
  std::vector<Floor> floors;
  std::vector<Prism> prisms;
  std::vector<Gap> gaps;
};

Layout lay_out(const Model& model, Remarks& warnings);

}  // namespace cairn::floorplan
