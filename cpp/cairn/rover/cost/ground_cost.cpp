#include "cairn/rover/cost/ground_cost.hpp"

#include "cairn/rover/cost/slope_cost.hpp"

namespace cairn {

Job<GroundCost> GroundCost::with(const Site& site, std::vector<Zone> soft_zones, std::optional<Radio> radio) const {
  GroundCost next = *this;
  next.is_laid_ = true;
  if (!is_laid_ || soft_zones != asked_zones_) {
    next.asked_zones_ = soft_zones;
    next.soft_ = std::make_shared<SoftGround>(co_await SoftGround::lay(site, std::move(soft_zones)));
  }
  if (!radio) next.coverage_.reset();
  if (!next.is_for(radio))
    next.coverage_ = std::make_shared<RadioCoverage>(co_await RadioCoverage::find(site, radio.value()));

  const Grid<float>& soft_factors = next.soft_->cost_factors;
  next.factors_ = soft_factors.values().empty() ? nullptr : decltype(factors_)(next.soft_, &soft_factors);
  if (!radio || radio->cost_factor == 1) co_return next;
  Grid<float> factors = next.factors_ ? soft_factors : Grid<float>(site.size(), 1);
  co_await for_each_cell("Finding radio sight", site.size(), [&](Cell cell) {
    if (!next.coverage_->has_contact(cell)) factors[cell] *= static_cast<float>(radio->cost_factor);
  });
  next.factors_ = std::make_shared<Grid<float>>(std::move(factors));
  co_return next;
}

// Four samples to the longest move, which then fall in just the cells that `MoveGraph` takes for it.
double GroundCost::factor_along(Vec2 from, Vec2 to) const {
  if (!factors_) return 1;
  const int samples = 4 * std::max(1, SlopeCost::piece_count(from, to));
  double sum = 0;
  for (int sample = 0; sample < samples; ++sample) sum += factor_at(cell_at(lerp(from, to, (sample + 0.5) / samples)));
  return sum / samples;
}

}  // namespace cairn
