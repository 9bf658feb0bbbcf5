#include "cairn/files/ros_map.hpp"

#include <fmt/format.h>

#include "cairn/files/quoting.hpp"

namespace cairn::ros_map {

std::string yaml(std::string_view image_name, double resolution_m, Vec2 origin_m) {
  // Under the common free_thresh of 0.25, unknown ground would load as free.
  return fmt::format(
      "image: {}\nmode: trinary\nresolution: {}\norigin: [{}, {}, 0.0]\nnegate: 0\noccupied_thresh: 0.65\n"
      "free_thresh: 0.196\n",
      yaml_string(image_name), yaml_float(resolution_m), yaml_float(origin_m.x), yaml_float(origin_m.y));
}

}  // namespace cairn::ros_map
