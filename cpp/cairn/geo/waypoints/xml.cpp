#include "cairn/geo/waypoints/xml.hpp"

#include <array>

#include "cairn/geo/waypoints/xml_nodes.hpp"

namespace cairn::waypoint_formats {

std::vector<std::string> XmlFiles::add(const std::string& path, std::string bytes) {
  const auto file = std::make_shared<File>();
  file->path = path;
  file->text = std::move(bytes);
  if (const pugi::xml_parse_result result = file->document.load_buffer(file->text.data(), file->text.size()); !result) {
    file->at_offset(result.offset + 1, [&] {
      throw Error(ErrorCode::bad_waypoints, "the XML is broken ({}). Check that each tag is closed",
                  lowercase(result.description()));
    });
  }
  files_.push_back(file);
  std::vector<std::string> links;
  for (const pugi::xml_node network_link : descendants(file->document, "networklink")) {
    for (const pugi::xml_node child : network_link.children()) {
      // KML 2.0 called it Url.
      if (tag_of(child) == "link" || tag_of(child) == "url") links.emplace_back(child_text(child, "href"));
    }
  }
  return links;
}

std::string XmlFiles::root_tag() const { return tag_of(files_.at(0)->document.document_element()); }

void XmlFiles::warn_of_unread(std::vector<std::string>& warnings) const {
  if (!unfollowed_links.empty()) {
    warnings.push_back(fmt::format(
        "Links that lead out of the file were not followed: {}. The first is {}. Give what they lead to as well.",
        unfollowed_links.size(), excerpt(unfollowed_links[0])));
  }
  if (!unlinked_paths.empty()) {
    warnings.push_back(fmt::format("KML files that no link in the archive leads to were left out: {}. The first is {}.",
                                   unlinked_paths.size(), excerpt(unlinked_paths[0])));
  }
}

WaypointList XmlFiles::waypoints(Prefer prefer) const {
  const std::string root = root_tag();
  if (root == "gpx") return read_gpx(files_, prefer);
  if (root != "kml" && root != "document" && root != "folder" && root != "placemark") refuse_other_xml(root);
  WaypointList list = read_kml(files_, prefer);
  warn_of_unread(list.warnings);
  return list;
}

ZoneList XmlFiles::shapes() const {
  const std::string root = root_tag();
  if (root == "gpx") return read_gpx_shapes(files_);
  // A bare KML geometry is a zone too. GML has the same elements, but in any system and either order.
  constexpr auto kml_roots = std::to_array<std::string_view>(
      {"kml", "document", "folder", "placemark", "multigeometry", "polygon", "linearring", "linestring"});
  if (std::ranges::count(kml_roots, root) == 0) refuse_other_xml(root);
  ZoneList list = read_kml_shapes(files_);
  warn_of_unread(list.warnings);
  return list;
}

}  // namespace cairn::waypoint_formats
