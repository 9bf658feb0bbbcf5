#include <emscripten/bind.h>

#include "bindings/boundary.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/floorplan/mesh.hpp"
#include "cairn/variation/ground_map.hpp"
#include "cairn/variation/json.hpp"
#include "cairn/variation/output.hpp"

// web/api/scenarios-module.ts is the other side.
namespace cairn::bindings {
namespace {

using Files = std::map<std::string, std::string>;

/// An archive is made, or unpacked, in memory.
constexpr std::size_t most_archive_bytes = 1'000'000'000;

/// The files that the user gave, which name each other and may name one that is not there.
class Project final : public FileTree {
 public:
  explicit Project(const val& sources) : sources_(sources), tree_(sources) {}
  [[nodiscard]] std::vector<std::string> paths() const override { return tree_.paths(); }
  [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& path) const override {
    if (sources_.hasOwnProperty(path.c_str())) return tree_.open(path);
    throw DetailedError(Error(ErrorCode::file_access, "There is no file {} among those given.", path),
                        {.missing_file = path});
  }

 private:
  val sources_;
  JsTree tree_;
};

struct Expanded {
  struct Row {
    const std::string* scenario;
    const variation::Configuration* configuration;
    /// The first row with the same map.
    std::optional<std::size_t> map_id;
  };

  explicit Expanded(const val& sources) : files(sources) {}

