#include "cairn/terrain/catalogue/geojson_index.hpp"

#include "cairn/base/text.hpp"
#include "cairn/files/json.hpp"

namespace cairn {
namespace {

/// Empty unless every corner is a longitude and a latitude.
OutlinePolygon polygon_from(const Json& rings) {
  OutlinePolygon polygon;
  for (const Json& corners : rings) {
    OutlineRing& ring = polygon.emplace_back();
    for (const Json& corner : corners) {
      if (!corner.is_array() || corner.size() < 2 || !corner[0].is_number() || !corner[1].is_number()) return {};
      ring.push_back({corner[0].get<double>(), corner[1].get<double>()});
      if (!Box{{-360, 360}, {-90, 90}}.contains(ring.back())) return {};
    }
  }
  return polygon;
}

std::vector<OutlinePolygon> outline_from(const Json& geometry) {
  const Json& coordinates = member_of(geometry, "coordinates");
  std::vector<OutlinePolygon> outline;
  if (label_in(geometry, "type") == "Polygon") outline.push_back(polygon_from(coordinates));
  if (label_in(geometry, "type") == "MultiPolygon") {
    for (const Json& rings : coordinates) outline.push_back(polygon_from(rings));
  }
  std::erase_if(outline, [](const OutlinePolygon& polygon) { return polygon.empty() || polygon.front().size() < 3; });
  return outline;
}

/// The file's name, or for an `ept.json` its folder's.
std::string name_in_address(std::string_view address) {
  const std::string_view path = path_of_address(address);
  return file_name_of(path.ends_with("/ept.json") ? path.substr(0, path.rfind('/')) : path);
}

std::optional<int> year_of_feature(const Json& properties, std::string_view name) {
  const Json& year = member_of(properties, "year");
  for (const std::string& text : {year.is_null() ? "" : to_text(year), label_in(properties, "date").substr(0, 4)}) {
    if (const std::optional<int> found = flight_year_in(text)) return found;
  }
  return flight_year_in(name);
}

std::optional<double> density_of_feature(const Json& properties, const std::vector<OutlinePolygon>& outline) {
  if (const std::optional<double> given = number_in(properties, "points_per_m2"); given > 0) return given;
  double area_m2 = 0;
  for (const OutlinePolygon& polygon : outline) area_m2 += outline_area_m2(polygon);
  const double count = number_in(properties, "count").value_or(0);
  return count > 0 && area_m2 >= 1 ? std::optional(count / area_m2) : std::nullopt;
}

void add_feature(const Json& feature, std::string_view catalogue, const Box& box_deg, CataloguePage& page) {
  const Json& properties = member_of(feature, "properties");
  const Json& url = member_of(properties, "url");
  const auto address = resolve_address(url.is_string() ? url.get<std::string>() : "", catalogue);
  const std::vector<OutlinePolygon> outline = outline_from(member_of(feature, "geometry"));
  if (!address || outline.empty()) {
    ++page.unusable_count;
    return;
  }
  Listing file{.name = label_in(properties, "name"), .credit = label_in(properties, "credit"), .addresses = {*address}};
  for (const OutlinePolygon& polygon : outline) {
    const Coverage coverage(polygon, box_deg);
    if (coverage.share() == 0) continue;
    file.coverage |= coverage;
    file.outline.push_back(polygon);
  }
  if (file.outline.empty()) return;

  if (file.name.empty()) file.name = name_in_address(*address);
  if (file.credit.empty() && address->find("/usgs-lidar-public/") != std::string::npos) file.credit = usgs_credit;
  file.year = year_of_feature(properties, file.name);
  if (extension_of(path_of_address(*address)).starts_with("tif")) {
    file.kind = SurveyKind::terrain_model;
    if (const std::optional<double> cell_m = number_in(properties, "cell_m"); cell_m > 0) file.cell_m = cell_m;
  } else {
    file.points_per_m2 = density_of_feature(properties, outline);
  }
  page.files.push_back(std::move(file));
}

}  // namespace

CataloguePage read_geojson_index(std::string_view text, std::string_view address, const Box& box_deg) {
  constexpr int feature_depth = 2;
  CataloguePage page;
  bool is_in_features = false;
  // The parser looks through an array again after each object in it, so no array is left to fill with them.
  const Json rest = read_stored_json(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    if (event == Event::key && depth == 1) is_in_features = parsed == "features";
    if (event == Event::array_start) return is_in_features && depth != feature_depth;
    if (event == Event::object_start) return depth == 0 || (is_in_features && depth <= feature_depth + 1);
    if (depth != feature_depth || event == Event::key) return true;
    if (event == Event::object_end) add_feature(parsed, address, box_deg, page);
    return false;
  });
  if (rest.is_discarded()) throw Error(ErrorCode::corrupt_file, "It is not JSON, or was cut short.");
  if (!member_of(rest, "features").is_array()) {
    throw Error(ErrorCode::unsupported_file, "It is not a GeoJSON FeatureCollection.");
  }
  return page;
}

}  // namespace cairn
