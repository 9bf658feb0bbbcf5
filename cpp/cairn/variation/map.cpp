#include "cairn/variation/map.hpp"

#include <array>

#include <png.h>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/pgm.hpp"
#include "cairn/files/ros_map.hpp"
#include "cairn/floorplan/occupancy.hpp"
#include "cairn/variation/settings.hpp"

namespace cairn::variation {
namespace {

constexpr double most_cells = 64e6;
constexpr std::size_t largest_image_bytes = 256'000'000;

/// How a map's YAML says that its greys are to be read.
struct Thresholds {
  double free = 0.196;
  double occupied = 0.65;
  bool is_negated = false;
  /// Greys are percentages.
  bool is_raw = false;

  [[nodiscard]] std::uint8_t state_of(double grey) const {
    if (is_raw && grey > 100) return ros_map::unknown;
    const double darkness = (is_negated ? grey : 255 - grey) / 255;
    const double occupancy = is_raw ? grey / 100 : darkness;
    if (occupancy > occupied) return ros_map::occupied;
    return occupancy < free ? ros_map::free : ros_map::unknown;
  }

  [[nodiscard]] Grid<std::uint8_t> states_of(Grid<std::uint8_t> greys) const {
    std::array<std::uint8_t, 256> states{};
    for (int grey = 0; std::uint8_t& state : states) state = state_of(grey++);
    for (std::uint8_t& cell : greys.values()) cell = states[cell];
    return greys;
  }
};

Thresholds read_thresholds(Settings& settings) {
  Thresholds result;
  result.free = settings.get("free_thresh", result.free).number(Sign::not_negative);
  result.occupied = settings.get("occupied_thresh", result.occupied).number(Sign::not_negative);
  const Setting negate = settings.get("negate", false);
  result.is_negated = negate.value.scalar<bool>() != nullptr ? *negate.value.scalar<bool>() : negate.whole(0, 1) == 1;
  const Setting mode = settings.get("mode", "trinary");
  const std::string name = lowercase(mode.text());
  if (name != "trinary" && name != "scale" && name != "raw") throw mode.must_be("trinary, scale or raw");
  result.is_raw = name == "raw";
  return result;
}

void require_within_limit(double cols, double rows) {
  if (cols * rows <= most_cells) return;
  throw Error(ErrorCode::too_large, "The map is {} by {} cells, and the limit is {} in all.", cols, rows,
              with_thousands(most_cells));
}

/// Colours are averaged, and whatever is not opaque is unknown.
Grid<std::uint8_t> png_states(std::string_view bytes, const Thresholds& thresholds) {
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> release(&image, png_image_free);
  const auto require = [&](int outcome) {
    if (outcome == 0) throw Error(ErrorCode::corrupt_file, "The PNG cannot be read ({}).", std::data(image.message));
  };
  require(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
  require_within_limit(image.width, image.height);
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Grid<std::array<std::uint8_t, 4>> pixels({static_cast<int>(image.width), static_cast<int>(image.height)});
  require(png_image_finish_read(&image, nullptr, pixels.values().data(), 0, nullptr));

  Grid<std::uint8_t> states(pixels.size());
  for (std::size_t index = 0; const auto& [red, green, blue, alpha] : pixels.values()) {
    states.values()[index++] = alpha == 255 ? thresholds.state_of((red + green + blue) / 3.0) : ros_map::unknown;
  }
  return states;
}

Grid<std::uint8_t> image_states(std::string_view bytes, const Thresholds& thresholds) {
  if (bytes.starts_with("\x89PNG")) return png_states(bytes, thresholds);
  if (!bytes.starts_with('P')) throw Error(ErrorCode::unsupported_file, "A map's image must be a PGM or a PNG.");
  Grid<std::uint8_t> greys = read_pgm(bytes);
  require_within_limit(greys.size().cols, greys.size().rows);
  return thresholds.states_of(std::move(greys));
}

Frame2 read_origin(Settings& settings) {
  const std::optional<Setting> origin = settings.find("origin");
  if (!origin) return {};
  std::vector<double> numbers = origin->numbers(Sign::any);
  if (numbers.size() != 2 && numbers.size() != 3) throw origin->value.place.error("origin must be [x, y, yaw].");
  numbers.resize(3);
  return {{numbers[0], numbers[1]}, portable::rounded_direction(numbers[2])};
}

}  // namespace

std::optional<Cell> MapFrame::cell_under(Vec2 point_m) const {
  const Vec2 point = to_grid(point_m);
  if (!size.box().contains(point) || !size.contains(cell_at(point))) return std::nullopt;
  return cell_at(point);
}

Vec2 MapFrame::to_world(Vec2 point) const { return origin.to_outer(Vec2{point.x, size.rows - point.y} * cell_m); }

Vec2 MapFrame::to_grid(Vec2 point_m) const {
  const Vec2 cells = origin.to_inner(point_m) / cell_m;
  return {cells.x, size.rows - cells.y};
}

OccupancyMap read_map(const FileTree& files, const FileName& yaml) {
  Settings settings({"A map's YAML", read_value(files, yaml)});
  const FileName image = settings.get("image").file();
  const Setting resolution = settings.get("resolution", 0.05);
  if (!Interval{1e-4, 1e4}.contains(resolution.number())) throw resolution.must_be("from 0.0001 to 10,000 m");
  const Frame2 origin = read_origin(settings);
  const Thresholds thresholds = read_thresholds(settings);
  const std::string bytes = image.read(files, largest_image_bytes);
  Grid<std::uint8_t> states = in_file(image.path, [&] { return image_states(bytes, thresholds); });
  return {{states.size(), resolution.number(), origin}, std::move(states)};
}

OccupancyMap map_of(const floorplan::Layout& layout) {
  floorplan::Occupancy occupancy = floorplan::occupancy_of(layout);
  return {{occupancy.shades.size(), floorplan::map_cell_m, {occupancy.origin_m}},
          Thresholds().states_of(std::move(occupancy.shades))};
}

}  // namespace cairn::variation
