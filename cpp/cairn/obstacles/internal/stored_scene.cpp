#include "cairn/obstacles/internal/stored_scene.hpp"

#include <yaml-cpp/yaml.h>

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/yaml.hpp"
#include "cairn/files/zstd.hpp"

namespace cairn::obstacles {
namespace {

/// `path` has dots between keys.
YAML::Node node_at(const YAML::Node& root, std::string_view path) {
  YAML::Node node = root;
  for (const std::string_view key : split(path, ".")) {
    if (!node.IsMap() || !std::as_const(node)[std::string(key)]) {
      throw Error(ErrorCode::corrupt_file, "The key {} is missing.", path);
    }
    node.reset(std::as_const(node)[std::string(key)]);
  }
  return node;
}

double number_at(const YAML::Node& root, std::string_view path, Interval range) {
  const double number = parse_number(node_at(root, path).Scalar()).value_or(NAN);
  check_range(path, number, range);
  return number;
}

Cell marker_at(const YAML::Node& root, const std::string& path, int side) {
  const Interval on_grid{0, side - 1.0};
  return cell_at({number_at(root, path + ".j", on_grid), number_at(root, path + ".i", on_grid)});
}

Problem problem_of(const YAML::Node& root, const std::string& solver, bool has_obstacles) {
  const std::string graph = "solvers." + solver + ".graph_spec.";
  Problem problem{solver, objective_named(node_at(root, graph + "cost_model").Scalar()), has_obstacles};
  problem.objective.weight = number_at(root, graph + "cost_weight", {0, 1e12});
  problem.rules = {number_at(root, graph + "pixel_size_m", pixel_sizes_m),
                   node_at(root, graph + "diagonal_policy").Scalar() == "strict" ? Corners::strict : Corners::cut};
  if (node_at(root, graph + "obstacle_policy").Scalar() == "penalty") {
    problem.penalty_m = number_at(root, graph + "obstacle_penalty", penalties_m);
  }
  return problem;
}

std::vector<Problem> problems_of(const YAML::Node& root) {
  const YAML::Node paths = node_at(root, "paths");
  if (!paths.IsMap()) throw Error(ErrorCode::corrupt_file, "The key paths names no solver.");
  std::vector<Problem> problems;
  for (const auto& entry : paths) {
    for (const bool has_obstacles : {false, true}) {
      const std::string variant(variant_name(has_obstacles));
      if (entry.second.IsMap() && entry.second[variant] && node_at(entry.second[variant], "status").Scalar() == "ok") {
        problems.push_back(problem_of(root, entry.first.Scalar(), has_obstacles));
      }
    }
  }
  return problems;
}

}  // namespace

StoredScene read_scene(const FileTree& files, const ScenePaths& paths) {
  StoredScene scene;
  Interval range_m;
  in_file(paths.metadata(), [&] {
    const YAML::Node root = read_yaml(files.open(paths.metadata())->read_all(max_config_bytes));
    const auto side = static_cast<int>(number_at(root, "resolution", {2, max_side}));
    range_m.low = number_at(root, "calibration.min", {-1e6, 1e6});
    range_m.high = number_at(root, "calibration.max", {range_m.low, 1e6});
    scene.mask = Mask({side, side});
    scene.ends = {marker_at(root, "markers.start_point", side), marker_at(root, "markers.end_point", side)};
    scene.problems = problems_of(root);
  });

  Grid<TensorCell> tensor(scene.mask.size());
  const std::span<std::byte> bytes = std::as_writable_bytes(tensor.values());
  in_file(paths.tensor(),
          [&] { zstd_decompress(files.open(paths.tensor())->read_all(2 * bytes.size() + 1024), bytes); });
  Grid<float> encoded(tensor.size());
  std::ranges::transform(tensor.values(), encoded.values().begin(), &TensorCell::encoded_height);
  std::ranges::transform(tensor.values(), scene.mask.values().begin(),
                         [](TensorCell cell) { return cell.obstacle != 0 ? 1 : 0; });
  scene.height_m = decode_heights(encoded, range_m);
  return scene;
}

}  // namespace cairn::obstacles
