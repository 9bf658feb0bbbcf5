#include "cairn/floorplan/plan.hpp"

#include "cairn/files/pgm.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/floorplan/mesh.hpp"
#include "cairn/floorplan/occupancy.hpp"

namespace cairn::floorplan {

Layout build(const Model& model, Remarks& warnings) {
  Layout layout = lay_out(model, warnings);
  check_rooms_are_joined(layout, warnings);
  return layout;
}

Layout build(const Model& model, Warnings& warnings) {
  Remarks remarks;
  Layout layout = build(model, remarks);
  for (const Remark& remark : remarks) warnings.push_back(remark.message());
  return layout;
}

std::string map_path(const Layout& layout) { return "maps/" + layout.name + ".yaml"; }
std::string mesh_path(const Layout& layout) { return "3d-mesh/" + layout.name + ".stl"; }

std::map<std::string, std::string> files_of(const Layout& layout) {
  const Occupancy map = occupancy_of(layout);
  // The keys that FloorPlan-DSL writes, in its order.
  const std::string yaml = fmt::format(
      "free_thresh: 0.196\nimage: {}.pgm\nlaser_height: {}\nnegate: 0\noccupied_thresh: 0.65\norigin: [{}, {}, 0]\n"
      "resolution: {}\n",
      layout.name, laser_height_m, yaml_float(map.origin_m.x), yaml_float(map.origin_m.y), map_cell_m);
  return {{map_path(layout), yaml},
          {"maps/" + layout.name + ".pgm", pgm_bytes(map.shades)},
          {mesh_path(layout), binary_stl(mesh_of(layout))}};
}

}  // namespace cairn::floorplan
