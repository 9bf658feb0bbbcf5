#include "cairn/terrain/site_file.hpp"

#include "cairn/base/json.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/terrain/load_options.hpp"

namespace cairn {

// The names of these members are the file's keys.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GridSize, cols, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lattice, origin, col_step, row_step)

namespace {

constexpr std::string_view manifest_name = "cairn.json";
constexpr int file_version = 1;
constexpr auto section_versions =
    std::to_array<std::pair<std::string_view, int>>({{"site", 1}, {"cloud", 1}, {"nodes", 1}, {"mission", 1}});

constexpr std::size_t max_file_bytes = 2'000'000'000;
constexpr std::size_t max_array_bytes = 2'000'000'000;
constexpr std::size_t max_json_bytes = 32'000'000;
/// Heights hardly shrink further at higher levels.
constexpr int zstd_level = 1;

static_assert(sizeof(Clutter) == 8 && sizeof(CloudPoint) == 16, "These are stored as they lie in memory.");

Error damaged(std::string_view part) {
  return {ErrorCode::corrupt_file, "This site file is damaged: its {} makes no sense. Copy or build it again.", part};
}

class Writer {
 public:
  void add_section(const std::string& name, const std::string& json) {
    versions_[name] = std::ranges::find(section_versions, name, &std::pair<std::string_view, int>::first)->second;
    files_[name + ".json"] = json;
  }

  /// Returns how many values there are.
  template <class Values>
  std::size_t add_array(const std::string& name, const Values& values) {
    if (bytes_of(values).size() > max_array_bytes) {
      throw Error(ErrorCode::too_large, "{} is too large for a site file. Crop the terrain (--bounds).", name);
    }
    if (!values.empty()) files_[name + ".zst"] = zstd_compress(bytes_of(values), zstd_level);
    return values.size();
  }

  void finish(Sink& sink) {
    files_[std::string(manifest_name)] =
        to_text({{"format", "cairn"}, {"version", file_version}, {"sections", versions_}});
    write_zip(files_, sink);
  }

 private:
  Json versions_;
  std::map<std::string, std::string> files_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : texts_(bytes, max_json_bytes), arrays_(bytes, max_file_bytes) {
    const Json manifest = Json::parse(texts_.read(std::string(manifest_name)));
    refuse_newer("This site file", manifest.at("version"), file_version);
    versions_ = manifest.at("sections");
    for (const auto& [name, version] : versions_.items()) {
      const auto known = std::ranges::find(section_versions, name, &std::pair<std::string_view, int>::first);
      refuse_newer(fmt::format("Its section {}", excerpt(name)), version,
                   known == section_versions.end() ? 0 : known->second);
    }
  }

  [[nodiscard]] bool has(const std::string& section) const { return versions_.contains(section); }
  [[nodiscard]] std::string text(const std::string& section) const { return texts_.read(section + ".json"); }
  [[nodiscard]] Json json(const std::string& section) const { return Json::parse(text(section)); }

  template <class Value>
  void fill(const std::string& name, std::span<Value> values) const {
    if (!values.empty()) zstd_decompress(arrays_.read(name + ".zst"), std::as_writable_bytes(values));
  }

  template <class Value>
  void fill(const std::string& name, std::vector<Value>& values, std::uint64_t count) const {
    if (count > max_array_bytes / sizeof(Value)) throw damaged(name);
    values.resize(static_cast<std::size_t>(count));
    fill(name, std::span(values));
  }

 private:
  static void refuse_newer(std::string_view subject, int version, int newest) {
    if (version <= newest) return;
    throw Error(ErrorCode::unsupported_file,
                "{} is version {}, from a newer Cairn; this one {}. Update Cairn to open it.", subject, version,
                newest == 0 ? "does not know it" : fmt::format("reads up to version {}", newest));
  }

