#pragma once

#include <algorithm>
#include <span>

#include <pugixml.hpp>

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/xml.hpp"

// What the readers of GPX and KML share.
namespace cairn::waypoint_formats {

struct XmlFiles::File {
  std::string path;
  std::string text;
  pugi::xml_document document;

  /// Runs `work`, naming the line at `offset` in its errors. The line is counted only then.
  template <class Work>
  void at_offset(std::ptrdiff_t offset, Work work) const {
    try {
      work();
    } catch (const Error&) {
      const std::size_t line = lines_of(std::string_view(text).substr(0, static_cast<std::size_t>(offset))).size();
      at(path.empty() ? "Line" : path + ", line", line, [] { throw; });
    }
  }
};

using ParsedFiles = std::span<const std::shared_ptr<const XmlFiles::File>>;

/// In lower case, without a namespace prefix.
inline std::string tag_of(pugi::xml_node node) {
  const std::string_view name = node.name();
  return lowercase(name.substr(name.find(':') + 1));
}

inline std::vector<pugi::xml_node> descendants(pugi::xml_node root, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  std::ignore = root.find_node([&](pugi::xml_node node) {
    if (tag_of(node) == tag) found.push_back(node);
    return false;
  });
  return found;
}

inline std::string_view child_text(pugi::xml_node parent, std::string_view tag) {
  return trim(parent.find_child([&](pugi::xml_node child) { return tag_of(child) == tag; }).text().get());
}

inline std::vector<pugi::xml_node> descendants(ParsedFiles files, std::string_view tag) {
  std::vector<pugi::xml_node> found;
  for (const auto& file : files) std::ranges::copy(descendants(file->document, tag), std::back_inserter(found));
  return found;
}

/// Runs `work`, naming the file and the line of `node` in its errors.
template <class Work>
void at_node(ParsedFiles files, pugi::xml_node node, Work work) {
  try {
    work();
  } catch (const Error&) {
    const auto holds_node = [&](const auto& file) { return file->document.root() == node.root(); };
    (*std::ranges::find_if(files, holds_node))->at_offset(node.offset_debug(), [] { throw; });
  }
}

WaypointList read_gpx(ParsedFiles files, Prefer prefer);
ZoneList read_gpx_shapes(ParsedFiles files);
WaypointList read_kml(ParsedFiles files, Prefer prefer);
ZoneList read_kml_shapes(ParsedFiles files);

}  // namespace cairn::waypoint_formats
