#include <numbers>

#include "cairn/base/text.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/rover/export/report_figures.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/view/picture.hpp"
#include "cairn/terrain/example.hpp"
#include "cairn/terrain/raster/image.hpp"

namespace cairn::writers {
namespace {

constexpr GridSize size_px{1000, 620};
constexpr double half_world = std::numbers::pi * 6'378'137;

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

/// The part of the world that the map shows: Web Mercator, or a local frame's own x and y.
class View {
 public:
  View(const Frame& frame, const Route& route) : is_local_(frame.is_local()) {
    Box box;
    for (const RoutePoint& point : route.points) box.include(flat(point.position));
    const Vec2 first = frame.grid_point_of(route.points.at(0).position).value_or(Vec2{});
    units_per_m_ =
        norm(flat(frame.position_of(first + Vec2{1, 0})) - flat(frame.position_of(first))) / frame.cell_m().x;
    const Vec2 needed = (box.size() * 1.25 + Vec2{20, 20} * (units_per_m_ * frame.cell_m().x)) / size_px.box().size();
    units_per_px_ = std::max(needed.x, needed.y);
    top_left_ = box.centre() + Vec2{-0.5 * size_px.cols, 0.5 * size_px.rows} * units_per_px_;
  }

  [[nodiscard]] Vec2 pixel_of(const Position& position) const { return pixel_at(flat(position)); }
  [[nodiscard]] Vec2 pixel_at(Vec2 point) const { return (point - top_left_) / Vec2{units_per_px_, -units_per_px_}; }
  [[nodiscard]] Position position_at(Vec2 pixel) const {
    const Vec2 point = top_left_ + pixel * Vec2{units_per_px_, -units_per_px_};
    return is_local_ ? Position(point) : Position(from_web_mercator(point));
  }
  [[nodiscard]] double px_per_m() const { return units_per_m_ / units_per_px_; }

 private:
  static Vec2 flat(const Position& position) {
    const auto* place = std::get_if<LatLon>(&position);
    return place != nullptr ? to_web_mercator(*place) : std::get<Vec2>(position);
  }

