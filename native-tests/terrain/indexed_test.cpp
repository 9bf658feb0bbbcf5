// Reading only the box, of the survey that `peers/make_indexed_fixtures.py` wrote in each format.
#include <algorithm>

#include "cairn/base/json.hpp"
#include "cairn/base/random.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/terrain/lidar/las_header.hpp"
#include "cairn/terrain/site_file.hpp"
#include "support/checks.hpp"
#include "support/remote_host.hpp"
#include "support/sites.hpp"

namespace cairn::test {
namespace {

constexpr Vec2 survey_corner{518'000, 4'253'000};

/// In metres from the survey's south-west corner. It is 60 m square.
LoadOptions survey_box(double west, double south, double east, double north) {
  const auto [x, y] = survey_corner;
  return {.bounds = {{x + west, y + south, x + east, y + north}}};
}

const LoadOptions small_box = survey_box(2, 2, 14, 14);
const LoadOptions wide_box = survey_box(1, 1, 59, 59);
const LoadOptions box_in_degrees{.bounds = {{38.42515, -110.79372, 38.42550, -110.79320}}};

bool is_known_at(const Site& site, Vec2 from_corner) {
  return site.is_known(cell_at(site.frame.lattice().to_grid(survey_corner + from_corner)));
}

std::string address_of_fixture(const std::string& name) { return name.starts_with("ept") ? name + "/ept.json" : name; }

Site load_remote(Files files, const std::string& name, const LoadOptions& options) {
  return RemoteHost(std::move(files)).load({address_of_fixture(name)}, options);
}

Site load_remote(const std::string& name, const LoadOptions& options) {
  return load_remote(indexed_files(name), name, options);
}

template <class Edit>
void edit_json(std::string& text, Edit edit) {
  Json json = Json::parse(text);
  edit(json);
  text = json.dump();
}

/// Where in `paged.copc.laz` the hierarchy lists a node, or a page.
std::size_t place_of_entry(const std::string& copc, std::array<std::int32_t, 4> key, bool is_page = false) {
  for (auto place = value_at<std::uint64_t>(copc, 235) + 60; place < copc.size(); place += sizeof(CopcEntry)) {
    const auto entry = value_at<CopcEntry>(copc, place);
    if (entry.key == key && (entry.points < 0) == is_page) return place;
  }
  throw std::logic_error("There is no such entry.");
}

template <class Edit>
void edit_entry(std::string& copc, std::size_t place, Edit edit) {
  auto entry = value_at<CopcEntry>(copc, place);
  edit(entry);
  copc.replace(place, sizeof entry, bytes_of(std::array{entry}));
}

/// Node 2-1-1-1 lies from 14.5 to 30 m along each axis.
void check_only_one_node_is_unknown(const Site& site, const std::string& cause) {
  const Site sound = load(indexed_files("survey.laz"), wide_box);
  REQUIRE(site.size() == sound.size());
  int unknown = 0;
  for (std::size_t index = 0; index < site.size().cell_count(); ++index) {
    const Cell cell = site.size().cell_of(index);
    const bool is_lost = Box{{14, 30}, {14, 30}}.contains(site.frame.lattice().to_crs(centre_of(cell)) - survey_corner);
    unknown += is_lost && !site.is_known(cell) ? 1 : 0;
    if (!is_lost && site.is_known(cell) != sound.is_known(cell)) FAIL("Other ground has changed.");
  }
  CHECK(unknown == 16 * 16);
  CHECK_THAT(site.facts.warnings.at(0), Matches("1 piece of the terrain is missing or damaged.*" + cause + ".*"));
}

TEST_CASE("A box of COPC or EPT is the same ground as that box of the plain LAZ, at hand or at an address") {
  const std::string name = GENERATE("survey.copc.laz", "paged.copc.laz", "ept-laszip", "ept-binary", "ept-zstandard");
  CAPTURE(name);
  const Files plain = indexed_files("survey.laz");
  const Files files = indexed_files(name);
  Random random(1);
  for (int trial = 0; trial <= trials(3); ++trial) {
    // Halves of a metre put some edges of the box on those of nodes.
    const auto [west, south] = std::pair(random.below(90) / 2.0 - 5, random.below(90) / 2.0 - 5);
    const LoadOptions options =
        trial == 0 ? LoadOptions() : survey_box(west, south, west + random.uniform(10, 30), south + 15.5);
    CAPTURE(trial, west, south);
    const Site expected = load(plain, options);
    for (const Site& site : {load(files, options, 2), load_remote(files, name, options)}) {
      CHECK(same_raster(site, expected));
      CHECK(site.facts.points.value().total == expected.facts.points.value().total);
      CHECK(site.facts.points.value().dropped == expected.facts.points.value().dropped);
      CHECK(site.facts.warnings == expected.facts.warnings);
      CHECK(site.facts.name == name);
    }
  }
}

TEST_CASE("Only the nodes under the box are read, and their size is known before they are fetched") {
  const std::string name = GENERATE("paged.copc.laz", "ept-binary");
  const Files files = indexed_files(name);
  RemoteHost host(files);
  host.load({address_of_fixture(name)}, small_box);
  CHECK(host.download.points < 7200 / 3);
  CHECK(host.download.is_exact == (name == "paged.copc.laz"));
  CHECK(host.download.bytes == host.bytes - host.index_bytes);
  CHECK(host.rounds <= 3);

  const MemoryTree tree(files);
  const SiteLoader local(tree, small_box);
  std::uint64_t points = 0;
  for (const Survey::Part& part : local.parts()) points += part.task.point_count;
  CHECK(points == host.download.points);
}

TEST_CASE("A real COPC file gives the same box by its octree as by reading all of it") {
  const bool is_dense = GENERATE(true, false);
  const std::string bytes = read_file(sample(is_dense ? "lidar/lone_star.copc.laz" : "lidar/autzen_thin.copc.laz"));
  LoadOptions options{.crs = "local", .bounds = {{515'375, 4'918'350, 515'383, 4'918'358}}};
  if (!is_dense) options = {.crs = "local", .cell_m = 20, .bounds = {{635'700, 849'000, 637'000, 851'000}}};
  const Site whole = load({{"a.laz", std::string(bytes).replace(377, 4, "none")}}, options);
  RemoteHost host({{"a.laz", bytes}});
  CHECK(same_raster(host.load({"a.laz"}, options), whole));
  CHECK(host.download.bytes > 0);
  CHECK(host.download.bytes < bytes.size() / 2);
  CHECK(same_raster(load({{"a.laz", bytes}}, options), whole));
}

TEST_CASE("A COPC file at hand whose octree is stale is read as plain LAZ") {
  std::string copc = indexed_files("paged").begin()->second;
  // The centre's x, or the root page's offset.
  const std::size_t place = GENERATE(429U + 4, 469U);
  copc[place] = static_cast<char>(copc[place] ^ 0x48);
  CHECK(same_raster(load({{"a.laz", copc}}, small_box), load(indexed_files("survey.laz"), small_box)));
}

TEST_CASE("A query string goes with every file of an EPT survey, and into no name or message") {
  Files files;
  for (const auto& [path, bytes] : indexed_files("ept-laszip")) files["http://a/" + path + "?sig=a/b.c"] = bytes;
  files.erase("http://a/ept-laszip/ept-data/2-1-1-1.laz?sig=a/b.c");
  const Site site = RemoteHost(files).load({"http://a/ept-laszip/ept.json?sig=a/b.c"}, wide_box);
  CHECK(site.facts.name == "ept-laszip");
  check_only_one_node_is_unknown(site, "ept-laszip: Node 2-1-1-1: The server answered 404");
  CHECK_THAT(joined(site.facts.warnings), !ContainsSubstring("sig="));
}

TEST_CASE("An address that cannot be read in pieces is fetched whole") {
  Files files = indexed_files();
  files["striped.tif"] = read_file(fixture("oblique-mercator.tif"));
  files["a.cairn"] = read_file(fixture("version-1.cairn"));
  const auto whole_of = [&](const std::vector<std::string>& addresses, const LoadOptions& options) {
    RemoteTerrain remote(addresses, options);
    RemoteHost(files).plan(remote);
    return remote.whole_addresses();
  };
  using Addresses = std::vector<std::string>;
  for (const Addresses& addresses :
       {Addresses{"survey.laz"}, {"striped.tif"}, {"a.cairn"}, {"dem.cog.tif", "dem.cog.prj"}}) {
    CHECK(whole_of(addresses, small_box) == addresses);
  }
  for (const std::string name : {"paged.copc.laz", "dem.cog.tif", "absent.tif"})
    CHECK(whole_of({name}, {}) == Addresses{name});
  CHECK_FAILS(whole_of({"absent.tif"}, small_box), "file_access: absent.tif: The server answered 404");

  RemoteTerrain remote({"paged.copc.laz"}, small_box);
  remote.fetch_whole(remote.next_round().at(0).address);
  CHECK(remote.next_round().empty());
  CHECK(remote.whole_addresses() == Addresses{"paged.copc.laz"});
}

TEST_CASE("Several addresses load as one site, whatever their formats") {
  const std::uint64_t once = load_remote("survey.laz", small_box).facts.points.value().total;
  RemoteHost host(indexed_files());
  const Site site = host.load({"survey.laz", "paged.copc.laz", "ept-binary/ept.json", "paged.copc.laz"}, small_box);
  // EPT is a survey of its own, which has nothing to add to the two files.
  CHECK(site.facts.points.value().total == 2 * once);
  CHECK(site.facts.name == "survey.laz and 2 more");
  CHECK_FAILS(host.load({"paged.copc.laz", "ept-mercator/ept.json"}, box_in_degrees),
              "bad_crs: ept-mercator is in EPSG:3857, but the files before it are in EPSG:6341");
  CHECK_FAILS(host.load({"paged.copc.laz", "dem.cog.tif"}, small_box), "different kinds of terrain");
}

TEST_CASE("A survey in Web Mercator keeps the warning of the datum that it was made on") {
  const Site original = load(files_at(fixture("indexed/survey.laz")));
  Files files = indexed_files("ept-mercator");
  const Site site = load_remote(files, "ept-mercator", {});
  CHECK(site.facts.datum_offset_m == original.facts.datum_offset_m.value());
  CHECK_THAT(joined(site.facts.warnings), ContainsSubstring("datum, NAD83, is 1.5 m from that of GNSS"));
  CHECK_THAT(joined(load_remote(files, "ept-mercator", {.offset_m = {{-1.4, 0.4}}}).facts.warnings),
             !ContainsSubstring("datum"));

  files.erase("ept-mercator/ept-sources/manifest.json");
  CHECK_THAT(joined(load_remote(files, "ept-mercator", {}).facts.warnings), ContainsSubstring("datum is not recorded"));
}

TEST_CASE("A unit of heights that flattens a survey against its own word is warned of") {
  const std::string name = GENERATE("ept-mercator", "ept-laszip");
  CHECK_THAT(joined(load_remote(indexed_files(name), name, {.z_unit = "us-ft"}).facts.warnings),
             ContainsSubstring("in metres, but they were taken as US survey feet") && ContainsSubstring("3.3 times"));
  CHECK_THAT(joined(load_remote(indexed_files(name), name, {.z_unit = "m"}).facts.warnings),
             !ContainsSubstring("--z-unit"));
}

TEST_CASE("A survey in Web Mercator has true cells, heights and density, in metres or in feet") {
  const Site plain = load(indexed_files("survey.laz"), box_in_degrees);
  using Addresses = std::vector<std::string>;
  const Addresses addresses = GENERATE(Addresses{"ept-mercator/ept.json"}, Addresses{"ept-mercator-feet/ept.json"},
                                       Addresses{"ept-mercator-feet/ept.json", "ept-mercator/ept.json"});
  const Site site = RemoteHost(indexed_files("ept-mercator")).load(addresses, box_in_degrees);
  CHECK_THAT(site.frame.cell_m().x, WithinAbs(1, 0.01));
  CHECK_THAT(site.frame.cell_m().y, WithinAbs(1, 0.01));
  CHECK_THAT(site.facts.points.value().ground_spacing_m, WithinRel(plain.facts.points.value().ground_spacing_m, 0.05));
  for (const LatLon place : {LatLon{38.42520, -110.79365}, LatLon{38.42545, -110.79326}}) {
    CHECK_THAT(height_of(site, place), WithinAbs(height_of(plain, place), 0.15));
  }
  CHECK_THAT(joined(site.facts.warnings), !ContainsSubstring("--z-unit"));
  CHECK_THAT(joined(site.facts.assumptions), ContainsSubstring("going by its record"));
}

TEST_CASE("The unit of an EPT survey's heights follows the evidence, and is otherwise metres with a warning") {
  Files files = indexed_files("ept-mercator-feet");
  std::string& description = files.at("ept-mercator-feet/ept.json");
  const std::string manifest = "ept-mercator-feet/ept-sources/manifest.json";
  const std::string record = "ept-mercator-feet/ept-sources/feet.json";
  LoadOptions options = box_in_degrees;
  bool is_feet = true;
  bool is_doubted = false;
  SECTION("the layout of EPT 1.0") {
    edit_json(files.at(manifest), [](Json& list) {
      list = Json::array({{{"id", "s3://a/feet.laz"}, {"url", "feet.json"}, {"bounds", list[0]["bounds"]}}});
    });
    files["ept-mercator-feet/ept-sources/list.json"] = files.extract(manifest).mapped();
    edit_json(files.at(record),
              [](Json& json) { json = {{"s3://a/feet.laz", {{"metadata", json["metadata"]["readers.las"]}}}}; });
  }
  SECTION("a file in feet whose heights were converted") {
    edit_json(files.at(record), [](Json& json) {
      for (const char* key : {"minz", "maxz"}) {
        Json& height = json["metadata"]["readers.las"][key];
        height = height.get<double>() / 0.3048;
      }
    });
    is_feet = false;
  }
  SECTION("no record") {
    files.erase(GENERATE_COPY(manifest, record));
    SECTION("and nothing else") { std::tie(is_feet, is_doubted) = std::pair(false, true); }
    SECTION("but the user's word") { options.z_unit = "us-ft"; }
    SECTION("but a vertical system") {
      edit_json(description, [](Json& json) { json["srs"]["vertical"] = "6360"; });
    }
  }
  const Site site = load_remote(files, "ept-mercator-feet", options);
  CHECK_THAT(site.facts.height_m.low, WithinRel(is_feet ? 1370.0 : 4495.0, 0.003));
  CHECK((joined(site.facts.warnings).find("--z-unit") != std::string::npos) == is_doubted);
}

TEST_CASE("An EPT survey's system may be a code, WKT or nothing") {
  Files files = indexed_files("ept-binary");
  const std::string kept = GENERATE("horizontal", "wkt", "wkt2", "number", "empty", "absent");
  edit_json(files.at("ept-binary/ept.json"), [&](Json& json) {
    Json& srs = json["srs"];
    srs = srs.contains(kept) ? Json{{"authority", "EPSG"}, {kept, srs[kept]}} : Json::object();
    if (kept == "number") srs["horizontal"] = 6341;
    if (kept == "absent") json.erase("srs");
  });
  const std::optional<Crs> crs = load_remote(files, "ept-binary", small_box).frame.georeference().crs();
  CHECK((crs ? crs->code() : "") == (kept == "empty" || kept == "absent" ? "" : "EPSG:6341"));
}

TEST_CASE("A missing or damaged node or page of EPT leaves all its ground unknown") {
  const auto [name, extension] = GENERATE(std::pair<std::string, std::string>{"ept-laszip", ".laz"},
                                          std::pair<std::string, std::string>{"ept-binary", ".bin"},
                                          std::pair<std::string, std::string>{"ept-zstandard", ".zst"});
  CAPTURE(name);
  Files files = indexed_files(name);
  const std::string node = name + "/ept-data/2-1-1-1" + extension;
  const std::string page = files.lower_bound(name + "/ept-hierarchy/2-1-1-1.")->first;
  std::string cause = "Node 2-1-1-1";
  SECTION("no node") { files.erase(node); }
  SECTION("half a node") { files.at(node).resize(files.at(node).size() - 500); }
  SECTION("a web page") { files.at(node) = "<html>Slow down</html>"; }
  SECTION("another node") { files.at(node) = files.at(name + "/ept-data/2-0-0-1" + extension); }
  SECTION("the page") {
    cause = "Page 2-1-1-1 of the hierarchy";
    SECTION("is missing") { files.erase(page); }
    SECTION("is cut short") { files.at(page).resize(files.at(page).size() - 4); }
    SECTION("lists nothing") { files.at(page) = "{}"; }
    SECTION("lists another's nodes") { files.at(page) = R"({"2-1-1-1": 5, "0-0-0-0": -1})"; }
  }
  SECTION("fewer points than listed") {
    files.at(page) = R"({"2-1-1-1": 5000})";
    cause += ": (It holds .* points, and the hierarchy lists 5,000|The compressed data is damaged)";
  }
  check_only_one_node_is_unknown(load_remote(files, name, wide_box), cause);
  check_only_one_node_is_unknown(load(files, wide_box), cause);
}

TEST_CASE("A node with more points than are listed gives them all") {
  Files files = indexed_files("ept-laszip");
  files.at("ept-laszip/ept-hierarchy/2-1-1-1.json") = R"({"2-1-1-1": 5})";
  CHECK(same_raster(load_remote(files, "ept-laszip", wide_box), load(indexed_files("survey.laz"), wide_box)));
}

TEST_CASE("Lost ground moves with an offset, and has no nodes of the points model") {
  Files files = indexed_files("ept-binary");
  files.erase("ept-binary/ept-data/2-1-1-1.bin");
  LoadOptions options = wide_box;
  options.offset_m = {100, 0};
  options.nodes.emplace();
  const Site site = load(files, options);
  CHECK_FALSE(is_known_at(site, {122, 22}));
  CHECK(is_known_at(site, {135, 22}));
  CHECK(std::ranges::none_of(site.nodes.value().points, [](const std::array<double, 3>& point) {
    return Box{{115, 129}, {15, 29}}.contains(Vec2{point[0], point[1]} - survey_corner);
  }));
}

TEST_CASE("A damaged node or page of COPC leaves all its ground unknown") {
  const std::string name = "paged.copc.laz";
  Files files = indexed_files(name);
  std::string& copc = files.at(name);
  const std::size_t place = place_of_entry(copc, {2, 1, 1, 1});
  const auto node = value_at<CopcEntry>(copc, place);
  SECTION("overwritten") {
    const char byte = GENERATE('\0', '\xFF', 'Z');
    copc.replace(node.offset + GENERATE(0U, 90U), 200, 200, byte);
    check_only_one_node_is_unknown(load_remote(files, name, wide_box), "Node 2-1-1-1");
    check_only_one_node_is_unknown(load(files, wide_box), "Node 2-1-1-1");
  }
  SECTION("beyond the end of the file") {
    edit_entry(copc, place, [](CopcEntry& entry) { entry.offset = 1'000'000; });
    check_only_one_node_is_unknown(load_remote(files, name, wide_box), "Node 2-1-1-1: It is cut short");
  }
  SECTION("a page") {
    edit_entry(copc, place, [](CopcEntry& entry) { entry.key[1] = 9; });
    const Site site = load_remote(files, name, wide_box);
    CHECK_FALSE(is_known_at(site, {5, 5}));
    CHECK(is_known_at(site, {35, 35}));
    CHECK_THAT(site.facts.warnings.at(0), ContainsSubstring("Page 1-0-0-0 of the hierarchy"));
  }
}

TEST_CASE("A load fails with the cause if the root, or all of the box, is lost") {
  const auto without = [](const std::vector<std::string>& paths, const LoadOptions& options) {
    Files files = indexed_files("ept-laszip");
    for (const std::string& path : paths) files.erase("ept-laszip/" + path);
    return load_remote(files, "ept-laszip", options);
  };
  CHECK_FAILS(without({"ept.json"}, wide_box), "file_access: ept-laszip: The server answered 404");
  CHECK_FAILS(without({"ept-hierarchy/0-0-0-0.json"}, wide_box), "file_access: ept-laszip: Page 0-0-0-0 .*404");
  CHECK_FAILS(without({"ept-data/0-0-0-0.laz"}, wide_box), "file_access: ept-laszip: Node 0-0-0-0: .*404");
  CHECK_FAILS(without({"ept-data/2-0-0-1.laz", "ept-data/2-1-0-1.laz"}, survey_box(5, 5, 25, 10)),
              "file_access: .*404. That leaves no known ground");
  CHECK_THAT(without({"ept-data/2-0-0-1.laz", "ept-data/2-1-0-1.laz"}, wide_box).facts.warnings.at(0),
             Matches("2 pieces .* unknown.*Node 2-0-0-1.*"));
}

TEST_CASE("A box that misses the survey says so") {
  const std::string name = GENERATE("paged.copc.laz", "ept-laszip", "dem.cog.tif");
  CHECK_FAILS(load_remote(name, survey_box(100, 0, 120, 20)), "bad_setting: The bounds miss the terrain");
  // A survey seldom fills its bounds.
  Files files = indexed_files("ept-binary");
  edit_json(files.at("ept-binary/ept.json"), [](Json& json) { json.erase("boundsConforming"); });
  CHECK_FAILS(load_remote(files, "ept-binary", survey_box(60.2, 0, 70, 20)), "no_ground: The bounds miss the survey");
}

TEST_CASE("The limits and the cells go by the box, and not by the whole survey") {
  Files files = indexed_files("ept-binary");
  edit_json(files.at("ept-binary/ept.json"), [](Json& json) { json["points"] = 65e9; });
  CHECK(same_raster(load_remote(files, "ept-binary", small_box), load(indexed_files("survey.laz"), small_box)));
  RemoteHost host(files);
  CHECK_FAILS(host.load({"ept-binary/ept.json"}, {}), "too_large: .*65,000,000,000 points.*--bounds");
  CHECK(host.fetched.size() == 1);

  // 85 points a square metre in one node.
  files.at("ept-binary/ept-hierarchy/2-0-0-1.json") = R"({"2-0-0-1": 20000})";
  const MemoryTree tree(files);
  CHECK(SiteLoader(tree, small_box).parts()[0].task.binning.is_dense);
  CHECK_FALSE(SiteLoader(tree, survey_box(32, 32, 50, 50)).parts()[0].task.binning.is_dense);

  RemoteHost copc_host(indexed_files("paged"));
  copc_host.files.begin()->second.replace(247, 8, bytes_of(std::array{std::uint64_t{3'000'000'000}}));
  CHECK_FAILS(copc_host.load({"paged.copc.laz"}, {}), "too_large: .*3,000,000,000 points.*--bounds");
  CHECK(std::ranges::all_of(copc_host.fetched, [](const Piece& piece) { return piece.range.has_value(); }));
}

TEST_CASE("A hierarchy that loops or is huge is refused") {
  Files files = indexed_files("ept-binary");
  std::string& root = files.at("ept-binary/ept-hierarchy/0-0-0-0.json");
  const auto many = [](int count, int value) {
    std::string page = R"({"0-0-0-0": 1)";
    for (int node = 0; node < count; ++node) page += fmt::format(R"(,"20-500000-500000-{}":{})", node, value);
    return page + "}";
  };
  root = R"({"0-0-0-0": -1})";
  CHECK_FAILS(load_remote(files, "ept-binary", wide_box), "corrupt_file: .*loops at page 0-0-0-0");
  root = many(20'001, -1);
  CHECK_FAILS(load_remote(files, "ept-binary", wide_box), "too_large: .*20,000 pages");
  root = many(300, 9'000'000);
  CHECK_FAILS(load_remote(files, "ept-binary", wide_box), "too_large: .*2,000,000,000 points here.*--bounds");

  std::string copc = indexed_files("paged").begin()->second;
  const auto page = value_at<CopcEntry>(copc, place_of_entry(copc, {1, 0, 0, 0}, true));
  edit_entry(copc, place_of_entry(copc, {1, 0, 0, 0}), [&](CopcEntry& entry) { entry = page; });
  CHECK_FAILS(load_remote({{"a.laz", copc}}, "a.laz", wide_box), "corrupt_file: a.laz: .*loops at page 1-0-0-0");
}

TEST_CASE("An ept.json that Cairn cannot use is refused with the reason") {
  Files files = indexed_files("ept-binary");
  std::string& description = files.at("ept-binary/ept.json");
  description = replace_all(description, R"("binary")", R"("draco")");
  CHECK_FAILS(load(files), "unsupported_file: ept-binary: Its dataType is .draco.");
  description = GENERATE("<html>", "[]", R"({"bounds": [0, 0, 0, 1, 1], "points": 1})");
  CHECK_FAILS(load(files), "corrupt_file: ept-binary: Its ept.json is damaged");
}

TEST_CASE("A box of a cloud-optimised GeoTIFF is the same ground as that of the whole file") {
  const std::string name = GENERATE("dem.cog.tif", "masked.cog.tif");
  const Files files = indexed_files(name);
  for (const LoadOptions& options : {small_box, wide_box, survey_box(10, 35, 70, 50)}) {
    RemoteHost host(files);
    const Site site = host.load({name}, options);
    const Site expected = load(files, options);
    CHECK(same_raster(site, expected));
    CHECK(site.facts.warnings == expected.facts.warnings);
    CHECK(host.download.bytes == host.bytes - host.index_bytes);
    if (options.bounds == small_box.bounds) CHECK(host.download.bytes < files.at(name).size() / 10);
    if (options.bounds == wide_box.bounds) CHECK_FALSE(is_known_at(site, {10, 50}));
  }
}

TEST_CASE("A missing or damaged tile of a GeoTIFF at an address is unknown ground") {
  const std::string name = "dem.cog.tif";
  RemoteHost host(indexed_files(name));
  // The last tile is that of the south-east corner, and is 4 m square.
  const std::size_t in_last_tile = host.files.at(name).size() - 20;
  SECTION("damaged") {
    host.files.at(name).replace(in_last_tile, 4, "rock");
    const Site site = host.load({name}, wide_box);
    CHECK_FALSE(is_known_at(site, {56.2, 3.8}));
    CHECK(is_known_at(site, {55.8, 3.8}));
    CHECK(is_known_at(site, {56.2, 4.2}));
    CHECK_THAT(site.facts.warnings.at(0), Matches("1 piece .*dem.cog.tif: .*fails its checksum.*"));
  }
  SECTION("missing") {
    host.refused_offset = in_last_tile;
    const Site site = host.load({name}, survey_box(50, 1, 59, 20));
    CHECK_FALSE(is_known_at(site, {52, 2}));
    CHECK(is_known_at(site, {52, 6}));
    CHECK_THAT(site.facts.warnings.at(0), Matches("2 pieces .*503.*"));
    CHECK_FAILS(host.load({name}, survey_box(50, 1, 59, 3)), "file_access: dem.cog.tif: .*503.*no known ground");
  }
}

TEST_CASE("A site keeps its sources in its file") {
  LoadOptions options = small_box;
  options.sources = {{"A survey", "http://a/ept.json", "By \"a\" surveyor"}};
  MemorySink file;
  write_site_file(load_remote("ept-binary", options), "", file);
  CHECK(load({{"a.cairn", file.bytes}}).facts.sources == options.sources);
}

}  // namespace
}  // namespace cairn::test
