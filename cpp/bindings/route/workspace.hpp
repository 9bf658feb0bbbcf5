#pragma once

#include <memory>
#include <optional>

#include "bindings/boundary.hpp"
#include "cairn/rover/check.hpp"
#include "cairn/rover/export.hpp"
#include "cairn/rover/export/layers.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cairn/rover/json/simulation_json.hpp"
#include "cairn/rover/relay.hpp"
#include "cairn/rover/review.hpp"
#include "cairn/rover/stress/stress_output.hpp"
#include "cairn/rover/view/picture.hpp"

namespace cairn::bindings {

/// web/api/types.ts has its twin.
struct View {
  explicit View(Json json)
      : south_west(position_from_json(json["south_west"])),
        north_east(position_from_json(json["north_east"])),
        size{json.value("width_px", 0), json.value("height_px", 0)} {}

  Position south_west;
  Position north_east;
  GridSize size;
};

/// The profile's thousands of numbers do not go through text, which would take longer than finding a dragged route.
inline val route_to_js(Route route) {
  const Profile profile = std::exchange(route.profile, {});
  val result = to_js(route_json(route));
  for (const auto& [name, values] : {std::pair{"distance_m", &profile.distance_m},
                                     {"height_m", &profile.height_m},
                                     {"pitch_deg", &profile.pitch_deg},
                                     {"side_tilt_deg", &profile.side_tilt_deg},
                                     {"margin_m", &profile.margin_m},
                                     {"time_s", &profile.time_s},
                                     {"loss_db", &profile.loss_db}}) {
    result["profile"].set(name, val::global("Array").call<val>("from", array_to_js<double>(*values)));
  }
  return result;
}

/// A site, and the planner for the rover last asked about. Its jobs run one at a time, and each owns a share of it, so
/// handles can be deleted in any order.
class Workspace : public std::enable_shared_from_this<Workspace> {
 public:
  explicit Workspace(Site site) : site_(std::move(site)), info_(site_json(site_)) {}

  [[nodiscard]] val info() const { return to_js(info_); }

  /// Starts one of the jobs below. Each takes one object. `call` has the keys of the caller's options besides.
  template <auto work>
  JsJob start(const val& request, const val& call) {
    return JsJob([](std::shared_ptr<Workspace> self, val request, val call) -> Job<val> {
      self->keys_ = {};
      self->keys_.check(from_js(call), {"the call's options", {"signal", "onProgress"}});
      const val result = co_await ((*self).*work)(from_js(request));
      self->warn_of_keys(result.isArray() ? result[0] : result);
      co_return result;
    }(shared_from_this(), request, call));
  }

  Job<val> plan(Json request) {
    const Mission mission = mission_from_json(request, keys_);
    Planner* planner = co_await planner_for(mission);
    co_return route_to_js(co_await planner->plan(mission.waypoints, mission.options));
  }

  Job<val> check(Json request) {
    const Mission mission = drive_from_json(request["points"], request["limits"], keys_);
    const MoveGraph* graph = co_await costed_graph_for(mission);
    co_return to_js(route_json(co_await check_route(*graph, mission.waypoints, mission.options.heading_deg)));
  }

  Job<val> simulate(Json request) {
    const Mission mission = drive_from_json(request["points"], request["limits"], keys_);
    SimulationOptions options = simulation_options_from_json(request["options"]);
    options.heading_deg = mission.options.heading_deg;
    const MoveGraph* graph = co_await graph_for(mission);
    co_return to_js(simulation_json(co_await cairn::simulate(*graph, mission.waypoints, options)));
  }

  Job<val> draw(Json request) {
    const Planner* planner = co_await planner_for(read_rover(to_text(request["rover"])));
    const View view(request["view"]);
    const Grid<MapPixel> picture = cairn::draw(planner->graph(), view.south_west, view.north_east, view.size);
    co_return bytes_to_js(picture.values().data(), picture.values().size_bytes());
  }

  /// Of the last plan, with its reachable region drawn for the view. Undefined if that plan was not blocked.
  Job<val> blockage(Json request) {
    if (!planner_ || !planner_->blockage()) co_return val::undefined();
    const Blockage& blockage = *planner_->blockage();
    val result = to_js(blockage_json(blockage, site_.frame));
    result.set("reachable", picture_of(blockage.reachable, request));
    co_return result;
  }

