#include <numbers>

#include "cairn/base/text.hpp"
#include "cairn/files/quoting.hpp"
#include "cairn/rover/export/map_view.hpp"
#include "cairn/rover/export/report_parts.hpp"
#include "cairn/rover/export/writers.hpp"
#include "cairn/rover/review.hpp"
#include "cairn/rover/view/picture.hpp"
#include "cairn/terrain/example.hpp"

namespace cairn::writers {
namespace {

constexpr GridSize size_px = MapView::size_px;
constexpr double half_world = std::numbers::pi * 6'378'137;

std::string hillshade(const MoveGraph& graph, const MapView& view) {
  const Grid<MapPixel> pixels = draw(graph, view.south_west(), view.north_east(), size_px);
  std::array<Rgba, 256> sand{};
  for (std::size_t shade = 1; shade < sand.size(); ++shade) {
    const auto lit = [&](double dark, double bright) {
      return static_cast<std::uint8_t>(std::min(255.0, dark + (bright - dark) * static_cast<double>(shade) / 180));
    };
    sand[shade] = {lit(50, 222), lit(44, 204), lit(54, 178), 255};
  }
  Grid<std::uint8_t> shades(size_px);
  std::ranges::transform(pixels.values(), shades.values().begin(), [](MapPixel pixel) {
    const bool has_ground = pixel.drivability != Drivability::outside && pixel.drivability != Drivability::unknown;
    return has_ground ? std::max<std::uint8_t>(pixel.shade, 1) : 0;
  });
  return picture(shades, sand);
}

/// Something to draw: the ground under the route, a line beside it, or a pin on top.
struct Drawing {
  std::string ground;
  std::string lines;
  std::string pins;
  /// What the colours mean.
  std::string key;
};

/// One colour, deeper with each level of a layer up to `deepest`.
std::string tint(const Grid<std::uint8_t>& layer, const Frame& frame, const MapView& view, Rgba colour,
                 double deepest) {
  std::array<Rgba, 256> palette{};
  for (std::size_t level = 1; level < palette.size(); ++level) {
    palette[level] = colour;
    palette[level][3] = static_cast<std::uint8_t>(35 + 75 * std::min(static_cast<double>(level) / deepest, 1.0));
  }
  return picture(draw_mask(frame, layer, view.south_west(), view.north_east(), size_px), palette);
}

void draw_ground(const Site& site, const Route& route, const MapView& view, Drawing& drawing) {
  if (site.friction) drawing.ground += tint(friction_levels(*site.friction), site.frame, view, {161, 98, 7}, 100);
  for (const Zone& zone : route.soft_zones) drawing.ground += zone_shape(zone, view, "soft");
  if (site.friction || !route.soft_zones.empty()) drawing.key += " Soft ground is brown.";
  for (const Zone& zone : route.zones) drawing.ground += zone_shape(zone, view, "");
  bool has_gaps = false;
  for (const Stop& stop : route.stops) {
    if (!stop.search) continue;
    drawing.ground += zone_shape({"Search", {{stop.search->centre}}, stop.search->radius_m}, view, "disc") +
                      zone_shape({"Not covered", stop.search->uncovered}, view, "uncovered");
    has_gaps = has_gaps || !stop.search->uncovered.empty();
  }
  if (has_gaps) drawing.key += " Orange patches are what a search does not cover.";
}

void draw_radio(const MoveGraph& graph, const Route& route, const MapView& view, Drawing& drawing) {
  if (!route.radio || !route.contact) return;
  if (const RadioCoverage* coverage = graph.ground_cost().coverage();
      coverage != nullptr && coverage->radio() == route.radio)
    drawing.ground += tint(coverage->dark_loss_db(), graph.surface().site().frame, view, {49, 46, 129}, 40);
  for (const Interval along_m : route.contact->dark) drawing.lines += stretch(route, view, along_m, "route dark", 3);
  drawing.pins += pin(view.pixel_of(route.radio->base.position), "station", "B", "Base");
  for (const Station& relay : route.radio->relays)
    drawing.pins += pin(view.pixel_of(relay.position), "station", "R", "Relay");
  if (const auto& relay = route.contact->relay)
    drawing.pins += pin(view.pixel_of(relay->station.position), "suggested", "R?", "Suggested relay");
  drawing.key += " Violet ground and the dark line are out of radio contact.";
}

void draw_extras(const ReportExtras& extras, const MapView& view, Drawing& drawing) {
  if (extras.comparison) {
    drawing.lines += polyline(extras.comparison->points, view, "driven");
    drawing.key += " The driven track is magenta.";
  }
  if (!extras.reach) return;
  const double label_room_px = size_px.cols / 12.0;
  std::vector<Vec2> labels;
  for (const auto& [level, lines] : extras.reach->contours) {
    // The label goes towards the top right, where there is room for it.
    std::optional<Vec2> label;
    const Vec2 aim = size_px.box().size() * Vec2{0.7, 0.3};
    for (const std::vector<Position>& line : lines) {
      drawing.ground += polyline(line, view, "contour");
      for (const Position& point : line) {
        const Vec2 pixel = view.pixel_of(point);
        const auto is_crowded = [&](Vec2 other) { return norm(pixel - other) < label_room_px; };
        if ((!label || norm(pixel - aim) < norm(*label - aim)) && std::ranges::none_of(labels, is_crowded))
          label = pixel;
      }
    }
    if (!label) continue;
    labels.push_back(*label);
    drawing.pins += fmt::format(R"svg(<g transform="translate({:.2f} {:.2f})"><text class="level">{}</text></g>)svg",
                                label->x, label->y, contour_label(*extras.reach, level));
  }
  drawing.key += " Green contours are the reach.";
}

/// The waypoints that a time budget left out, with their indices.
std::vector<std::pair<std::size_t, Waypoint>> dropped_of(const Mission& mission, const Route& route) {
  std::vector<std::pair<std::size_t, Waypoint>> dropped;
  for (const Budget::Dropped& target : route.budget.value_or(Budget{}).dropped) {
    if (target.waypoint < mission.waypoints.size())
      dropped.emplace_back(target.waypoint, mission.waypoints[target.waypoint]);
  }
  return dropped;
}

}  // namespace

std::string map_figure(const Exportable& subject, const Route& route) {
  const Site& site = subject.graph.surface().site();
  const auto dropped = dropped_of(subject.mission, route);
  std::vector<Position> others(dropped.size());
  std::ranges::transform(dropped, others.begin(), [](const auto& each) { return each.second.position; });
  if (route.radio) others.push_back(route.radio->base.position);
  if (route.contact && route.contact->relay) others.push_back(route.contact->relay->station.position);
  const MapView view(site.frame, route, others);
  Drawing drawing;
  draw_radio(subject.graph, route, view, drawing);
  draw_ground(site, route, view, drawing);
  if (subject.extras != nullptr) draw_extras(*subject.extras, view, drawing);

  // The ground that the rover may really cover is drawn to scale.
  const double corridor_px = (route.rover.width_m + 2 * route.rover.wanted_margin_m()) * view.px_per_m();
  std::string shapes =
      drawing.ground + stretch(route, view, {0, route.points.back().distance_m}, "corridor", corridor_px);
  for (const Narrow& narrow : route.narrow)
    shapes += stretch(route, view, narrow.along_m, "corridor narrow", corridor_px);
  std::vector<Position> line(route.points.size());
  std::ranges::transform(route.points, line.begin(), &RoutePoint::position);
  shapes += polyline(line, view, "casing") + polyline(line, view, "route") + drawing.lines + drawing.pins;
  for (const auto& [index, waypoint] : dropped)
    shapes += pin(view.pixel_of(waypoint.position), "dropped", std::to_string(index + 1), "Dropped " + waypoint.label);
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
<figcaption>North is up, and the map opens {} wide. The band is the margin wanted, and amber where the route lacks it. Orange dots are the worst spots.{} <span id="credit" hidden>{}</span></figcaption></figure>)",
      size_px.cols, size_px.rows, imagery, hillshade(subject.graph, view), shapes,
      describe_distance(size_px.cols / view.px_per_m()), drawing.key, xml_text(subject.imagery.credit));
}

}  // namespace cairn::writers
