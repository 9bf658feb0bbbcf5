#include "cairn/terrain/graph_folder.hpp"

#include <numeric>

#include "cairn/base/text.hpp"
#include "cairn/files/json.hpp"
#include "cairn/files/npy.hpp"
#include "cairn/terrain/lidar/ground.hpp"
#include "cairn/terrain/lidar/survey.hpp"
#include "cairn/terrain/nodes.hpp"

namespace cairn {
namespace {

constexpr std::size_t rows_per_pause = 16'384;
constexpr std::size_t max_meta_bytes = 1'000'000;

std::unique_ptr<ByteSource> open_part(const FileTree& files, const std::string& path) {
  if (std::ranges::count(files.paths(), path) > 0) return files.open(path);
  throw Error(ErrorCode::file_access, "{} is missing. A graph is a folder of nodes.npy, edges.npy and meta.json.",
              file_name_of(path));
}

/// Calls `visit(row number, first, second, third)`.
template <class Visit>
Job<> for_each_row(const FileTree& files, std::string path, Visit visit) {
  const std::unique_ptr<ByteSource> source = open_part(files, path);
  const NpyTable table = in_file(file_name_of(path), [&] { return NpyTable(*source); });
  if (table.cols() != 3 || table.rows() >= UINT32_MAX) {
    throw Error(ErrorCode::corrupt_file, "{} has {} rows of {} values, where each row should have 3.",
                file_name_of(path), table.rows(), table.cols());
  }
  for (std::uint64_t first = 0; first < table.rows(); first += rows_per_pause) {
    const std::vector<double> values =
        table.read_rows(first, static_cast<std::size_t>(std::min<std::uint64_t>(rows_per_pause, table.rows() - first)));
    for (std::size_t at = 0; at < values.size(); at += 3)
      visit(first + at / 3, values[at], values[at + 1], values[at + 2]);
    co_yield Progress{"Reading the graph", static_cast<double>(first) / static_cast<double>(table.rows())};
  }
}

Job<StoredEdges> read_edges(const FileTree& files, std::string path, std::size_t node_count) {
  const auto is_node = [&](double number) {
    return number >= 0 && number < static_cast<double>(node_count) && number == std::floor(number);
  };
  // Counted two places on, so that placing the edges leaves each start where it belongs.
  StoredEdges edges{.first = std::vector<std::uint32_t>(node_count + 2)};
  co_await for_each_row(files, path, [&](std::uint64_t row, double from, double to, double weight) {
    if (!is_node(from) || !is_node(to) || !(weight >= 0 && std::isfinite(weight))) {
      throw Error(ErrorCode::corrupt_file,
                  "edges.npy: row {} is {}, {}, {}. It should join two of the {} nodes with a weight of 0 or more.",
                  row, from, to, weight, node_count);
    }
    ++edges.first[static_cast<std::size_t>(from) + 2];
  });
  std::partial_sum(edges.first.begin(), edges.first.end(), edges.first.begin());
  edges.targets.resize(edges.first.back());
  edges.weights.resize(edges.first.back());
  co_await for_each_row(files, path, [&](std::uint64_t /*row*/, double from, double to, double weight) {
    const std::uint32_t place = edges.first.at(static_cast<std::size_t>(from) + 1)++;
    edges.targets.at(place) = static_cast<std::uint32_t>(to);
    edges.weights.at(place) = weight;
  });
  edges.first.pop_back();
  co_return edges;
}

/// PathGen gives only `epsg`. Cairn adds what that cannot say.
DeclaredCrs declared_in(const Json& meta) {
  const Json crs = meta.contains("wkt") ? meta["wkt"] : meta.value("epsg", Json());
  DeclaredCrs declared;
  if (crs.is_string()) declared = parse_crs(crs.get<std::string>());
  if (crs.is_number()) declared = parse_crs(fmt::format("{:.0f}", crs.get<double>()));
  if (const Json units = meta.value("metres_per_unit", Json()); units.is_array()) {
    if (!declared.horizontal) declared.metres_per_unit = units.at(0).get<double>();
    declared.metres_per_height_unit = units.at(2).get<double>();
  }
  return declared;
}

DeclaredCrs read_meta(const FileTree& files, const std::string& path) {
  try {
    return declared_in(read_stored_json(open_part(files, path)->read_all(max_meta_bytes)));
  } catch (const Json::exception&) {
    throw Error(ErrorCode::corrupt_file, R"(meta.json should be JSON such as {{"epsg": 6341}}.)");
  }
}

}  // namespace

std::optional<std::string> find_graph_folder(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (file_name_of(path) == "nodes.npy") return path.substr(0, path.rfind('/') + 1);
  }
  return std::nullopt;
}

Job<Site> read_graph_folder(const FileTree& files, std::string folder, LoadOptions options) {
  if (options.bounds) throw Error(ErrorCode::bad_usage, "A graph cannot be cropped (--bounds).");
  FileExtent extent{.name = "meta.json", .crs = read_meta(files, folder + "meta.json")};
  Nodes nodes;
  co_await for_each_row(files, folder + "nodes.npy", [&](std::uint64_t row, double x, double y, double z) {
    if (!std::isfinite(x + y + z)) throw Error(ErrorCode::corrupt_file, "nodes.npy: row {} is not three numbers.", row);
    nodes.points.push_back({x, y, z});
    extent.bounds.include(Vec2{x, y});
  });
  if (nodes.points.empty()) throw Error(ErrorCode::no_ground, "nodes.npy holds no nodes.");
  nodes.edges = co_await read_edges(files, folder + "edges.npy", nodes.points.size());

  const Placement placement = place({extent}, options);
  options.nodes.reset();
  const Binning binning = binning_for(placement, options, static_cast<double>(nodes.points.size()));
  nodes.metres_per_unit =
      node_binning({}, placement.georeference, placement.bounds.centre(), placement.metres_per_height_unit)
          .metres_per_unit;
  PointBins bins;
  for (std::size_t first = 0; first < nodes.points.size(); first += rows_per_pause) {
    std::vector<LasPoint> points;
    for (auto& [x, y, z] :
         std::span(nodes.points).subspan(first, std::min(rows_per_pause, nodes.points.size() - first))) {
      points.push_back({.xy = {x, y}, .z = z, .classification = las_class::unclassified});
      x += placement.shift.x;
      y += placement.shift.y;
    }
    bins.add(points, binning);
    co_yield Progress{"Reading points", static_cast<double>(first) / static_cast<double>(nodes.points.size())};
  }
  Site site = co_await build_site(std::move(bins), binning, placement);
  site.nodes = std::move(nodes);
  co_return site;
}

}  // namespace cairn
