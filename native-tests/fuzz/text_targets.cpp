// What people write by hand, and the small files of the obstacle tools.
#include "cairn/base/text.hpp"
#include "cairn/files/pgm.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/floorplan/plan.hpp"
#include "cairn/floorplan/variants.hpp"
#include "cairn/geo/internal/coordinates.hpp"
#include "cairn/geo/waypoints/read.hpp"
#include "cairn/maze/maze.hpp"
#include "cairn/maze/scene_file.hpp"
#include "cairn/obstacles/internal/stored_scene.hpp"
#include "cairn/obstacles/moving_ai.hpp"
#include "cairn/obstacles/route_file.hpp"
#include "cairn/obstacles/selection.hpp"
#include "cairn/rover/rover.hpp"
#include "cairn/terrain/catalogue/search.hpp"
#include "cairn/variation/campaign.hpp"
#include "cairn/variation/map.hpp"
#include "cairn/variation/output.hpp"
#include "floorplan/plans.hpp"
#include "fuzz/target.hpp"
#include "support/nmea.hpp"

namespace cairn::fuzz {
namespace {

Texts in_tests(const std::string& path) { return literals_in(in_project("native-tests/" + path)); }

Texts operator+(Texts first, const Texts& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The page's example scenarios, a plan that is quick to draw, and a map of that.
const Files& examples() {
  static const Files files = [] {
    Files found{{"shop.fpm", test::shop_fpm()},
                {"shop.variation", "import 'shop.fpm' door: uniform([0.9, 1.2])"},
                {"site.yaml", "image: site.pgm\nresolution: 0.5\norigin: [0, 0, 0]"},
                {"site.pgm", pgm_bytes(Grid<std::uint8_t>({40, 30}, 255))}};
    for (const auto& [path, text] : test::files_at(in_project("web/scenarios/examples"))) {
      found[file_name_of(path)] = text;
    }
    return found;
  }();
  return files;
}

Texts examples_of(std::string_view extension) {
  Texts texts;
  for (const auto& [name, text] : examples()) {
    if (extension_of(name) == extension) texts.push_back(text);
  }
  return texts;
}

MemoryTree among_examples(const std::string& name, std::string_view text) {
  Files files = examples();
  files[name] = text;
  return MemoryTree(std::move(files));
}

void read_coordinates(std::string_view input) {
  looks_like_coordinates(input);
  for (const BarePair order : {BarePair::lat_lon, BarePair::lon_lat, BarePair::x_y}) {
    attempt([&] { find_position(input, order); });
  }
  for (const Axis axis : {Axis::latitude, Axis::longitude}) attempt([&] { parse_angle(input, axis); });
  parse_ordinate(input);
}

void read_places(std::string_view input) {
  const FrameKind frame = input.size() % 4 == 0 ? FrameKind::local : FrameKind::geographic;
  attempt([&] { read_waypoints(input, frame); });
  attempt([&] { read_route(input, frame); });
  read_zones(input, frame);
}

/// Each line is given its checksum, which would otherwise turn every change away.
void read_nmea(std::string_view input) {
  std::string log;
  for (const std::string_view line : lines_of(input)) log += test::nmea_sentence(line);
  read_route(log, FrameKind::geographic);
}

Texts nmea_seeds() {
  return {
      "GPGGA,235959.50,3824.3810,N,11047.5170,W,4,12,0.8,1370.2,M,-21.0,M,,\n"
      "GNGST,235959.50,1.1,0.4,0.3,12.0,0.35,0.32,0.9\n"
      "GNRMC,000000.50,A,3824.3815,N,11047.5170,W,1.9,0.0,010126,,,A\nGPGLL,3824.3820,N,11047.5170,W,000001,V"};
}

void read_shapefile(std::string_view input) {
  Files files = unbundle(input);
  const ReadContext context{{files["pit.shx"], files["pit.dbf"], files["pit.prj"]}};
  attempt([&] { read_waypoints(files["pit.shp"], FrameKind::local, context); });
  read_zones(files["pit.shp"], FrameKind::geographic, context);
}

std::string zone_fixture(const std::string& name) { return test::read_file(test::fixture("zones/" + name)); }

Texts shapefile_seeds() {
  Texts seeds;
  for (const std::string stem : {"pit", "islands", "posts"}) {
    Files files{{"pit.shp", zone_fixture(stem + ".shp")}};
    seeds.push_back(bundle(files));
    for (const std::string extension : {".shx", ".dbf", ".prj"})
      files["pit" + extension] = zone_fixture(stem + extension);
    seeds.push_back(bundle(files));
  }
  return seeds;
}

/// The archive is made here, since a checksum would stop every change to one.
void read_zipped_places(std::string_view input) {
  MemorySink archive;
  write_zip(unbundle(input), archive);
  read_places(archive.bytes);
}

Texts zipped_place_seeds() {
  const std::string link = "<kml><NetworkLink><Link><href>layers/../a%20b.kml</href></Link></NetworkLink></kml>";
  const std::string line = "<kml><LineString><coordinates>1,2 3,4</coordinates></LineString></kml>";
  return shapefile_seeds() + Texts{bundle({{"a b.kml", line}, {"A.kml", link}})};
}

void draw(const floorplan::Model& model) {
  Warnings warnings;
  floorplan::files_of(floorplan::build(model, warnings));
}

void read_fpm(std::string_view input) { draw(floorplan::read_model(among_examples("a.fpm", input), {"a.fpm"})); }

void read_variation(std::string_view input) {
  const floorplan::Variants variants(among_examples("a.variation", input), {"a.variation"});
  Remarks warnings;
  floorplan::lay_out(variants.draw(1), warnings);
}

void read_vast(std::string_view input) {
  const MemoryTree files = among_examples("a.vast", input);
  const std::optional<variation::Campaign> campaign = briefly(variation::expand(files, "a.vast"));
  if (!campaign) return;
  for (const variation::Block& block : campaign->blocks) {
    if (!block.configurations.empty()) variation::scenario_config(block.scenario, block.configurations.back());
  }
}

/// The tests give lists of variations, and the examples whole files, which are quicker on the small map.
Texts vast_seeds() {
  Texts seeds = examples_of("vast");
  seeds.emplace_back(
      "search: {strategy: random, per_batch: 2, budget: [batches: 2], parameters: [a: $a, map_file: site.yaml], "
      "search_space: {a: {type: int, low: 1, high: 9, step: 2, log: true}, b: {<<: {type: choice}, values: [x, "
      "[1]]}}}");
  for (const std::string& text : examples_of("vast")) {
    seeds.push_back(replace_all(replace_all(text, "clinic.", "shop."), "path_length: ", "path_length: 4 #"));
  }
  for (const std::string& variations : in_tests("variation")) {
    if (variations.find("Variation") == std::string::npos) continue;
    seeds.push_back("configuration: [{name: g, parameters: [{map_file: site.yaml}], variations: [" + variations +
                    "]}]\nexecution: {scenario_file: navigate.osc}");
  }
  return seeds;
}

void read_ros_map(std::string_view input) { variation::read_map(MemoryTree(unbundle(input)), {"site.yaml"}); }

Texts ros_map_seeds() {
  const std::string rest = "\nresolution: 0.05\norigin: [1, 2, 0.5]\nnegate: 0\nfree_thresh: 0.2\nmode: trinary";
  return {bundle({{"site.yaml", "image: a.pgm" + rest}, {"a.pgm", "P2 2 2 255 0 100 200 255"}}),
          bundle({{"site.yaml", "image: a.png" + rest}, {"a.png", test::read_file(test::fixture("map.png"))}})};
}

void read_moving_ai(std::string_view input) {
  attempt([&] { obstacles::read_moving_ai_map(input); });
  obstacles::read_scenarios(input, {3, 2});
}

Texts moving_ai_seeds() {
  return {"type octile\nheight 2\nwidth 3\nmap\n.@.\nGST\n", "version 1\n0\ta.map\t3\t2\t0\t0\t2\t1\t2.41\n"};
}

Texts pgm_seeds() {
  return {pgm_bytes(Grid<std::uint8_t>({3, 2}, 200)), "P2\n# plain\n2 2\n15\n0 3 7 15\n", "P5 2 1 65535\r\nabcd"};
}

void read_catalogue(std::string_view input) {
  const SurveySearch search({0, 0, 1, 1});
  for (const char* address : {"https://example.org/index.geojson", "https://example.org/products"}) {
    const CatalogueReplies replies{address, {{std::string(input)}}};
    if (!search.next_page(replies)) attempt([&] { to_text(found_surveys_json(search.find({replies}))); });
  }
}

Texts catalogue_seeds() {
  return {R"({"features": [{"properties": {"name": "a_2018", "url": "a/ept.json", "count": 9},
              "geometry": {"type": "MultiPolygon", "coordinates": [[[[0, 0], [2, 0], [0.5, 0.5]]]]}}]})",
          R"({"total": 1, "items": [{"downloadURL": "https://example.org/Projects/a/TIFF/b.tif",
              "boundingBox": {"minX": 0, "maxX": 1, "minY": 0, "maxY": 1}}]})"};
}

