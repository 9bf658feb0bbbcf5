#include "cairn/obstacles/moving_ai.hpp"

#include "cairn/base/error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/obstacles/settings.hpp"

namespace cairn::obstacles {
namespace {

constexpr Interval map_sides{1, 8192};
constexpr std::string_view open_ground = ".GS";
constexpr std::string_view closed_ground = "@OTW";

/// Calls `work(line)` for each line that is not blank, and names the line in whatever that throws.
template <class Work>
void for_each_line(std::string_view text, Work work) {
  int number = 0;
  for (const std::string_view line : lines_of(without_byte_order_mark(text))) {
    ++number;
    if (!trim(line).empty()) in_file(fmt::format("Line {}", number), [&] { work(trim(line)); });
  }
}

int whole_number_in(std::string_view key, std::string_view text, Interval range) {
  const std::optional<double> number = parse_number(text);
  if (!number) throw Error(ErrorCode::corrupt_file, "{} is {}; it must be a number.", key, excerpt(text));
  return static_cast<int>(whole_number(key, *number, range));
}

void read_row(std::string_view line, std::span<std::uint8_t> row) {
  if (line.size() != row.size()) {
    throw Error(ErrorCode::corrupt_file, "It has {} cells, but the width is {}.", line.size(), row.size());
  }
  std::ranges::transform(line, row.begin(), [](char cell) {
    if (open_ground.find(cell) != std::string_view::npos) return 0;
    if (closed_ground.find(cell) != std::string_view::npos) return 1;
    throw Error(ErrorCode::corrupt_file, "{} is not a kind of ground. Those are {} (open) and {} (blocked).",
                excerpt({&cell, 1}), open_ground, closed_ground);
  });
}

/// In a maze the straight line says little. But two cells are at least as far apart as their distances from any third
/// differ, so a few whole searches from far-flung landmarks shorten thousands of others.
class LandmarkGraph : public CostGraph {
 public:
  static constexpr std::size_t landmark_count = 12;

  using CostGraph::CostGraph;

  /// Each landmark is the cell farthest from those before it.
  Job<> add_landmarks(PathSearch& search, Node first) {
    distances_.resize(node_count());
    std::vector<double> to_nearest(node_count(), HUGE_VAL);
    for (std::size_t landmark = 0; landmark < landmark_count; ++landmark) {
      search.begin_tree(node_count(),
                        landmark == 0 ? first : std::ranges::max_element(to_nearest) - to_nearest.begin());
      Job<> growing = search.grow_within(*this);
      while (!growing.step({})) {
        const double done = static_cast<double>(landmark) + growing.progress().fraction;
        co_yield Progress{"Measuring the map", done / landmark_count};
      }
      growing.finish();
      for (Node node = 0; node < node_count(); ++node) {
        distances_[node][landmark] = search.is_settled(node) ? search.cost_to(node) : 0;
        to_nearest[node] = std::min(to_nearest[node], distances_[node][landmark]);
      }
    }
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the search is a template.
  [[nodiscard]] double least_cost(Node from, Node to) const {
    double least = CostGraph::least_cost(from, to);
    for (std::size_t landmark = 0; landmark < landmark_count && !distances_.empty(); ++landmark) {
      least = std::max(least, std::abs(distances_[from][landmark] - distances_[to][landmark]));
    }
    return least;
  }

 private:
  std::vector<std::array<double, landmark_count>> distances_;
};

}  // namespace

Mask read_moving_ai_map(std::string_view text) {
  GridSize size;
  std::optional<Mask> blocked;
  int row = 0;
  for_each_line(text, [&](std::string_view line) {
    if (blocked) {
      if (row == size.rows) throw Error(ErrorCode::corrupt_file, "There are more rows than the height, {}.", size.rows);
      read_row(line, blocked->row(row++));
      return;
    }
    const std::vector<std::string_view> words = split(line, " \t");
    const std::string key = lowercase(words.front());
    if (key == "height" || key == "width") {
      (key == "height" ? size.rows : size.cols) = whole_number_in(key, words.back(), map_sides);
    } else if (key == "map" && size.cell_count() > 0) {
      blocked.emplace(size);
    } else if (key != "type") {
      throw Error(ErrorCode::corrupt_file, "A Moving AI map begins with the lines type, height, width and map.");
    }
  });
  if (!blocked || row < size.rows) throw Error(ErrorCode::corrupt_file, "The map ends early, after {} rows.", row);
  return std::move(*blocked);
}

std::vector<Scenario> read_scenarios(std::string_view text, GridSize size) {
  std::vector<Scenario> scenarios;
  for_each_line(text, [&](std::string_view line) {
    if (lowercase(line).starts_with("version")) return;
    const std::vector<std::string_view> words = split(line, " \t");
    const std::optional<double> length = parse_number(words.back());
    if (words.size() < 9 || !length) {
      throw Error(ErrorCode::corrupt_file,
                  "A scenario is a bucket, map, width, height, start x and y, goal x and y, and length.");
    }
    // Counted from the end, since the map's name may have spaces.
    const auto numbers = std::span(words).last(7);
    if (GridSize{whole_number_in("width", numbers[0], map_sides), whole_number_in("height", numbers[1], map_sides)} !=
        size) {
      throw Error(ErrorCode::bad_setting, "It is for a map of {} by {}, but this one is {} by {}.", numbers[0],
                  numbers[1], size.cols, size.rows);
    }
    const auto cell = [&](const std::string& key, std::size_t at) {
      return Cell{whole_number_in(key + " x", numbers[at], {0, size.cols - 1.0}),
                  whole_number_in(key + " y", numbers[at + 1], {0, size.rows - 1.0})};
    };
    scenarios.push_back({{cell("start", 2), cell("goal", 4)}, *length});
  });
  if (scenarios.empty()) throw Error(ErrorCode::corrupt_file, "There is no scenario in it.");
  return scenarios;
}

Job<std::vector<std::optional<double>>> solve_scenarios(const World& world, std::vector<Scenario> scenarios) {
  constexpr std::size_t max_landmark_cells = 4'200'000;
  PathSearch search;
  LandmarkGraph graph(world, objective_named("distance"));
  if (scenarios.size() > 4 * LandmarkGraph::landmark_count && graph.node_count() <= max_landmark_cells) {
    // Files end with their longest routes, which lie in the main part of the map.
    const Cell first = scenarios.back().ends.start;
    if (world.blocked()[first] == 0) co_await graph.add_landmarks(search, graph.node_at(first));
  }
  std::vector<std::optional<double>> lengths;
  co_await for_each_index("Solving scenarios", static_cast<int>(scenarios.size()), [&](int /*index*/) {
    const auto [start, goal] = scenarios[lengths.size()].ends;
    std::optional<Path> path;
    if (world.blocked()[start] == 0) path = search.find(graph, graph.node_at(start), graph.node_at(goal)).finish();
    lengths.push_back(path ? std::optional(path->costs.back()) : std::nullopt);
  });
  co_return lengths;
}

}  // namespace cairn::obstacles
