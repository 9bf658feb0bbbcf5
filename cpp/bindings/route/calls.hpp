#pragma once

#include <array>
#include <cstring>
#include <memory>

#include "bindings/route/workspace.hpp"
#include "cairn/base/text.hpp"
#include "cairn/terrain/example.hpp"
#include "cairn/terrain/loader.hpp"
#include "cairn/terrain/raster/tiles.hpp"

// The core's calls with JavaScript values for arguments. A job owns a share of all that it uses, so handles can be
// deleted in any order.
namespace cairn::bindings {

class Loading : public std::enable_shared_from_this<Loading> {
 public:
  Loading(const val& files, const val& options)
      : files_(files), loader_(files_, load_options_from_json(from_js(options))) {}

  static val open(const val& files, const val& options) {
    return answer([&] { return std::make_shared<Loading>(files, options); });
  }

  [[nodiscard]] val parts() const {
    val parts = val::array();
    for (const auto& [path, task] : loader_.parts()) {
      val part = to_js({{"path", path}, {"points", task.point_count}});
      part.set("task", bytes_to_js(&task, sizeof task));
      parts.call<void>("push", part);
    }
    return parts;
  }

  val merge(std::size_t part, const val& bins) {
    return answer([&] {
      loader_.merge(part, PointBins::from_bytes(bytes_from_js(bins)));
      return val::undefined();
    });
  }

  [[nodiscard]] val preview() const {
    return answer([&] {
      const auto [cell_m, height_m] = loader_.preview();
      const Grid<MapPixel> picture = draw_heights(height_m, cell_m);
      val result = to_js({{"width_px", picture.size().cols}, {"height_px", picture.size().rows}});
      result.set("pixels", bytes_to_js(picture.values().data(), picture.values().size_bytes()));
      return result;
    });
  }

  JsJob finish() { return JsJob(finishing(shared_from_this())); }

 private:
  static Job<val> finishing(std::shared_ptr<Loading> self) {
    Site site = co_await self->loader_.finish();
    co_return val(std::make_shared<Workspace>(std::move(site)));
  }

  JsTree files_;
  SiteLoader loader_;
};

inline JsJob decode_part(const std::string& path, const val& file, const std::string& task_bytes) {
  static_assert(std::is_trivially_copyable_v<DecodeTask>);
  DecodeTask task;
  std::memcpy(&task, task_bytes.data(), std::min(task_bytes.size(), sizeof task));
  return JsJob([](std::string name, JsSource source, DecodeTask task) -> Job<val> {
    Job<PointBins> decoding = decode(source, task);
    while (!decoding.step({})) co_yield decoding.progress();
    co_return bytes_to_js(in_file(name, [&] { return decoding.finish(); }).to_bytes());
  }(file_name_of(path), JsSource(file), task));
}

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

inline val export_zones(const val& zones) {
  return answer([&] { return bytes_to_js(zones_geojson(zones_from_json(from_js(zones)))); });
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