void read_settings(std::string_view input) {
  attempt([&] { read_rover(input); });
  attempt([&] { obstacles::validate(obstacles::read_settings(input)); });
  const maze::Maze built(maze::read_scene(input));
}

Texts settings_seeds() {
  return Texts{obstacles::as_config({}), "rover:\n  width_m: 0,8\n  k_neighbors: 12"} + in_tests("maze/files_test.cpp");
}

/// The tensor is made here, so that the metadata is what varies.
void read_stored_scene(std::string_view input) {
  attempt([&] { obstacles::read_route_csv(input); });
  attempt([&] { obstacles::read_splits(input); });
  attempt([&] { obstacles::read_indices(input); });
  attempt([&] { obstacles::ScenePaths::of_metadata(input); });
  constexpr std::size_t cells = std::size_t{obstacles::min_scene_side} * obstacles::min_scene_side;
  static const std::string tensor = zstd_compress(std::string(cells * sizeof(obstacles::TensorCell), '\0'), 1);
  const obstacles::ScenePaths paths;
  obstacles::read_scene(MemoryTree({{paths.metadata(), std::string(input)}, {paths.tensor(), tensor}}), paths);
}

Texts stored_scene_seeds() {
  MemoryFolder folder;
  obstacles::write_scenes(obstacles::Terrain::built_in(), {.side = obstacles::min_scene_side}, {0}, folder).finish();
  Texts seeds{"train=80,test=20", "0-99,250", "Title\n,col,row\n0,4,3\n"};
  for (const auto& [path, bytes] : folder.files) seeds.insert(seeds.end(), {path, bytes});
  return seeds;
}

}  // namespace

