#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/json/json_parts.hpp"

namespace cairn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(PointFacts, total, ground, dropped, ground_spacing_m, noise_m,
                                                  smallest_step_m)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(CrsEntry, code, name, area)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Thinning, cell_m, points_per_cell)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SiteSource, name, address, credit)

using namespace json_parts;

Json site_json(const Site& site) {
  const SiteFacts& facts = site.facts;
  const Georeference& georeference = site.frame.georeference();
  const std::optional<Crs>& crs = georeference.crs();
  const Box& box = facts.bounds;
  const Vec2 size_m =
      box.size() * Vec2{georeference.length_m(box.centre(), {1, 0}), georeference.length_m(box.centre(), {0, 1})};
  const GridSize size = site.size();
  const std::array corners{Cell{0, 0}, Cell{size.cols, 0}, Cell{size.cols, size.rows}, Cell{0, size.rows}};
  const DatumShift& shift = georeference.datum_shift();
  const std::optional<Vec2>& offset_m = facts.datum_offset_m;
  const Json datum{{"operation", shift.operation},
                   {"accuracy_m", shift.accuracy_m},
                   {"offset_m", offset_m ? Json{offset_m->x, offset_m->y} : Json()}};
  KeyCheck keys;
  const Json mission = site.saved_mission.empty() ? Json() : mission_json(saved_mission(site, keys));
  std::vector<std::string> warnings = facts.warnings;
  warnings.insert(warnings.end(), keys.warnings().begin(), keys.warnings().end());
  const std::optional<DriveLog> track = saved_track(site);
  Json friction;
  if (site.friction) {
    friction = {{"name", site.friction->name},
                {"max_factor", std::ranges::max(site.friction->factors.values())},
                {"covered_share", site.friction->covered_share}};
    warnings.insert(warnings.end(), site.friction->warnings.begin(), site.friction->warnings.end());
  }
  return {
      {"name", facts.name},
      {"center", crs ? position_json(georeference.position_of(box.centre())) : Json()},
      {"size_m", {size_m.x, size_m.y}},
      {"height_m", {facts.height_m.low, facts.height_m.high}},
      {"crs", crs ? Json(crs->code_or_name()) : Json()},
      {"crs_name", crs ? Json(crs->name()) : Json()},
      {"datum", crs ? datum : Json()},
      {"outline",
       list_of(corners, [&](Cell corner) { return position_json(site.frame.position_of(as_vector(corner))); })},
      {"bounds", {box.x.low, box.y.low, box.x.high, box.y.high}},
      {"cells", {size.cols, size.rows}},
      {"cell_m", {site.frame.cell_m().x, site.frame.cell_m().y}},
      {"known_share", site.known_share()},
      {"points", facts.points},
      {"nodes", site.nodes ? joined(site.nodes->thinning, {{"count", site.nodes->points.size()},
                                                           {"has_edges", !site.nodes->edges.first.empty()}})
                           : Json()},
      {"mission", mission},
      {"track", track ? drive_log_json(*track) : Json()},
      {"friction", friction},
      {"assumptions", facts.assumptions},
      {"warnings", warnings},
      {"sources", facts.sources},
  };
}

Json crs_entries_json(const std::vector<CrsEntry>& entries) { return entries; }

LoadOptions load_options_from_json(const Json& json) {
  LoadOptions options;
  for (const auto& [key, value] : json.items()) {
    const auto take = [&, &key = key, &value = value]<class T>(std::string_view name, T& option) {
      if (key != name) return false;
      reading(name, [&] {
        if constexpr (requires { option.has_value(); }) {
          option = value.template get<typename T::value_type>();
        } else {
          value.get_to(option);
        }
      });
      return true;
    };
    if (!take("crs", options.crs) && !take("z_unit", options.z_unit) && !take("encoding", options.encoding) &&
        !take("zoom", options.zoom) && !take("cell_m", options.cell_m) && !take("bounds", options.bounds) &&
        !take("offset_m", options.offset_m) && !take("ignore_classes", options.ignore_classes) &&
        !take("nodes", options.nodes) && !take("sources", options.sources)) {
      throw Error(ErrorCode::bad_usage, "{} is not an option for loading terrain.", excerpt(key));
    }
  }
  return options;
}

}  // namespace cairn
