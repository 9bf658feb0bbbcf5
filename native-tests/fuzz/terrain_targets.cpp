// Terrain files, which go through the same loader as users' do.
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/rover/json.hpp"
#include "cairn/rover/json/field_json.hpp"
#include "cairn/terrain/friction.hpp"
#include "cairn/terrain/index/ept.hpp"
#include "cairn/terrain/loader.hpp"
#include "cairn/terrain/sidecar.hpp"
#include "cairn/terrain/site_file.hpp"
#include "fuzz/target.hpp"
#include "support/remote_host.hpp"

namespace cairn::fuzz {
namespace {

/// As far as `cairn info` goes, and the mission too.
void load(Files files) {
  const MemoryTree tree(std::move(files));
  SiteLoader loader(tree, {});
  for (std::size_t index = 0; const Survey::Part& part : loader.parts()) {
    std::optional<PointBins> bins = briefly(decode(*tree.open(part.path), part.task));
    if (!bins) return;
    loader.merge(index++, std::move(*bins));
  }
  const std::optional<Site> site = briefly(loader.finish());
  if (!site) return;
  to_text(site_json(*site));
  saved_mission(*site);
  saved_track(*site);
}

void load_bundle(std::string_view input) { load(unbundle(input)); }

/// As from an address, of which only a box is read.
void load_box(std::string_view input) {
  test::RemoteHost host(unbundle(input));
  const auto description = std::ranges::find_if(host.files, [](const auto& file) { return is_ept(file.first); });
  if (host.files.empty()) return;
  const std::string address = (description == host.files.end() ? host.files.begin() : description)->first;
  host.load({address}, {.bounds = {{38.4250, -110.7939, 38.4253, -110.7935}}},
            [](auto job) { return briefly(std::move(job)); });
}

Texts indexed_seeds(const Texts& names) {
  Texts seeds;
  for (const std::string& name : names) seeds.push_back(bundle(test::indexed_files(name)));
  return seeds;
}

/// Each with its sidecars.
Texts fixtures_of(std::string_view extension) {
  Texts seeds;
  for (const auto& [path, unused] : test::files_at(test::fixture("same-ground"))) {
    if (!extension_of(path).starts_with(extension) || is_sidecar(path)) continue;
    Files files;
    for (const auto& [name, bytes] : test::files_at(path)) files[file_name_of(name)] = bytes;
    seeds.push_back(bundle(files));
  }
  return seeds;
}

constexpr std::string_view small_grid =
    "ncols 3\nnrows 2\nxllcorner 518000\nyllcorner 4252000\ncellsize 1\nNODATA_value -9999\n1.5 2 3\n4 -9999 6\n";

Texts ascii_grid_seeds() {
  const std::string grid(small_grid);
  Texts seeds = fixtures_of("asc");
  seeds.push_back(bundle({{"a.asc", grid}}));
  seeds.push_back(bundle({{"a.asc", grid}, {"b.asc", replace_all(grid, "518000", "518003")}}));
  seeds.push_back(bundle({{"a.asc", grid}, {"a.prj", "Projection UTM\nZone 12\nDatum NAD83\nUnits METERS"}}));
  return seeds;
}

Texts point_file_seeds(std::string_view extension) {
  Texts seeds = fixtures_of(extension);
  for (const auto& [path, bytes] : test::files_at(test::fixture("point-files"))) {
    if (extension_of(path) == extension) seeds.push_back(bundle({{file_name_of(path), bytes}}));
  }
  return seeds;
}

Texts xyz_seeds() {
  Texts seeds = point_file_seeds("xyz");
  seeds.push_back(bundle({{"a.xyz", "Title\nid;Y;X;z (ft)\n1;0;0;1,5\n2;0;1;2\n3;1;0;\n4;1;1;-9999\n"}}));
  return seeds;
}

Texts geotiff_seeds() {
  Texts seeds = fixtures_of("tif");
  for (const auto& [path, bytes] : test::files_at(test::fixture("other-worlds"))) {
    seeds.push_back(bundle({{"a.tif", bytes}}));
  }
  return seeds;
}

void load_friction(std::string_view input) {
  static const Site site = load_site(MemoryTree(unbundle(fixtures_of("asc").front())));
  briefly(read_friction(MemoryTree(unbundle(input)), site));
}

/// The input is the name, which is the format's only header, and is repeated to make heights of a length that passes.
void load_hgt(std::string_view input) {
  std::string heights = std::string(input) + '\0';
  constexpr std::size_t tile_bytes = std::size_t{2} * 1201 * 1201;
  while (heights.size() < tile_bytes) heights += heights;
  heights.resize(tile_bytes);
  load({{std::string(input) + ".hgt", std::move(heights)}});
}

Texts graph_seeds() {
  const std::vector<double> nodes{518000, 4252000, 10, 518002, 4252000, 11, 518001, 4252002, 12};
  const std::vector<std::int32_t> edges{0, 1, 2, 1, 2, 3};
  Files files{{"nodes.npy", npy_header("<f8", 3, 3).append(bytes_of(nodes))},
              {"edges.npy", replace_all(npy_header("<i4", 2, 3), "False", "True ").append(bytes_of(edges))}};
  Texts seeds;
  for (const char* meta : {R"({"epsg": 6341})", R"({"wkt": null, "metres_per_unit": [1, 1, 0.3048]})"}) {
    files["meta.json"] = meta;
    seeds.push_back(bundle(files));
  }
  return seeds;
}

/// The input is the archive's files unpacked. Otherwise a checksum would turn every change away.
void load_site_file(std::string_view input) {
  Files files = unbundle(input);
  for (auto& [path, bytes] : files) {
    if (path.ends_with(".zst")) bytes = zstd_compress(bytes, 1);
  }
  MemorySink archive;
  write_zip(files, archive);
  load({{"a.cairn", archive.bytes}});
}

/// The stored fixture, cut down to a few of everything so that most changes fall on its descriptions.
Texts site_file_seeds() {
  Site site = load_site(MemoryTree(test::files_at(test::fixture("version-1.cairn"))));
  const GridSize size{3, 2};
  site.height_m = site.roughness_m = Grid<float>(size, 0.5);
  site.cover = Grid<Cover>(size);
  site.clutter = {{1, 40, true}};
  site.cloud.resize(2);
  site.nodes.value().points.resize(2);
  site.nodes.value().edges = {{0, 1, 2}, {1, 0}, {1.5, 2}};
  site.friction = {"sand.tif", Grid<float>(size, 2)};
  Mission mission = saved_mission(site);
  mission.options.radio = Radio{.base = {Vec2{1, 1}}, .relays = {{Vec2{2, 1}}}};
  mission.reach = ReachOptions{.step = 60};
  const std::string track = to_text(drive_log_json({"log", {{.position = Vec2{1, 1}, .time_s = 5}}, mission}));
  Texts seeds;
  for (const Georeference& georeference : {Georeference(site.frame.georeference()), Georeference::local(1)}) {
    site.frame = {georeference, site.frame.lattice(), size};
    MemorySink sink;
    write_site_file(site, to_text(mission_json(mission)), sink, track);
    const ZipTree archive(sink.bytes, sink.bytes.size() * 100);
    Files files;
    for (const std::string& path : archive.paths()) {
      std::string& bytes = files[path] = archive.read(path);
      if (!path.ends_with(".zst")) continue;
      std::string plain(zstd_stated_size(bytes).value(), '\0');
      zstd_decompress(bytes, std::as_writable_bytes(std::span(plain)));
      bytes = plain;
    }
    seeds.push_back(bundle(files));
  }
  return seeds;
}

}  // namespace

std::vector<Target> terrain_targets() {
  return {
      {"ascii-grid", load_bundle, ascii_grid_seeds, {"terrain/raster/ascii_grid.cpp", "terrain/sidecar.cpp"}},
      {"hgt", load_hgt, [] { return Texts{"N38W111", "s01_e006 (1)"}; }, {"terrain/raster/hgt.cpp"}},
      {"npy", load_bundle, graph_seeds, {"files/npy.cpp", "terrain/graph_folder.cpp"}},
      {"geotiff", load_bundle, geotiff_seeds, {"terrain/raster/band_metadata.cpp", "terrain/sidecar.cpp"}},
      {"friction", load_friction, geotiff_seeds, {"terrain/friction.cpp", "terrain/raster/band_metadata.cpp"}},
      {"xyz", load_bundle, xyz_seeds, {"terrain/point_files/xyz.cpp", "terrain/point_files/text_rows.cpp"}},
      {"pcd", load_bundle, [] { return point_file_seeds("pcd"); }, {"terrain/point_files/pcd.cpp"}},
      {"ply", load_bundle, [] { return point_file_seeds("ply"); }, {"terrain/point_files/ply.cpp"}},
      {"terrain-zip",
       load_bundle,
       [] { return fixtures_of("zip"); },
       {"terrain/file_kind.cpp", "terrain/internal/not_terrain.cpp"}},
      {"las",
       load_bundle,
       [] { return fixtures_of("la"); },
       {"terrain/lidar/las_header.cpp", "terrain/lidar/laz_framing.cpp"}},
      {"copc", load_box, [] { return indexed_seeds({"paged", "survey.copc"}); }, {"terrain/index/copc.cpp"}},
      {"ept",
       load_box,
       [] { return indexed_seeds({"ept-zstandard", "ept-binary", "ept-mercator-feet"}); },
       {"terrain/index/ept.cpp", "terrain/index/ept_sources.cpp"}},
      {"cog", load_box, [] { return indexed_seeds({"dem", "masked"}); }, {"terrain/raster/band_metadata.cpp"}},
      {"cairn", load_site_file, site_file_seeds, {"terrain/site_file.cpp", "rover/json/mission_json.cpp"}},
  };
}

}  // namespace cairn::fuzz