  bool is_local_;
  double units_per_m_ = 1;
  double units_per_px_ = 1;
  Vec2 top_left_;
};

std::string hillshade(const MoveGraph& graph, const View& view) {
  const Grid<MapPixel> picture = draw(graph, view.position_at(as_vector({0, size_px.rows})),
                                      view.position_at(as_vector({size_px.cols, 0})), size_px);
  std::array<Rgba, 256> sand{};
  for (std::size_t shade = 1; shade < sand.size(); ++shade) {
    const auto lit = [&](double dark, double bright) {
      return static_cast<std::uint8_t>(std::min(255.0, dark + (bright - dark) * static_cast<double>(shade) / 180));
    };
    sand[shade] = {lit(50, 222), lit(44, 204), lit(54, 178), 255};
  }
  Grid<std::uint8_t> shades(size_px);
  std::ranges::transform(picture.values(), shades.values().begin(), [](MapPixel pixel) {
    const bool has_ground = pixel.drivability != Drivability::outside && pixel.drivability != Drivability::unknown;
    return has_ground ? std::max<std::uint8_t>(pixel.shade, 1) : 0;
  });
  return fmt::format(R"(<image width="{}" height="{}" href="data:image/png;base64,{}"/>)", size_px.cols, size_px.rows,
                     base64(encode_png(shades, sand)));
}

std::string pair_of(Vec2 pixel) { return fmt::format("{:.2f},{:.2f} ", pixel.x, pixel.y); }

std::string zone_shape(const Zone& zone, const View& view) {
  if (zone.is_circle()) {
    const Vec2 centre = view.pixel_of(zone.rings.at(0).at(0));
    return fmt::format(R"(<circle class="zone" cx="{:.2f}" cy="{:.2f}" r="{:.2f}"><title>{}</title></circle>)",
                       centre.x, centre.y, zone.radius_m * view.px_per_m(), xml_text(zone.name));
  }
  std::string path;
  for (const std::vector<Position>& ring : zone.rings) {
    path += 'M';
    for (const Position& corner : ring) path += pair_of(view.pixel_of(corner));
    if (!zone.is_fence) path += 'Z';
  }
  return fmt::format(R"(<path class="zone{}" d="{}"><title>{}</title></path>)", zone.is_fence ? " fence" : "", path,
                     xml_text(zone.name));
}

Vec2 pixel_along(const Route& route, const View& view, double distance_m) {
  const auto next = std::ranges::upper_bound(route.points, distance_m, {}, &RoutePoint::distance_m);
  if (next == route.points.begin()) return view.pixel_of(next->position);
  const RoutePoint& last = *std::prev(next);
  if (next == route.points.end()) return view.pixel_of(last.position);
  return lerp(view.pixel_of(last.position), view.pixel_of(next->position),
              (distance_m - last.distance_m) / (next->distance_m - last.distance_m));
}

/// The ground that the rover may really cover along a stretch, drawn to scale.
std::string corridor(const Route& route, const View& view, Interval along_m, std::string_view kind) {
  std::string line = pair_of(pixel_along(route, view, along_m.low));
  for (const RoutePoint& point : route.points) {
    if (along_m.contains(point.distance_m)) line += pair_of(view.pixel_of(point.position));
  }
  return fmt::format(R"(<polyline class="{}" stroke-width="{:.2f}" points="{}"/>)", kind,
                     (route.rover.width_m + 2 * route.rover.wanted_margin_m()) * view.px_per_m(),
                     line + pair_of(pixel_along(route, view, along_m.high)));
}

std::string pin(Vec2 pixel, std::string_view kind, const std::string& mark, std::string_view title) {
  return fmt::format(
      R"svg(<g transform="translate({:.2f} {:.2f})"><g class="pin {}"><title>{}</title><circle r="{}"/><text y="4.5">{}</text></g></g>)svg",
      pixel.x, pixel.y, kind, xml_text(title), mark.empty() ? 5 : 11, mark);
}

}  // namespace

std::string map_figure(const Exportable& subject, const Route& route) {
  const Site& site = subject.graph.surface().site();
  const View view(site.frame, route);
  std::string shapes;
  for (const Zone& zone : route.zones) shapes += zone_shape(zone, view);
  shapes += corridor(route, view, {0, route.points.back().distance_m}, "corridor");
  for (const Narrow& narrow : route.narrow) shapes += corridor(route, view, narrow.along_m, "corridor narrow");
  std::string line;
  for (const RoutePoint& point : route.points) line += pair_of(view.pixel_of(point.position));
  shapes += fmt::format(R"(<polyline class="casing" points="{0}"/><polyline class="route" points="{0}"/>)", line);
  for (const Spot& spot : route.worst) {
    shapes += pin(view.pixel_of(spot.position), "spot", "",
                  fmt::format("Worst {}: {:.1f}°", replace_all(spot.kind, "_", " "), spot.value_deg));
  }
  for (const Violation& fault : route.violations)
    shapes += pin(view.pixel_of(fault.position), "fault", "!", fault.message);
  for (std::size_t stop = 0; stop < route.stops.size(); ++stop) {
    shapes += pin(view.pixel_of(route.points.at(route.stops[stop].point).position), "stop",
                  std::to_string(route.order.at(stop) + 1), label_of(route, stop));
  }

  // No imagery matches the made-up site.
  std::string imagery;
  if (!site.frame.is_local() && site.facts.name != example_file_name) {
    const Vec2 corner = view.pixel_at({-half_world, half_world});
    imagery = fmt::format(R"( data-imagery="{}" data-max-zoom="{}" data-world="{:.3f} {:.3f} {:.3f}")",
                          xml_text(subject.imagery.url), subject.imagery.max_zoom,
                          view.pixel_at({half_world, 0}).x - corner.x, corner.x, corner.y);
  }
  return fmt::format(
      R"(<figure><svg id="map" role="img" aria-label="Map of the route" viewBox="0 0 {} {}"{}>{}<g id="tiles"></g>{}</svg>
<figcaption>North is up, and the map opens {} wide. The band is the margin wanted, and amber where the route lacks it. Orange dots are the worst spots. <span id="credit" hidden>{}</span></figcaption></figure>)",
      size_px.cols, size_px.rows, imagery, hillshade(subject.graph, view), shapes,
      describe_distance(size_px.cols / view.px_per_m()), xml_text(subject.imagery.credit));
}

}  // namespace cairn::writers
