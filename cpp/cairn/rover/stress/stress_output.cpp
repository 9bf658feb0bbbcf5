#include "cairn/rover/stress/stress_output.hpp"

#include "cairn/obstacles/percentile.hpp"
#include "cairn/obstacles/settings.hpp"
#include "cairn/rover/json/json_parts.hpp"
#include "cairn/rover/view/picture.hpp"
#include "cairn/terrain/raster/image.hpp"

namespace cairn {
namespace {

using namespace json_parts;

constexpr double picture_side_px = 1200;
constexpr std::uint8_t cut_colour = 128;

/// Over the trials that have a route. Null if none has.
Json distribution_json(const Stress& stress, double StressTrial::* measure) {
  std::vector<double> values;
  for (const StressTrial& trial : stress.trials) {
    if (trial.cuts.empty()) values.push_back(trial.*measure);
  }
  if (values.empty()) return nullptr;
  const auto at = [&](double percent) { return obstacles::percentile(values, percent); };
  return {{"min", at(0)}, {"median", at(50)}, {"p90", at(90)}, {"max", at(100)}};
}

Json trial_json(const StressTrial& trial) {
  const auto if_uncut = [&](double value) { return trial.cuts.empty() ? Json(value) : Json(); };
  return {{"coverage", trial.coverage},
          {"detour", if_uncut(trial.detour)},
          {"extra_cost", if_uncut(trial.extra_cost)},
          {"cuts", list_of(trial.cuts, [](const StressTrial::Cut& cut) {
             return joined({{"leg", cut.leg}}, position_json(cut.position));
           })}};
}

/// Greys for the ground in the lower half. In the upper, heat runs from yellow through red to nearly black.
std::array<Rgba, 256> heat_palette() {
  std::array<Rgba, 256> palette{};
  for (std::size_t level = 1; level < 128; ++level) {
    const double share = static_cast<double>(level) / 127;
    const auto byte = [](double value) { return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0)); };
    const std::uint8_t grey = byte(60 + 215 * share);
    palette[level] = {grey, grey, grey, 255};
    const double warmth = std::sqrt(share);
    palette[128 + level] = {byte(500 - 390 * warmth), byte(250 - 300 * warmth), byte(110 - 80 * warmth), 255};
  }
  palette[cut_colour] = {21, 88, 214, 255};
  return palette;
}

/// A square around each cut, large enough to see on a picture of the whole site.
Grid<std::uint8_t> cut_marks(const Stress& stress, const Frame& frame) {
  Grid<std::uint8_t> marks(stress.heat.size());
  const int reach = std::max(marks.size().cols, marks.size().rows) / 200;
  for (const StressTrial& trial : stress.trials) {
    for (const StressTrial::Cut& cut : trial.cuts) {
      marks.size().for_each_near(cell_at(frame.grid_point_of(cut.position).value()), {reach, reach},
                                 [&](Cell cell) { marks[cell] = cut_colour; });
    }
  }
  return marks;
}

}  // namespace

Json stress_json(const Stress& stress) {
  const StressOptions& options = stress.options;
  std::vector<double> cuts_by_leg(stress.plan.legs.size());
  double uncut = 0;
  double coverage = 0;
  for (const StressTrial& trial : stress.trials) {
    coverage += trial.coverage;
    uncut += trial.cuts.empty() ? 1 : 0;
    for (const StressTrial::Cut& cut : trial.cuts) ++cuts_by_leg[cut.leg];
  }
  Json legs = Json::array();
  for (const Leg& leg : stress.plan.legs) {
    const double share = (options.trials - cuts_by_leg[legs.size()]) / options.trials;
    legs.push_back({{"from", leg.from}, {"to", leg.to}, {"reachable_share", share}});
  }
  return {{"trials", options.trials},
          {"seed", options.seed},
          {"coverage", options.coverage},
          {"min_size_m", options.min_size_m},
          {"max_size_m", options.max_size_m},
          {"mean_coverage", coverage / options.trials},
          {"reachable_share", uncut / options.trials},
          {"length_m", stress.plan.measures.length_m},
          {"detour", distribution_json(stress, &StressTrial::detour)},
          {"extra_cost", distribution_json(stress, &StressTrial::extra_cost)},
          {"legs", legs},
          {"corridor_m", stress.corridor_m},
          {"outcomes", list_of(stress.trials, trial_json)},
          {"warnings", stress.warnings}};
}

StressOptions stress_options_from_json(const Json& json) {
  StressOptions options;
  for (const auto& entry : json.items()) {
    const std::string& key = entry.key();
    const double value = entry.value().is_number() ? entry.value().get<double>() : NAN;
    if (key == "trials") {
      options.trials = static_cast<int>(obstacles::whole_number(key, value, stress_trial_counts));
    } else if (key == "seed") {
      options.seed = static_cast<std::uint64_t>(obstacles::whole_number(key, value, obstacles::seeds));
    } else if (key == "coverage") {
      options.coverage = value;
    } else if (key == "min_size_m" || key == "max_size_m") {
      (key == "min_size_m" ? options.min_size_m : options.max_size_m) = value;
    } else {
      throw Error(ErrorCode::bad_setting,
                  "{} is not an option. They are trials, seed, coverage, min_size_m, max_size_m.", excerpt(key));
    }
  }
  validate(options);
  return options;
}

Grid<std::uint8_t> draw_heat(const Stress& stress, const Frame& frame, const Position& south_west,
                             const Position& north_east, GridSize size) {
  Grid<std::uint8_t> levels(stress.heat.size());
  std::ranges::transform(stress.heat.values(), levels.values().begin(),
                         [](float share) { return static_cast<std::uint8_t>(std::ceil(255 * share)); });
  return draw_mask(frame, levels, south_west, north_east, size);
}

std::string heat_png(const Stress& stress, const MoveGraph& graph) {
  const Frame& frame = graph.surface().site().frame;
  Box box;
  for (const Vec2 corner : {Vec2{0, 0}, Vec2{0, 1}, Vec2{1, 0}, Vec2{1, 1}}) {
    const Position position = frame.position_of(corner * graph.size().box().size());
    box.include(frame.is_local() ? std::get<Vec2>(position) : to_web_mercator(std::get<LatLon>(position)));
  }
  const auto position = [&](Vec2 point) {
    return frame.is_local() ? Position(point) : Position(from_web_mercator(point));
  };
  const Cell extent = cell_at(box.size() * (picture_side_px / std::max(box.size().x, box.size().y)) + Vec2{1, 1});
  const GridSize size{extent.col, extent.row};

  Grid<std::uint8_t> image = draw_heat(stress, frame, position(box.low()), position(box.high()), size);
  const Grid<MapPixel> ground = draw(graph, position(box.low()), position(box.high()), size);
  std::ranges::transform(image.values(), ground.values(), image.values().begin(), [](int heat, MapPixel pixel) {
    if (heat > 0) return 128 + std::max(heat / 2, 1);
    const bool has_ground = pixel.drivability != Drivability::outside && pixel.drivability != Drivability::unknown;
    return has_ground ? std::max(pixel.shade / 2, 1) : 0;
  });
  const Grid<std::uint8_t> marks =
      draw_mask(frame, cut_marks(stress, frame), position(box.low()), position(box.high()), size);
  std::ranges::transform(image.values(), marks.values(), image.values().begin(),
                         [](std::uint8_t below, std::uint8_t mark) { return mark != 0 ? mark : below; });
  return encode_png(image, heat_palette());
}

}  // namespace cairn