  Job<val> stress(Json request) {
    const Mission mission = mission_from_json(request["mission"], keys_);
    const Keys settings{.owner = "the stress test",
                        .settings = {"trials", "seed", "coverage", "min_size_m", "max_size_m"},
                        .code = ErrorCode::bad_setting};
    const StressOptions options = stress_options_from_json(keys_.known(request["options"], settings));
    Planner* planner = co_await planner_for(mission);
    const Stress found = co_await stress_test(*planner, mission.waypoints, mission.options, options);
    val result = to_js(stress_json(found));
    if (request["view"].is_object()) {
      const View view(request["view"]);
      const Grid<std::uint8_t> heat = draw_heat(found, site_.frame, view.south_west, view.north_east, view.size);
      result.set("heat", array_to_js(heat.values()));
    }
    co_return result;
  }

  Job<val> export_files(Json request) {
    keys_.check(request, {"an export", {"name", "mission", "route", "imagery", "track"}});
    if (!request["name"].is_string()) throw Error(ErrorCode::bad_usage, "An export needs a name, such as route.csv.");
    const Mission mission = mission_from_json(request["mission"], keys_);
    const std::optional<Route> route =
        request.contains("route") ? std::optional(route_from_json(request["route"])) : std::nullopt;
    const std::optional<DriveLog> track =
        request["track"].is_null() ? std::nullopt : std::optional(drive_log_from_json(request["track"]));
    Exportable subject{.graph = *co_await costed_graph_for(mission),
                       .mission = mission,
                       .route = route ? &*route : nullptr,
                       .track = track ? &*track : nullptr};
    ReportExtras extras;
    if (route && has_report({request["name"].get<std::string>()}))
      extras = co_await find_report_extras(*planner_, mission, *route, subject.track);
    subject.extras = &extras;
    if (const Json& imagery = request["imagery"]; imagery.is_object()) {
      subject.imagery = {imagery.value("url", ""), imagery.value("max_zoom", subject.imagery.max_zoom),
                         imagery.value("credit", "")};
    }
    val files = val::array();
    for (const auto& [path, bytes, warnings] : cairn::export_files({request["name"].get<std::string>()}, subject)) {
      val file = to_js({{"name", path}, {"warnings", warnings}});
      file.set("data", bytes_to_js(bytes));
      files.call<void>("push", file);
    }
    co_return files;
  }

  Job<val> reach(Json request) {
    Mission mission = mission_from_json(request["mission"], keys_);
    Json& options = request["options"];
    mission.reach = reach_options_from_json(options, keys_, mission.reach.value_or(ReachOptions{}));
    const MoveGraph* graph = co_await costed_graph_for(mission);
    const Reach found = co_await find_reach(*graph, mission);
    val result = to_js(reach_json(found));
    if (options["geojson"] == true) result.set("geojson", bytes_to_js(reach_geojson(found)));
    if (options["geotiff"] == true) {
      MemorySink file;
      write_reach_geotiff(found, site_.frame, file);
      result.set("geotiff", bytes_to_js(file.bytes));
    }
    co_return result;
  }

  Job<val> sight(Json request) {
    Json& options = request["options"];
    keys_.check(options, {"the sight's options", {"view", "geotiff"}});
    const RadioCoverage coverage = co_await RadioCoverage::find(site_, radio_from_json(request["radio"], keys_));
    val result = to_js(sight_json(coverage));
    if (options["view"].is_object()) result.set("picture", picture_of(coverage.dark_loss_db(), options["view"]));
    if (options["geotiff"] == true) {
      MemorySink file;
      write_sight_geotiff(coverage, site_.frame, file);
      result.set("geotiff", bytes_to_js(file.bytes));
    }
    co_return result;
  }

  Job<val> suggest_relay(Json request) {
    keys_.check(request, {"a relay's options", {"mast_m"}, {"route"}});
    const Route route = route_from_json(request["route"]);
    const Json& mast_m = request["mast_m"];
    if (!mast_m.is_null() && !mast_m.is_number()) throw Error(ErrorCode::bad_usage, "mast_m must be a number.");
    const MoveGraph* graph = co_await costed_graph_for(limits_of(route));
    const std::optional<RelaySpot> relay = co_await cairn::suggest_relay(
        *graph, route, mast_m.is_null() ? std::nullopt : std::optional(mast_m.get<double>()));
    co_return relay ? to_js(relay_json(*relay)) : val::undefined();
  }

