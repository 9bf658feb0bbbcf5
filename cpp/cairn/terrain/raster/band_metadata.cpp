#include "cairn/terrain/raster/band_metadata.hpp"

#include <pugixml.hpp>

#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/files/numerals.hpp"

namespace cairn {
namespace {

/// Both places use the same names, in different letter case.
void take(BandMetadata& band, std::string_view name, std::string_view value) {
  const std::string key = lowercase(name);
  const std::optional<double> number = parse_decimal(value);
  if (key == "nodatavalue") band.no_data = number.value_or(band.no_data);
  if (key == "scale" && number) band.scale = number;
  if (key == "offset" && number) band.offset = number;
  if (key == "unittype") band.metres_per_height_unit = unit_named(lowercase(trim(value)));
}

}  // namespace

std::optional<double> unit_named(std::string_view name) {
  const auto mentions = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (name == "m" || name.starts_with("met")) return 1;
  if (name == "km" || name.starts_with("kilomet")) return 1000;
  if (name == "dm" || name.starts_with("decimet")) return 0.1;
  if (name == "cm" || name.starts_with("centimet")) return 0.01;
  if (name == "mm" || name.starts_with("millimet")) return 0.001;
  if (!mentions("ft") && !mentions("foot") && !mentions("feet")) return std::nullopt;
  return mentions("us") ? metres_per_us_foot : metres_per_foot;
}

void BandMetadata::read_tags(std::string_view no_data_tag, const std::string& metadata_tag) {
  take(*this, "NoDataValue", no_data_tag);
  pugi::xml_document document;
  document.load_string(metadata_tag.c_str());
  for (const pugi::xml_node item : document.document_element().children("Item")) {
    if (item.attribute("sample").as_int(-1) == 0) take(*this, item.attribute("role").value(), item.text().get());
    if (item.attribute("name").value() == std::string_view("MAX_Z_ERROR")) {
      max_error = std::max(0.0, parse_decimal(item.text().get()).value_or(0));
    }
  }
}

void BandMetadata::read_aux_xml(const std::string& xml) {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  const pugi::xml_node root = document.document_element();
  for (const pugi::xml_node item : root.find_child_by_attribute("PAMRasterBand", "band", "1")) {
    take(*this, item.name(), item.text().get());
  }

  std::vector<double> terms;
  for (const std::string_view term : split(root.child_value("GeoTransform"), ", \r\n")) {
    terms.push_back(parse_number(term).value_or(NAN));
  }
  if (terms.size() == 6) lattice = Lattice{{terms[0], terms[3]}, {terms[1], terms[4]}, {terms[2], terms[5]}};
}

}  // namespace cairn
