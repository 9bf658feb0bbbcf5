#include <emscripten/bind.h>

#include "bindings/route/calls.hpp"
#include "bindings/route/live.hpp"
#include "bindings/route/loading.hpp"

EMSCRIPTEN_BINDINGS(route) {
  using namespace cairn::bindings;
  using emscripten::class_;
  using emscripten::function;
  const emscripten::return_value_policy::take_ownership owned;

  class_<Remote>("Remote")
      .smart_ptr<std::shared_ptr<Remote>>("SharedRemote")
      .function("nextRound", &Remote::next_round)
      .function("supply", &Remote::supply)
      .function("fetchWhole", &Remote::fetch_whole)
      .function("plan", &Remote::plan);

  class_<Loading>("Loading")
      .smart_ptr<std::shared_ptr<Loading>>("SharedLoading")
      .function("parts", &Loading::parts)
      .function("merge", &Loading::merge)
      .function("preview", &Loading::preview)
      .function("finish", &Loading::finish, owned);

  class_<Workspace>("Workspace")
      .smart_ptr<std::shared_ptr<Workspace>>("SharedWorkspace")
      .function("info", &Workspace::info)
      .function("plan", &Workspace::start<&Workspace::plan>, owned)
      .function("check", &Workspace::start<&Workspace::check>, owned)
      .function("simulate", &Workspace::start<&Workspace::simulate>, owned)
      .function("draw", &Workspace::start<&Workspace::draw>, owned)
      .function("blockage", &Workspace::start<&Workspace::blockage>, owned)
      .function("stress", &Workspace::start<&Workspace::stress>, owned)
      .function("exportFiles", &Workspace::start<&Workspace::export_files>, owned)
      .function("ground", &Workspace::start<&Workspace::ground>, owned)
      .function("cloud", &Workspace::start<&Workspace::cloud>, owned)
      .function("reach", &Workspace::start<&Workspace::reach>, owned)
      .function("sight", &Workspace::start<&Workspace::sight>, owned)
      .function("suggestRelay", &Workspace::start<&Workspace::suggest_relay>, owned)
      .function("compare", &Workspace::start<&Workspace::compare>, owned)
      .function("drawFriction", &Workspace::start<&Workspace::draw_friction>, owned)
      .function("locate", &Workspace::start<&Workspace::locate>, owned);

  class_<Follower>("Follower").smart_ptr<std::shared_ptr<Follower>>("SharedFollower").function("add", &Follower::add);

  function("installDatabase", &install_database);
  function("openRemote", &Remote::open);
  function("openTerrain", &Loading::open);
  function("decodePart", &start_decoding, owned);
  function("parseWaypoints", &parse_waypoints);
  function("parseRoute", &parse_route);
  function("parseZones", &parse_zones);
  function("parseNmea", &parse_nmea);
  function("followRoute", &Follower::open);
  function("exportZones", &export_zones);
  function("parseRover", &parse_rover);
  function("exportRoute", &export_route);
  function("findCrs", &find_crs);
  function("listTiles", &list_tiles);
  function("example", &example);
}
