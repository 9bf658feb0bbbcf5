#include "cairn/terrain/site_file.hpp"

#include "cairn/base/text.hpp"
#include "cairn/files/bytes.hpp"
#include "cairn/files/json.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/files/zstd.hpp"
#include "cairn/terrain/internal/datum_warning.hpp"
#include "cairn/terrain/load_options.hpp"

namespace cairn {

// The names of these members are the file's keys.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(GridSize, cols, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lattice, origin, col_step, row_step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SiteSource, name, address, credit)

namespace {

constexpr std::string_view manifest_name = "cairn.json";
constexpr int file_version = 1;
constexpr auto section_versions = std::to_array<std::pair<std::string_view, int>>(
    {{"site", 1}, {"cloud", 1}, {"nodes", 1}, {"mission", 3}, {"friction", 1}, {"track", 1}});

constexpr std::size_t max_file_bytes = 2'000'000'000;
constexpr std::size_t max_array_bytes = 2'000'000'000;
/// Room for the longest track.
constexpr std::size_t max_json_bytes = 96'000'000;
/// Heights hardly shrink further at higher levels.
constexpr int zstd_level = 1;

static_assert(sizeof(Clutter) == 8 && sizeof(CloudPoint) == 16, "These are stored as they lie in memory.");

Error damaged(std::string_view part) {
  return {ErrorCode::corrupt_file, "This site file is damaged: its {} makes no sense. Copy or build it again.", part};
}

/// The JSON library would cast any number, however far out of range.
template <class Whole>
Whole whole(const Json& json) {
  const double number = json;
  if (!(number >= 0 && number <= std::min(0x1p53, static_cast<double>(std::numeric_limits<Whole>::max()))) ||
      number != std::floor(number)) {
    throw damaged("description");
  }
  return static_cast<Whole>(number);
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
    const Json manifest = read_stored_json(texts_.read(std::string(manifest_name)));
    refuse_newer("This site file", whole<int>(manifest.at("version")), file_version);
    versions_ = manifest.at("sections");
    for (const auto& [name, version] : versions_.items()) {
      const auto known = std::ranges::find(section_versions, name, &std::pair<std::string_view, int>::first);
      refuse_newer(fmt::format("Its section {}", excerpt(name)), whole<int>(version),
                   known == section_versions.end() ? 0 : known->second);
    }
  }

  [[nodiscard]] bool has(const std::string& section) const { return versions_.contains(section); }
  [[nodiscard]] std::string text(const std::string& section) const { return texts_.read(section + ".json"); }
  [[nodiscard]] Json json(const std::string& section) const { return read_stored_json(text(section)); }

  template <class Value>
  [[nodiscard]] Grid<Value> grid(const std::string& name, GridSize size) const {
    const std::string frame = frame_of(name, size.cell_count(), sizeof(Value));
    Grid<Value> values(size);
    zstd_decompress(frame, std::as_writable_bytes(values.values()));
    return values;
  }

  template <class Value>
  void fill(const std::string& name, std::vector<Value>& values, std::size_t count) const {
    if (count == 0) return;
    const std::string frame = frame_of(name, count, sizeof(Value));
    values.resize(count);
    zstd_decompress(frame, std::as_writable_bytes(std::span(values)));
  }

 private:
  /// A wrong count is refused here, before gigabytes are set aside on its word.
  [[nodiscard]] std::string frame_of(const std::string& name, std::uint64_t count, std::size_t bytes_each) const {
    std::string frame = arrays_.read(name + ".zst");
    const std::uint64_t bytes = count * bytes_each;
    if (bytes > max_array_bytes || zstd_stated_size(frame).value_or(bytes) != bytes) throw damaged(name);
    return frame;
  }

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
            {"datum_offset_m", facts.datum_offset_m},
            {"has_roughness", writer.add_array("site/roughness_m", site.roughness_m.values()) > 0},
            {"has_cover", writer.add_array("site/cover", site.cover.values()) > 0},
            {"clutter_count", writer.add_array("site/clutter", site.clutter)}};
  if (!facts.sources.empty()) json["sources"] = facts.sources;
  if (const auto& points = facts.points) {
    json["points"] = {{"total", points->total},     {"ground", points->ground},
                      {"dropped", points->dropped}, {"ground_spacing_m", points->ground_spacing_m},
                      {"noise_m", points->noise_m}, {"smallest_step_m", points->smallest_step_m}};
  }
  writer.add_array("site/height_m", site.height_m.values());
  writer.add_section("site", to_text(json));
}

void check_ground(const Site& site) {
  const Lattice& lattice = site.frame.lattice();
  if (!Box{{0.001, 1e5}, {0.001, 1e5}}.contains(site.frame.cell_m()) ||
      !std::isnormal(cross(lattice.col_step, lattice.row_step))) {
    throw damaged("cell size");
  }
  if (std::ranges::any_of(site.height_m.values(), [](float height_m) { return std::abs(height_m) > 1e6; }) ||
      std::ranges::any_of(site.cover.values(), [](Cover cover) { return cover > Cover::structure; })) {
    throw damaged("ground");
  }
  for (const Clutter& entry : site.clutter) {
    // Any other byte is not a bool, and may not even be read as one.
    const auto or_higher = std::as_bytes(std::span(&entry, 1))[offsetof(Clutter, or_higher)];
    if (entry.cell_index >= site.size().cell_count() || or_higher > std::byte{1}) throw damaged("vegetation");
  }
}

