#include "cairn/terrain/sidecar.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"

namespace cairn {
namespace {

constexpr auto suffixes = std::to_array<std::string_view>({".prj", ".tfw", ".aux.xml", ".msk"});

/// "dem.prj" and "dem.tif.msk" both belong to "dem.tif".
std::array<std::string, 2> names_for(std::string_view path, std::string_view suffix) {
  return {lowercase(path).append(suffix), lowercase(path.substr(0, path.rfind('.'))).append(suffix)};
}

/// ArcInfo's older .prj is "key value" lines and not WKT. Grids still ship with it, nearly always UTM or degrees.
DeclaredCrs parse_arcinfo_prj(const std::string& lowercase_text) {
  std::map<std::string_view, std::string_view> keys;
  for (const std::string_view line : lines_of(lowercase_text)) {
    if (const auto words = split(line, " \t"); words.size() > 1) keys[words[0]] = words[1];
  }
  DeclaredCrs declared{.problem = "its .prj is in ArcInfo's old form, which is read only for UTM and degrees"};
  const std::map<std::string_view, std::string_view> datums{{"wgs84", "WGS84"}, {"nad83", "NAD83"}, {"nad27", "NAD27"}};
  if (const auto datum = datums.find(keys["datum"]); datum != datums.end()) {
    const double zone = parse_number(keys["zone"]).value_or(0);
    const bool is_south = zone < 0 || parse_number(keys["yshift"]).value_or(0) != 0;
    if (keys["projection"] == "geographic") declared = parse_crs(fmt::format("+proj=longlat +datum={}", datum->second));
    if (keys["projection"] == "utm" && keys["units"] == "meters") {
      declared = parse_crs(
          fmt::format("+proj=utm +zone={} {} +datum={}", std::abs(zone), is_south ? "+south" : "", datum->second));
    }
  }
  if (keys["units"] == "feet") declared.metres_per_unit = metres_per_us_foot;
  if (keys["zunits"] == "feet") declared.metres_per_height_unit = metres_per_us_foot;
  if (keys["zunits"] == "meters") declared.metres_per_height_unit = 1;
  return declared;
}

}  // namespace

bool is_sidecar(std::string_view path) {
  return std::ranges::any_of(suffixes,
                             [lower = lowercase(path)](std::string_view suffix) { return lower.ends_with(suffix); });
}

std::vector<std::string> sidecar_names(std::string_view path) {
  std::vector<std::string> names;
  for (const std::string_view suffix : suffixes) std::ranges::move(names_for(path, suffix), std::back_inserter(names));
  return names;
}

Sidecars::Sidecars(const FileTree& files) : files_(files) {
  for (const std::string& path : files.paths()) {
    if (is_sidecar(path)) paths_by_lowercase_.emplace(lowercase(path), path);
  }
}

std::optional<std::string> Sidecars::find(std::string_view path, std::string_view suffix) const {
  std::array<std::string, 2> names = names_for(path, suffix);
  // Of two, the first by name is taken.
  std::ranges::sort(names);
  for (const std::string& name : names) {
    if (const auto found = paths_by_lowercase_.find(name); found != paths_by_lowercase_.end()) return found->second;
  }
  return std::nullopt;
}

std::string Sidecars::read(std::string_view path, std::string_view suffix) const {
  const std::optional<std::string> found = find(path, suffix);
  return found ? std::string(without_byte_order_mark(files_.open(*found)->read_all(20'000'000))) : "";
}

DeclaredCrs Sidecars::crs(std::string_view path) const {
  const std::string text = read(path, ".prj");
  if (text.empty()) return aux_xml_crs(path);
  const std::string lower = lowercase(trim(text));
  return lower.starts_with("projection") ? parse_arcinfo_prj(lower) : parse_crs(text);
}

DeclaredCrs Sidecars::aux_xml_crs(std::string_view path) const {
  pugi::xml_document document;
  document.load_string(read(path, ".aux.xml").c_str());
  const pugi::xml_node root = document.document_element();
  const pugi::xml_node esri = root.find_child_by_attribute("Metadata", "domain", "xml:ESRI").child("GeodataXform");
  std::string_view text = esri.child("SpatialReference").child_value("WKT");
  if (text.empty()) text = root.child_value("SRS");
  return text.empty() ? DeclaredCrs() : parse_crs(text);
}

}  // namespace cairn
