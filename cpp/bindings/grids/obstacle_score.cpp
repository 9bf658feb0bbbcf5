#include "bindings/grids/obstacle_json.hpp"
#include "cairn/files/zip.hpp"
#include "cairn/obstacles/score_output.hpp"

namespace cairn::bindings {
namespace {

/// The largest tensor, had it not been compressed at all.
constexpr std::size_t max_scene_file_bytes = 210'000'000;

/// A zip archive, or an object that maps each path to its bytes.
class GivenFiles {
 public:
  GivenFiles(std::string_view name, const val& given) {
    if (given.instanceof(val::global("Uint8Array"))) {
      archive_ = bytes_from_js(given);
      tree_ = in_file(name, [&] { return std::make_unique<ZipTree>(archive_, max_scene_file_bytes); });
      return;
    }
    std::map<std::string, std::string> files;
    for (const auto& path : emscripten::vecFromJSArray<std::string>(val::global("Object").call<val>("keys", given))) {
      files[path] = bytes_from_js(given[path]);
    }
    tree_ = std::make_unique<MemoryTree>(std::move(files));
  }

  [[nodiscard]] const FileTree& tree() const { return *tree_; }

 private:
  std::string archive_;
  std::unique_ptr<FileTree> tree_;
};

obstacles::Selection selection_from_js(const val& request) {
  const ObstacleOptions options(request, {"split", "size", "indices", "solver"});
  obstacles::Selection selection;
  if (options.has("split")) selection.splits = obstacles::read_names("split", options.text("split", ""));
  if (options.has("size")) selection.side = options.whole("size", 0, {2, obstacles::max_side});
  if (options.has("indices")) selection.indices = obstacles::read_indices(options.text("indices", ""));
  if (options.has("solver")) selection.solvers = obstacles::read_names("solver", options.text("solver", ""));
  return selection;
}

Job<val> score_files(val scenes, val routes, val request) {
  const obstacles::Selection selection = selection_from_js(request);
  const GivenFiles scene_files("scenes", scenes);
  const GivenFiles route_files("routes", routes);
  const obstacles::Score found = co_await obstacles::score(scene_files.tree(), route_files.tree(), selection);
  const auto text_of = [&](auto write) {
    MemorySink sink;
    write(found, sink);
    return sink.bytes;
  };
  val result = val::global("JSON").call<val>("parse", text_of(obstacles::write_score_json));
  result.set("csv", text_of(obstacles::write_score_csv));
  result.set("html", text_of(obstacles::write_score_html));
  co_return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(obstacle_score) {
  emscripten::function(
      "obstacleScore",
      +[](const val& scenes, const val& routes, const val& request) {
        return JsJob(score_files(scenes, routes, request));
      },
      emscripten::return_value_policy::take_ownership());
}

}  // namespace cairn::bindings