Site read_ground(const Reader& reader) {
  const Json json = reader.json("site");
  const GridSize size{whole<int>(json.at("size").at("cols")), whole<int>(json.at("size").at("rows"))};
  if (size.cols < 1 || size.rows < 1 || 1.0 * size.cols * size.rows > 2 * max_site_cells) throw damaged("size");
  Site site{.frame = {georeference_from(json.at("georeference")), json.at("lattice"), size},
            .height_m = reader.grid<float>("site/height_m", size),
            .roughness_m = json.at("has_roughness") ? reader.grid<float>("site/roughness_m", size) : Grid<float>(),
            .cover = json.at("has_cover") ? reader.grid<Cover>("site/cover", size) : Grid<Cover>(),
            .facts = {.name = json.at("name"),
                      .bounds = json.at("bounds"),
                      .height_m = json.at("height_m"),
                      .assumptions = json.at("assumptions"),
                      .warnings = json.at("warnings"),
                      .sources = json.value("sources", std::vector<SiteSource>())}};
  if (json.contains("points")) {
    const Json& points = json["points"];
    const auto count = [&](const char* key) { return whole<std::uint64_t>(points.at(key)); };
    const auto if_measured = [&](const char* key) {
      return points.value(key, Json()).is_null() ? std::nullopt : std::optional(points[key].get<double>());
    };
    site.facts.points = {count("total"),         count("ground"),
                         count("dropped"),       points.at("ground_spacing_m"),
                         if_measured("noise_m"), if_measured("smallest_step_m")};
  }
  reader.fill("site/clutter", site.clutter, whole<std::size_t>(json.at("clutter_count")));
  check_ground(site);
  if (!json.contains("datum_offset_m")) {
    warn_of_datum_if_unmoved(site);
  } else if (const Json& offset_m = json["datum_offset_m"]; !offset_m.is_null()) {
    site.facts.datum_offset_m = offset_m.get<Vec2>();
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
  Nodes nodes{.thinning = {json.at("cell_m"), whole<int>(json.at("points_per_cell"))},
              .metres_per_unit = json.at("metres_per_unit")};
  StoredEdges& edges = nodes.edges;
  reader.fill("nodes/points", nodes.points, whole<std::size_t>(json.at("count")));
  reader.fill("nodes/edge_first", edges.first, json.at("has_edges") ? nodes.points.size() + 1 : 0);
  reader.fill("nodes/edge_targets", edges.targets, whole<std::size_t>(json.at("edge_count")));
  reader.fill("nodes/edge_weights", edges.weights, edges.targets.size());
  const auto is_finite = [](const std::array<double, 3>& point) {
    return std::isfinite(point[0] + point[1] + point[2]);
  };
  const bool is_sound =
      !nodes.points.empty() && std::ranges::all_of(nodes.points, is_finite) && std::ranges::is_sorted(edges.first) &&
      (edges.first.empty() ? 0 : edges.first.back()) == edges.targets.size() &&
      std::ranges::all_of(edges.targets, [&](std::size_t node) { return node < nodes.points.size(); }) &&
      std::ranges::all_of(edges.weights, [](double weight) { return weight >= 0; });
  const bool has_units = std::ranges::all_of(nodes.metres_per_unit, [](double unit_m) { return unit_m > 0; });
  if (!is_sound || !has_units) throw damaged("graph");
  return nodes;
}

void write_friction(const Friction& friction, Writer& writer) {
  writer.add_array("friction/factors", friction.factors.values());
  writer.add_section(
      "friction",
      to_text({{"name", friction.name}, {"covered_share", friction.covered_share}, {"warnings", friction.warnings}}));
}

Friction stored_friction(const Reader& reader, GridSize size) {
  const Json json = reader.json("friction");
  Friction friction{json.at("name"), reader.grid<float>("friction/factors", size), json.at("covered_share"),
                    json.at("warnings")};
  if (!std::ranges::all_of(friction.factors.values(), [](float factor) { return Friction::range.contains(factor); }))
    throw damaged("friction");
  return friction;
}

}  // namespace

bool is_site_file(std::string_view head) { return is_zip(head) && head.find(manifest_name) != std::string_view::npos; }

void write_site_file(const Site& site, const std::string& mission, Sink& sink, const std::string& track) {
  Writer writer;
  write_ground(site, writer);
  if (!site.cloud.empty())
    writer.add_section("cloud", to_text({{"count", writer.add_array("cloud/points", site.cloud)}}));
  if (site.nodes) write_nodes(*site.nodes, writer);
  if (!mission.empty()) writer.add_section("mission", mission);
  if (site.friction) write_friction(*site.friction, writer);
  if (!track.empty()) writer.add_section("track", track);
  writer.finish(sink);
}

Site read_site_file(ByteSource& source) {
  const std::string bytes = source.read_all(max_file_bytes);
  try {
    const Reader reader(bytes);
    Site site = read_ground(reader);
    if (reader.has("cloud")) {
      reader.fill("cloud/points", site.cloud, whole<std::size_t>(reader.json("cloud").at("count")));
    }
    if (reader.has("nodes")) site.nodes = read_nodes(reader);
    if (reader.has("mission")) site.saved_mission = reader.text("mission");
    if (reader.has("friction")) site.friction = stored_friction(reader, site.size());
    if (reader.has("track")) site.saved_track = reader.text("track");
    return site;
  } catch (const Json::exception&) {
    throw damaged("description");
  }
}

}  // namespace cairn