std::vector<Target> text_targets() {
  return {
      {"coordinates",
       read_coordinates,
       [] { return in_tests("geo/waypoint_text_test.cpp"); },
       {"geo/internal/coordinates.cpp", "geo/internal/coordinate_tokens.cpp", "geo/internal/mgrs.cpp"}},
      {"waypoints",
       read_places,
       [] { return in_tests("geo") + Texts{test::read_file(test::fixture("post.kmz"))}; },
       {"geo/waypoints"}},
      {"shapefile", read_shapefile, shapefile_seeds, {"geo/waypoints/shapefile.cpp", "geo/waypoints/layer.cpp"}},
      {"geopackage", read_places, [] { return Texts{zone_fixture("site.gpkg")}; }, {"geo/waypoints/geopackage.cpp"}},
      {"zipped-places", read_zipped_places, zipped_place_seeds, {"geo/waypoints/archive.cpp", "geo/waypoints/kml.cpp"}},
      {"nmea", read_nmea, nmea_seeds, {"geo/nmea.cpp"}},
      {"fpm", read_fpm, [] { return examples_of("fpm"); }, {"floorplan"}},
      {"variation", read_variation, [] { return examples_of("variation"); }, {"floorplan/variants.cpp"}},
      {"vast", read_vast, vast_seeds, {"variation"}},
      {"ros-map", read_ros_map, ros_map_seeds, {"variation/map.cpp"}},
      {"moving-ai", read_moving_ai, moving_ai_seeds, {"obstacles/moving_ai.cpp"}},
      {"pgm", [](std::string_view input) { read_pgm(input); }, pgm_seeds, {"files/pgm.cpp"}},
      {"catalogue", read_catalogue, catalogue_seeds, {"terrain/catalogue"}},
      {"settings", read_settings, settings_seeds, {"maze/scene_file.cpp", "maze/scene.hpp", "rover/rover.hpp"}},
      {"scene", read_stored_scene, stored_scene_seeds, {"obstacles/internal/stored_scene.cpp"}},
  };
}

}  // namespace cairn::fuzz