  ZipTree texts_;
  ZipTree arrays_;
  Json versions_;
};

Json georeference_json(const Georeference& georeference) {
  const Georeference::Record record = georeference.record();
  return {{"wkt", record.wkt},
          {"code", record.code},
          {"pipeline", record.pipeline},
          {"datum_operation", record.datum_shift.operation},
          {"datum_accuracy_m", record.datum_shift.accuracy_m},
          {"near", record.near},
          {"local_metres_per_unit", record.local_metres_per_unit}};
}

Georeference georeference_from(const Json& json) {
  const Json& accuracy_m = json.at("datum_accuracy_m");
  const std::optional<Georeference> restored = Georeference::restore({
      .wkt = json.at("wkt"),
      .code = json.at("code"),
      .pipeline = json.at("pipeline"),
      .datum_shift = {json.at("datum_operation"),
                      accuracy_m.is_null() ? std::nullopt : std::optional(accuracy_m.get<double>())},
      .near = json.at("near"),
      .local_metres_per_unit = json.at("local_metres_per_unit"),
  });
  if (!restored) throw damaged("coordinate system");
  return *restored;
}

void write_ground(const Site& site, Writer& writer) {
  const SiteFacts& facts = site.facts;
  Json json{{"name", facts.name},
            {"size", site.size()},
            {"lattice", site.frame.lattice()},
            {"georeference", georeference_json(site.frame.georeference())},
            {"bounds", facts.bounds},
            {"height_m", facts.height_m},
            {"assumptions", facts.assumptions},
            {"warnings", facts.warnings},
            {"has_roughness", writer.add_array("site/roughness_m", site.roughness_m.values()) > 0},
            {"has_cover", writer.add_array("site/cover", site.cover.values()) > 0},
            {"clutter_count", writer.add_array("site/clutter", site.clutter)}};
  if (const auto& points = facts.points) {
    json["points"] = {{"total", points->total},
                      {"ground", points->ground},
                      {"dropped", points->dropped},
                      {"ground_spacing_m", points->ground_spacing_m}};
  }
  writer.add_array("site/height_m", site.height_m.values());
  writer.add_section("site", to_text(json));
}

Site read_ground(const Reader& reader) {
  const Json json = reader.json("site");
  const GridSize size = json.at("size");
  if (size.cols < 1 || size.rows < 1 || 1.0 * size.cols * size.rows > 2 * max_site_cells) throw damaged("size");
  Site site{.frame = {georeference_from(json.at("georeference")), json.at("lattice"), size},
            .height_m = Grid<float>(size),
            .roughness_m = Grid<float>(json.at("has_roughness") ? size : GridSize{}),
            .cover = Grid<Cover>(json.at("has_cover") ? size : GridSize{}),
            .facts = {.name = json.at("name"),
                      .bounds = json.at("bounds"),
                      .height_m = json.at("height_m"),
                      .assumptions = json.at("assumptions"),
                      .warnings = json.at("warnings")}};
  if (json.contains("points")) {
    const Json& points = json["points"];
    site.facts.points = {points.at("total"), points.at("ground"), points.at("dropped"), points.at("ground_spacing_m")};
  }
  reader.fill("site/height_m", site.height_m.values());
  reader.fill("site/roughness_m", site.roughness_m.values());
  reader.fill("site/cover", site.cover.values());
  reader.fill("site/clutter", site.clutter, json.at("clutter_count"));

  if (!Box{{0.001, 1e5}, {0.001, 1e5}}.contains(site.frame.cell_m())) throw damaged("cell size");
  if (std::ranges::any_of(site.height_m.values(), [](float height_m) { return std::abs(height_m) > 1e6; })) {
    throw damaged("ground");
  }
  if (std::ranges::any_of(site.clutter, [&](Clutter entry) { return entry.cell_index >= size.cell_count(); })) {
    throw damaged("vegetation");
  }
  return site;
}

void write_nodes(const Nodes& nodes, Writer& writer) {
  writer.add_array("nodes/edge_weights", nodes.edges.weights);
  writer.add_section("nodes", to_text({{"cell_m", nodes.thinning.cell_m},
                                       {"points_per_cell", nodes.thinning.points_per_cell},
                                       {"metres_per_unit", nodes.metres_per_unit},
                                       {"count", writer.add_array("nodes/points", nodes.points)},
                                       {"has_edges", writer.add_array("nodes/edge_first", nodes.edges.first) > 0},
                                       {"edge_count", writer.add_array("nodes/edge_targets", nodes.edges.targets)}}));
}

Nodes read_nodes(const Reader& reader) {
  const Json json = reader.json("nodes");
  Nodes nodes{.thinning = {json.at("cell_m"), json.at("points_per_cell")},
              .metres_per_unit = json.at("metres_per_unit")};
  StoredEdges& edges = nodes.edges;
  reader.fill("nodes/points", nodes.points, json.at("count"));
  reader.fill("nodes/edge_first", edges.first, json.at("has_edges") ? nodes.points.size() + 1 : 0);
  reader.fill("nodes/edge_targets", edges.targets, json.at("edge_count"));
  reader.fill("nodes/edge_weights", edges.weights, edges.targets.size());
  const auto is_finite = [](const std::array<double, 3>& point) {
    return std::isfinite(point[0] + point[1] + point[2]);
  };
  const bool is_sound =
      !nodes.points.empty() && std::ranges::all_of(nodes.points, is_finite) && std::ranges::is_sorted(edges.first) &&
      (edges.first.empty() ? 0 : edges.first.back()) == edges.targets.size() &&
      std::ranges::all_of(edges.targets, [&](std::size_t node) { return node < nodes.points.size(); }) &&
      std::ranges::all_of(edges.weights, [](double weight) { return weight >= 0; });
  if (!is_sound) throw damaged("graph");
  return nodes;
}

}  // namespace

bool is_site_file(std::string_view head) { return is_zip(head) && head.find(manifest_name) != std::string_view::npos; }

void write_site_file(const Site& site, const std::string& mission, Sink& sink) {
  Writer writer;
  write_ground(site, writer);
  if (!site.cloud.empty())
    writer.add_section("cloud", to_text({{"count", writer.add_array("cloud/points", site.cloud)}}));
  if (site.nodes) write_nodes(*site.nodes, writer);
  if (!mission.empty()) writer.add_section("mission", mission);
  writer.finish(sink);
}

Site read_site_file(ByteSource& source) {
  const std::string bytes = source.read_all(max_file_bytes);
  try {
    const Reader reader(bytes);
    Site site = read_ground(reader);
    if (reader.has("cloud")) reader.fill("cloud/points", site.cloud, reader.json("cloud").at("count"));
    if (reader.has("nodes")) site.nodes = read_nodes(reader);
    if (reader.has("mission")) site.saved_mission = reader.text("mission");
    return site;
  } catch (const Json::exception&) {
    throw damaged("description");
  }
}

}  // namespace cairn
