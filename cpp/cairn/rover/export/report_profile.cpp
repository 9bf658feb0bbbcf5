#include <fmt/format.h>

#include "cairn/rover/export/report_parts.hpp"

namespace cairn::writers {
namespace {

constexpr Box plot_px{{56, 990}, {12, 128}};

/// One, two or five times a power of ten, giving about `count` ticks.
double tick_step(double span, int count) {
  const double power = std::pow(10, std::floor(std::log10(span / count)));
  for (const double factor : {1, 2, 5}) {
    if (span / (factor * power) <= count) return factor * power;
  }
  return 10 * power;
}

class Chart {
 public:
  Chart(const Route& route, Interval values, std::string_view unit)
      : route_(route), shown_{{0, std::max(route.measures.length_m, 1.0)}, {values.low - 0.5, values.high + 0.5}} {
    const Vec2 step{tick_step(shown_.x.size(), 10), tick_step(shown_.y.size(), 5)};
    for (int tick = 0; tick * step.x <= shown_.x.high; ++tick) {
      svg_ += fmt::format(R"(<text x="{:.1f}" y="146" text-anchor="middle">{:g} m</text>)",
                          pixel_of({tick * step.x, 0}).x, tick * step.x);
    }
    for (auto tick = static_cast<int>(std::ceil(shown_.y.low / step.y)); tick * step.y <= shown_.y.high; ++tick) {
      svg_ += fmt::format(
          R"(<path d="M{0},{1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:g}{5}</text>)",
          plot_px.x.low, pixel_of({0, tick * step.y}).y, plot_px.x.high, plot_px.x.low - 6, tick * step.y, unit);
    }
  }

  void add_line(const std::vector<double>& values, std::string_view colour) {
    svg_ += fmt::format(R"(<polyline class="{}" points=")", colour);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Vec2 pixel = pixel_of({route_.profile.distance_m.at(index), values[index]});
      svg_ += fmt::format("{:.1f},{:.1f} ", pixel.x, pixel.y);
    }
    svg_ += "\"/>";
  }

  void add_band(Interval along_m, std::string_view kind = "band") {
    const double left_px = pixel_of({along_m.low, 0}).x;
    svg_ += fmt::format(R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.1f}" height="{}"/>)", kind, left_px,
                        plot_px.y.low, std::max(2.0, pixel_of({along_m.high, 0}).x - left_px), plot_px.y.size());
  }

  void add_dot(Vec2 value) {
    svg_ += fmt::format(R"(<circle class="pin spot" cx="{:.1f}" cy="{:.1f}" r="4"/>)", pixel_of(value).x,
                        pixel_of(value).y);
  }

  [[nodiscard]] std::string figure(std::string_view caption) const {
    return fmt::format(
        R"(<figure><figcaption>{}</figcaption><svg class="chart" viewBox="0 0 1010 156">{}</svg></figure>)", caption,
        svg_);
  }

 private:
  [[nodiscard]] Vec2 pixel_of(Vec2 value) const {
    const Vec2 share = (value - shown_.low()) / shown_.size();
    return plot_px.low() + Vec2{share.x, 1 - share.y} * plot_px.size();
  }

  const Route& route_;
  Box shown_;
  std::string svg_;
};

Interval range_of(const std::vector<double>& values, Interval range = {}) {
  for (const double value : values) range.include(value);
  return range;
}

}  // namespace

std::string profile_figures(const Route& route) {
  const Profile& profile = route.profile;
  if (profile.height_m.empty()) return "";
  Chart heights(route, range_of(profile.height_m), " m");
  heights.add_line(profile.height_m, "first");
  Chart tilts(route, range_of(profile.pitch_deg, range_of(profile.side_tilt_deg, {0, 0})), "°");
  tilts.add_line(profile.pitch_deg, "first");
  tilts.add_line(profile.side_tilt_deg, "second");
  for (const Spot& spot : route.worst) {
    if (spot.kind != "turn_tilt")
      tilts.add_dot({spot.distance_m, spot.kind == "descent" ? -spot.value_deg : spot.value_deg});
  }
  Chart margins(route, {0, margin_range_m(route.rover)}, " m");
  for (const Narrow& narrow : route.narrow) margins.add_band(narrow.along_m);
  margins.add_line(profile.margin_m, "first");
  std::string losses;
  if (route.contact && !profile.loss_db.empty()) {
    Chart chart(route, range_of(profile.loss_db, {0, 10}), " dB");
    for (const Interval along_m : route.contact->dark) chart.add_band(along_m, "band dark");
    chart.add_line(profile.loss_db, "first");
    losses = chart.figure("Diffraction loss, with the stretches out of contact shaded");
  }
  return heights.figure("Height") + tilts.figure(R"(<b class="first">Pitch</b> and <b class="second">side tilt</b>)") +
         (profile.margin_m.empty() ? "" : margins.figure("Margin, with the narrow stretches shaded")) + losses;
}

}  // namespace cairn::writers