  Job<val> compare(Json request) {
    const DriveLog track = drive_log_from_json(request["track"]);
    const std::optional<Route> route =
        request["route"].is_null() ? std::nullopt : std::optional(route_from_json(request["route"]));
    Planner* planner = co_await planner_for(route ? route->rover : track.mission.value_or(Mission{}).rover);
    co_return to_js(comparison_json(co_await review_track(*planner, track, route ? &*route : nullptr)));
  }

  Job<val> draw_friction(Json view) const {
    co_return picture_of(site_.friction ? friction_levels(*site_.friction) : Grid<std::uint8_t>(), view);
  }

  Job<val> ground(Json request) {
    const MoveGraph* graph = co_await graph_for(drive_from_json(Json::array(), request["limits"], keys_));
    const Ground ground = sample_ground(*graph, request.value("most_cells", HUGE_VAL));
    const GridSize size = ground.height_m.size();
    val result = to_js({{"name", site_.facts.name},
                        {"cells", {size.cols, size.rows}},
                        {"cell_m", {ground.cell_m.x, ground.cell_m.y}},
                        {"warnings", Json::array()}});
    result.set("height_m", array_to_js(ground.height_m.values()));
    result.set("drivability", bytes_to_js(ground.drivability.values().data(), size.cell_count()));
    co_return result;
  }

  Job<val> cloud(Json rover) {
    const Planner* planner = co_await planner_for(read_rover(to_text(rover)));
    const Cloud cloud = describe_cloud(planner->graph());
    val result = val::object();
    result.set("position_m", array_to_js<float>(cloud.position_m));
    result.set("las_class", array_to_js<std::uint8_t>(cloud.las_class));
    result.set("drivability", bytes_to_js(cloud.drivability.data(), cloud.drivability.size()));
    co_return result;
  }

  /// As metres east and north of the grid's corner.
  Job<val> locate(Json positions) const {
    Json points = Json::array();
    for (const Waypoint& waypoint : waypoints_from_json(positions)) {
      const Vec2 point_m = site_.frame.grid_point_of(waypoint.position).value_or(Vec2{NAN, NAN}) * site_.frame.cell_m();
      points.push_back({point_m.x, point_m.y});
    }
    co_return to_js(points);
  }

 private:
  [[nodiscard]] val picture_of(const Grid<std::uint8_t>& layer, const Json& view_json) const {
    const View view(view_json);
    const Grid<std::uint8_t> picture = draw_mask(site_.frame, layer, view.south_west, view.north_east, view.size);
    return array_to_js(picture.values());
  }

  /// Adds to the result's `warnings`, if it has that list.
  void warn_of_keys(const val& result) const {
    if (result.isUndefined() || !result["warnings"].isArray()) return;
    for (const std::string& warning : keys_.warnings()) result["warnings"].call<void>("push", to_js(warning));
  }

  Job<Planner*> planner_for(Rover rover) {
    if (!planner_) planner_.emplace(co_await Planner::create(site_, rover));
    co_await planner_->set_rover(rover);
    co_return &*planner_;
  }

  Job<Planner*> planner_for(Mission mission) {
    Planner* planner = co_await planner_for(mission.rover);
    co_await planner->set_zones(mission.options.zones);
    co_return planner;
  }

  Job<const MoveGraph*> graph_for(Mission mission) { co_return &(co_await planner_for(std::move(mission)))->graph(); }

  /// With the mission's soft zones and radio too. Work that has no use for those leaves the last plan's in place.
  Job<const MoveGraph*> costed_graph_for(Mission mission) {
    Planner* planner = co_await planner_for(mission.rover);
    co_await set_mission(*planner, std::move(mission));
    co_return &planner->graph();
  }

  Site site_;
  Json info_;
  std::optional<Planner> planner_;
  /// Of the job under way.
  KeyCheck keys_;
};

}  // namespace cairn::bindings
