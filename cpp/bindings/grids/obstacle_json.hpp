#pragma once

#include <emscripten/bind.h>
#include <fmt/ranges.h>

#include "bindings/boundary.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/units.hpp"
#include "cairn/obstacles/scene.hpp"

// The plain objects of web/api/obstacles-types.ts.
namespace cairn::bindings {

/// An object of options, read so that whatever is wrong with one is an error that names it.
class ObstacleOptions {
 public:
  ObstacleOptions(const val& object, const std::vector<std::string_view>& keys) : json_(from_js(object)) {
    for (const auto& entry : json_.items()) {
      if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
      throw Error(ErrorCode::bad_setting, "{} is not an option. They are {}.", excerpt(entry.key()),
                  fmt::join(keys.begin(), keys.end(), ", "));
    }
  }

  [[nodiscard]] bool has(const char* key) const { return json_.contains(key); }

  [[nodiscard]] double number(const char* key, double otherwise, Interval range) const {
    const double value = has(key) ? number_in(json_[key]) : otherwise;
    obstacles::check_range(key, value, range);
    return value;
  }

  [[nodiscard]] int whole(const char* key, double otherwise, Interval range) const {
    return static_cast<int>(obstacles::whole_number(key, number(key, otherwise, range), range));
  }

  /// Of anything but a string, its JSON.
  [[nodiscard]] std::string text(const char* key, const char* otherwise) const {
    if (!has(key)) return otherwise;
    return json_[key].is_string() ? json_[key].get<std::string>() : to_text(json_[key]);
  }

  [[nodiscard]] Cell cell(const char* key) const { return cell_in(key, has(key) ? json_[key] : Json()); }

  [[nodiscard]] std::vector<Cell> cells(const char* key) const {
    if (!has(key) || !json_[key].is_array())
      throw Error(ErrorCode::bad_setting, "{} must be a list of [row, col].", key);
    std::vector<Cell> cells;
    for (const Json& each : json_[key]) cells.push_back(cell_in(fmt::format("{}[{}]", key, cells.size()), each));
    return cells;
  }

  [[nodiscard]] obstacles::Rules rules() const {
    return {number("pixel_size_m", obstacles::passage_pixel_size_m, obstacles::pixel_sizes_m),
            obstacles::corners_named(text("corners", "cut"))};
  }

  [[nodiscard]] obstacles::Recipe recipe() const {
    obstacles::Recipe recipe{.rules = rules()};
    recipe.settings = obstacles::read_settings("obstacles: " + text("obstacles", "{}"));
    recipe.side = whole("size", recipe.side, {2, obstacles::max_side});
    const double seed = number("seed", static_cast<double>(recipe.seed), obstacles::seeds);
    recipe.seed = static_cast<std::uint64_t>(obstacles::whole_number("seed", seed, obstacles::seeds));
    if (has("start")) recipe.start = cell("start");
    if (has("goal")) recipe.goal = cell("goal");
    if (has("splits")) recipe.splits.shares = obstacles::read_splits(text("splits", ""));
    recipe.splits.guard_cells = whole("guard_cells", recipe.splits.guard_cells, obstacles::split_lengths);
    recipe.splits.block_cells = whole("block_cells", 0, obstacles::split_lengths);
    recipe.min_relief_m = number("min_relief_m", 0, {0, obstacles::calibration_m.size()});
    return recipe;
  }

 private:
  static double number_in(const Json& value) { return value.is_number() ? value.get<double>() : NAN; }

  static Cell cell_in(std::string_view key, const Json& value) {
    if (!value.is_array() || value.size() != 2) throw Error(ErrorCode::bad_setting, "{} must be [row, col].", key);
    const auto index = [&](std::size_t at) {
      return static_cast<int>(obstacles::whole_number(key, number_in(value[at]), {-1e9, 1e9}));
    };
    return {index(1), index(0)};
  }

  Json json_;
};

/// `cells` is [columns, rows].
template <class Value>
Grid<Value> grid_from_js(const char* name, const val& cells, const val& values) {
  constexpr Interval sides{1, 250'000};
  const auto side = [&](int axis) {
    const bool is_given = cells.isArray() && cells[axis].isNumber();
    return static_cast<int>(obstacles::whole_number("cells", is_given ? cells[axis].as<double>() : NAN, sides));
  };
  const GridSize size{side(0), side(1)};
  if (!values.as<bool>() || !values["length"].strictlyEquals(val(1.0 * size.cols * size.rows))) {
    throw Error(ErrorCode::bad_setting, "{} must have a value for each of the {} by {} cells.", name, size.cols,
                size.rows);
  }
  Grid<Value> grid(size);
  val(emscripten::typed_memory_view(size.cell_count(), grid.values().data())).call<void>("set", values);
  return grid;
}

/// The size of a grid's cells, if it gives one.
inline std::optional<Vec2> cell_m_from_js(const val& cell_m) {
  if (!cell_m.isArray() || !cell_m[0].isNumber() || !cell_m[1].isNumber()) return std::nullopt;
  return Vec2{cell_m[0].as<double>(), cell_m[1].as<double>()};
}

inline Json cell_json(Cell cell) { return Json::array({cell.row, cell.col}); }

inline Json cells_json(std::span<const Cell> route) {
  Json cells = Json::array();
  for (const Cell cell : route) cells.push_back(cell_json(cell));
  return cells;
}

inline Json grid_route_json(const std::optional<obstacles::GridRoute>& route, const obstacles::Mask& mask) {
  if (!route) return {{"cost", nullptr}, {"cells", Json::array()}, {"crosses_obstacles", false}};
  return {{"cost", route->cost},
          {"cells", cells_json(route->cells)},
          {"crosses_obstacles", obstacles::touches(route->cells, mask)}};
}

inline Json layout_json(const obstacles::Layout& layout) {
  constexpr std::array verdicts{"added", "covers_endpoint", "exceeds_target"};
  constexpr std::array stops{"no_target", "target_reached", "endpoints_in_the_way", "out_of_rounds"};
  Json shapes = Json::array();
  for (const auto& [shape, verdict, ratio] : layout.candidates) {
    shapes.push_back({{"center", cell_json(shape.centre)},
                      {"a", shape.semi_axes.x},
                      {"b", shape.semi_axes.y},
                      {"angle_deg", to_degrees(shape.angle_rad)},
                      {"n", shape.exponent},
                      {"verdict", verdicts.at(static_cast<std::size_t>(verdict))},
                      {"ratio", ratio}});
  }
  return {{"size", layout.field.mask.size().cols},
          {"index", layout.index},
          {"origin", cell_json(layout.origin)},
          {"start", cell_json(layout.ends.start)},
          {"goal", cell_json(layout.ends.goal)},
          {"ratio_target", layout.field.ratio_target},
          {"ratio_actual", layout.field.ratio_actual},
          {"stop", stops.at(static_cast<std::size_t>(layout.field.stop))},
          {"shapes", shapes},
          {"redrawn",
           {{"no_data", layout.redrawn_no_data},
            {"no_path", layout.redrawn_no_path},
            {"too_flat", layout.redrawn_too_flat}}}};
}

}  // namespace cairn::bindings
