#pragma once

#include <array>

#include "bindings/route/workspace.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/terrain/example.hpp"
#include "cairn/terrain/raster/tiles.hpp"

// The core's calls with JavaScript values for arguments.
namespace cairn::bindings {

/// Calls `read_waypoints`, `read_route` or `read_zones` on a `PlaceFile` of web/api/worker/route-module.ts.
template <class Reader>
auto read_place_file(Reader reader, const val& file) {
  ReadContext context{{bytes_from_js(file["shx"]), bytes_from_js(file["dbf"]), bytes_from_js(file["prj"])}};
  if (!file["terrain_bounds"].isUndefined()) {
    const auto [west, south, east, north] = from_js(file["terrain_bounds"]).get<std::array<double, 4>>();
    context.terrain_bounds = {{west, east}, {south, north}};
  }
  return reader(bytes_from_js(file["bytes"]), file["is_local"].as<bool>() ? FrameKind::local : FrameKind::geographic,
                context);
}

inline val parse_waypoints(const val& file) {
  return answer([&] { return to_js(waypoints_json(read_place_file(read_waypoints, file))); });
}

inline val parse_route(const val& file) {
  return answer([&] { return to_js(waypoints_json(read_place_file(read_route, file))); });
}

inline val parse_zones(const val& file) {
  return answer([&] {
    const ZoneList list = read_place_file(read_zones, file);
    return to_js(
        {{"zones", zones_json(list.zones)}, {"warnings", list.warnings}, {"points_left_out", list.points_left_out}});
  });
}

inline val export_zones(const val& zones, const val& soft_zones) {
  return answer([&] {
    return bytes_to_js(zones_geojson(zones_from_json(from_js(zones)), zones_from_json(from_js(soft_zones))));
  });
}

inline val install_database(const val& packed) {
  return answer([&] {
    const std::string frame = bytes_from_js(packed);
    std::string bytes(static_cast<std::size_t>(zstd_stated_size(frame).value_or(0)), '\0');
    zstd_decompress(frame, std::as_writable_bytes(std::span(bytes)));
    val::module_property("FS").call<void>("writeFile", val("/proj.db"), view_of(bytes));
    return val::undefined();
  });
}

inline val parse_rover(const val& text) {
  return answer([&] { return to_js(rover_json(read_rover(bytes_from_js(text)))); });
}

inline val export_route(const val& route, const std::string& format) {
  return answer([&] {
    MemorySink sink;
    route_format(format).write(route_from_json(from_js(route)), sink);
    return bytes_to_js(sink.bytes);
  });
}

inline val find_crs(const std::string& query, std::size_t most) {
  return answer([&] { return to_js(crs_entries_json(search_crs(query, most))); });
}

inline val list_tiles(double lat_deg, double lon_deg, double opposite_lat_deg, double opposite_lon_deg, int zoom) {
  return answer([&] {
    Json tiles = Json::array();
    for (const TileId tile : tiles_covering({lat_deg, lon_deg}, {opposite_lat_deg, opposite_lon_deg}, zoom)) {
      tiles.push_back({{"z", tile.zoom}, {"x", tile.x}, {"y", tile.y}});
    }
    return to_js(tiles);
  });
}

inline val example() {
  return answer([&] {
    MemorySink survey;
    write_example_survey(survey);
    val made = to_js({{"name", example_file_name}, {"waypoints", example_waypoints()}});
    made.set("survey", bytes_to_js(survey.bytes));
    return made;
  });
}

}  // namespace cairn::bindings
