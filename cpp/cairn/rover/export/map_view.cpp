#include "cairn/rover/export/map_view.hpp"

#include <fmt/format.h>

#include "cairn/files/quoting.hpp"

namespace cairn::writers {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(3, bytes.size()))) {
    unsigned group = 0;
    for (std::size_t at = 0; at < 3; ++at)
      group = group << 8U | (at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U);
    for (std::size_t at = 0; at < 4; ++at) text += at <= bytes.size() ? digits[group >> (18 - 6 * at) & 63U] : '=';
  }
  return text;
}

std::string pair_of(Vec2 pixel) { return fmt::format("{:.2f},{:.2f} ", pixel.x, pixel.y); }

Vec2 pixel_along(const Route& route, const MapView& view, double distance_m) {
  const auto next = std::ranges::upper_bound(route.points, distance_m, {}, &RoutePoint::distance_m);
  if (next == route.points.begin()) return view.pixel_of(next->position);
  const RoutePoint& last = *std::prev(next);
  if (next == route.points.end()) return view.pixel_of(last.position);
  return lerp(view.pixel_of(last.position), view.pixel_of(next->position),
              (distance_m - last.distance_m) / (next->distance_m - last.distance_m));
}

}  // namespace

std::string picture(const Grid<std::uint8_t>& levels, const std::array<Rgba, 256>& palette) {
  return fmt::format(R"(<image width="{}" height="{}" href="data:image/png;base64,{}"/>)", levels.size().cols,
                     levels.size().rows, base64(encode_png(levels, palette)));
}

std::string polyline(const std::vector<Position>& points, const MapView& view, std::string_view kind) {
  std::string line;
  for (const Position& point : points) line += pair_of(view.pixel_of(point));
  return fmt::format(R"(<polyline class="{}" points="{}"/>)", kind, line);
}

std::string zone_shape(const Zone& zone, const MapView& view, std::string_view kind) {
  if (zone.is_circle()) {
    const Vec2 centre = view.pixel_of(zone.rings.at(0).at(0));
    return fmt::format(R"(<circle class="zone {}" cx="{:.2f}" cy="{:.2f}" r="{:.2f}"><title>{}</title></circle>)", kind,
                       centre.x, centre.y, zone.radius_m * view.px_per_m(), xml_text(zone.name));
  }
  std::string path;
  for (const std::vector<Position>& ring : zone.rings) {
    path += 'M';
    for (const Position& corner : ring) path += pair_of(view.pixel_of(corner));
    if (!zone.is_fence) path += 'Z';
  }
  return fmt::format(R"(<path class="zone {}" d="{}"><title>{}</title></path>)", zone.is_fence ? "fence" : kind, path,
                     xml_text(zone.name));
}

std::string stretch(const Route& route, const MapView& view, Interval along_m, std::string_view kind, double width_px) {
  std::string line = pair_of(pixel_along(route, view, along_m.low));
  for (const RoutePoint& point : route.points) {
    if (along_m.contains(point.distance_m)) line += pair_of(view.pixel_of(point.position));
  }
  return fmt::format(R"(<polyline class="{}" stroke-width="{:.2f}" points="{}"/>)", kind, width_px,
                     line + pair_of(pixel_along(route, view, along_m.high)));
}

std::string pin(Vec2 pixel, std::string_view kind, const std::string& mark, std::string_view title) {
  return fmt::format(
      R"svg(<g transform="translate({:.2f} {:.2f})"><g class="pin {}"><title>{}</title><circle r="{}"/><text y="4.5">{}</text></g></g>)svg",
      pixel.x, pixel.y, kind, xml_text(title), mark.empty() ? 5 : 11, mark);
}

}  // namespace cairn::writers