  Project files;
  variation::Campaign campaign;
  std::vector<Row> rows;
};

std::map<int, std::shared_ptr<const Expanded>>& kept() {
  static std::map<int, std::shared_ptr<const Expanded>> by_id;
  return by_id;
}

std::shared_ptr<const Expanded> expanded(int id) {
  if (!kept().contains(id)) throw Error(ErrorCode::bad_usage, "A later expansion has replaced this campaign.");
  return kept().at(id);
}

variation::MapSource map_source(const Expanded& whole, std::size_t map_id) {
  if (map_id >= whole.rows.size() || !whole.rows[map_id].map_id) {
    throw Error(ErrorCode::bad_usage, "This campaign has no map {}.", map_id);
  }
  return whole.rows[map_id].configuration->find_map().value();
}

val files_to_js(const Files& files) {
  val entries = val::array();
  for (const auto& [path, bytes] : files)
    entries.call<void>("push", val::array(std::vector{val(path), bytes_to_js(bytes)}));
  return entries;
}

val zip_to_js(const Files& files) {
  MemorySink archive;
  write_zip(files, archive);
  return bytes_to_js(archive.bytes);
}

Json remark_json(const Remark& remark) {
  Json json{{"message", remark.message()}};
  if (const auto& [file, line, column] = remark.place; file) {
    json.update(Json{{"file", *file}, {"line", line}, {"column", column}, {"summary", remark.sentence}});
  }
  return json;
}

Job<val> expand(val sources, std::string path, int id) {
  const auto whole = std::make_shared<Expanded>(sources);
  whole->campaign = co_await variation::expand(whole->files, path);
  Json names = Json::array();
  std::map<variation::MapSource::Key, std::size_t> map_ids;
  for (const variation::Block& block : whole->campaign.blocks) {
    for (const variation::Configuration& configuration : block.configurations) {
      Expanded::Row row{&block.scenario, &configuration};
      if (const auto map = configuration.find_map())
        row.map_id = map_ids.emplace(map->key(), names.size()).first->second;
      whole->rows.push_back(row);
      names.push_back(configuration.name);
    }
  }
  Json remarks = Json::array();
  for (const Remark& remark : whole->campaign.remarks) remarks.push_back(remark_json(remark));
  kept()[id] = whole;
  co_return to_js({{"names", names},
                   {"warnings", whole->campaign.warnings},
                   {"remarks", remarks},
                   {"missing_files", variation::missing_files_json(whole->campaign)}});
}

val configurations(int id, std::size_t first, std::size_t count) {
  return answer([&] {
    const auto whole = expanded(id);
    Json list = Json::array();
    for (std::size_t index = first; index < whole->rows.size() && list.size() < count; ++index) {
      const auto& [scenario, configuration, map_id] = whole->rows[index];
      Json& json = list.emplace_back(variation::configuration_json(*configuration));
      json.update(variation::scene_json(*configuration));
      json["text"] = variation::scenario_config(*scenario, *configuration);
      if (map_id) json["map_id"] = *map_id;
    }
    return to_js(list);
  });
}

val map(int id, std::size_t map_id) {
  return answer([&] {
    const auto whole = expanded(id);
    const variation::MapSource source = map_source(*whole, map_id);
    const auto map = variation::MapCache(whole->files).map(source);
    const auto& [size, cell_m, origin] = map->frame;
    val result = to_js(
        {{"path", source.file.path},
         {"cells", {size.cols, size.rows}},
         {"cell_m", cell_m},
         {"origin",
          {{"x", origin.origin.x}, {"y", origin.origin.y}, {"yaw", std::atan2(origin.x_axis.y, origin.x_axis.x)}}},
         {"has_mesh", source.plan != nullptr}});
    result.set("greys", array_to_js(map->states.values()));
    return result;
  });
}

val mesh(int id, std::size_t map_id) {
  return answer([&] {
    const variation::MapSource source = map_source(*expanded(id), map_id);
    std::vector<float> corners;
    for (const auto& triangle : source.plan ? mesh_of(*source.plan) : std::vector<floorplan::Triangle>{}) {
      corners.insert(corners.end(), triangle.corners.begin(), triangle.corners.end());
    }
    return array_to_js<float>(corners);
  });
}

Job<val> zip_campaign(int id) {
  const auto whole = expanded(id);
  MemoryFolder folder;
  co_await variation::write_campaign(whole->campaign, whole->files, folder, most_archive_bytes);
  co_yield Progress{"Compressing", 1};
  co_return zip_to_js(folder.files);
}

void require_unpackable(std::size_t total_bytes) {
  if (total_bytes <= most_archive_bytes) return;
  throw Error(ErrorCode::too_large, "These files pass the limit of {} MB for an archive.",
              with_thousands(most_archive_bytes / 1'000'000));
}

Job<Files> read_files(const FileTree& tree) {
  Files files;
  std::size_t total_bytes = 0;
  const std::vector<std::string> paths = tree.paths();
  for (const std::string& path : paths) {
    total_bytes += (files[path] = tree.open(path)->read_all(most_archive_bytes)).size();
    require_unpackable(total_bytes);
    co_yield Progress{"Reading files", static_cast<double>(files.size()) / static_cast<double>(paths.size())};
  }
  co_return files;
}

Job<val> zip_sources(val sources) {
  const JsTree tree(std::move(sources));
  co_return zip_to_js(co_await read_files(tree));
}

Job<val> unzip(val archive) {
  const std::string bytes = bytes_from_js(archive);
  const ZipTree tree(bytes, most_archive_bytes);
  co_return files_to_js(co_await read_files(tree));
}

val ground_map(const std::string& name, const val& grey_bytes, int cols, double cell_x_m, double cell_y_m) {
  return answer([&] {
    const std::string greys = bytes_from_js(grey_bytes);
    Grid<std::uint8_t> states({cols, static_cast<int>(greys.size()) / cols});
    std::copy_n(greys.begin(), states.values().size(), states.values().begin());
    return files_to_js(variation::ground_map_files(name, states, {cell_x_m, cell_y_m}));
  });
}

template <auto Start, class... Arguments>
JsJob as_job(Arguments... arguments) {
  return JsJob(Start(std::move(arguments)...));
}

}  // namespace

EMSCRIPTEN_BINDINGS(scenarios) {
  using emscripten::function;
  const emscripten::return_value_policy::take_ownership owned;

  function("expandScenarios", &as_job<expand, val, std::string, int>, owned);
  function("forgetScenariosBefore", +[](int id) { kept().erase(kept().begin(), kept().lower_bound(id)); });
  function("scenarioConfigurations", &configurations);
  function("scenarioMap", &map);
  function("scenarioMesh", &mesh);
  function("zipScenarios", &as_job<zip_campaign, int>, owned);
  function("zipScenarioSources", &as_job<zip_sources, val>, owned);
  function("unzipScenarioSources", &as_job<unzip, val>, owned);
  function("scenarioGroundMap", &ground_map);
}

}  // namespace cairn::bindings
