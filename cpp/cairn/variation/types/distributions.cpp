#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/twister.hpp"
#include "cairn/variation/variation.hpp"

namespace cairn::variation {
namespace {

constexpr std::int64_t largest_whole = std::int64_t{1} << 62U;

enum class Type : std::uint8_t { whole, real, truth, text };

Type read_type(Settings& settings) {
  const std::string name = lowercase(settings.get("type", "float").text());
  if (name == "int" || name == "integer") return Type::whole;
  if (name == "float" || name == "double" || name == "number") return Type::real;
  return name == "bool" ? Type::truth : Type::text;
}

std::int64_t to_whole(double number, const Place& place) {
  if (!(std::abs(number) < static_cast<double>(largest_whole))) {
    throw place.error("{:g} is too large for a whole number.", number);
  }
  return static_cast<std::int64_t>(number);
}

void require_in_order(double min, double max, const Place& place) {
  if (min > max) throw place.error("min ({:g}) is more than max ({:g}).", min, max);
}

/// Values that are drawn once, and crossed with every parent.
class Draws final : public Variation {
 public:
  /// Holds a newly seeded random stream, so every copy of it gives the same values.
  using Draw = std::function<Value::Scalar()>;

  Draws(Settings& settings, std::int64_t seed, Draw draw)
      : parameter_(settings.get("name").text()),
        count_(settings.get("num_variations").whole(1, std::numeric_limits<std::int64_t>::max())),
        seed_{settings.owner(), seed},
        draw_(std::move(draw)) {}

  [[nodiscard]] double fan_out() const override { return static_cast<double>(count_); }
  [[nodiscard]] bool is_quick() const override { return true; }

  Job<> apply(Parents parents, Context& /*context*/, Children& children) const override {
    std::vector<Value::Scalar> values(static_cast<std::size_t>(count_));
    std::ranges::generate(values, Draw(draw_));
    for (const Configuration& parent : parents) {
      for (const Value::Scalar& value : values) {
        Configuration child = parent;
        child.set(parameter_, Value(value));
        child.seeds.push_back(seed_);
        children.add(std::move(child));
      }
      co_yield Progress{};
    }
  }

 private:
  std::string parameter_;
  std::int64_t count_;
  SeedUsed seed_;
  Draw draw_;
};

std::unique_ptr<Variation> draws(Settings& settings, Context& context, std::int64_t seed, Draws::Draw draw) {
  auto variation = std::make_unique<Draws>(settings, seed, std::move(draw));
  settings.warn_of_other_keys(context.warnings);
  return variation;
}

Draws::Draw whole_uniform(const Setting& min, const Setting& max, Type type, PythonRandom random) {
  const auto truncated = [](const Setting& bound) {
    return bound.value.scalar<std::int64_t>() != nullptr ? bound.whole(1 - largest_whole, largest_whole - 1)
                                                         : to_whole(bound.number(), bound.value.place);
  };
  const std::int64_t least = truncated(min);
  const auto choices = static_cast<std::uint64_t>(std::max<std::int64_t>(truncated(max) - least, 0)) + 1;
  return [=]() mutable -> Value::Scalar {
    const std::int64_t drawn = least + static_cast<std::int64_t>(random.below(choices));
    if (type == Type::text) return fmt::format("{}", drawn);
    return drawn;
  };
}

}  // namespace

std::unique_ptr<Variation> read_uniform(Settings& settings, Context& context) {
  const std::int64_t seed = settings.get("seed", 0).whole(-largest_whole, std::numeric_limits<std::int64_t>::max());
  const Type type = read_type(settings);
  const Setting min = settings.get("min");
  const Setting max = settings.get("max");
  const Interval range{min.number(), max.number()};
  require_in_order(range.low, range.high, min.value.place);
  PythonRandom random(seed);
  const bool are_whole = min.value.scalar<std::int64_t>() != nullptr && max.value.scalar<std::int64_t>() != nullptr;
  if (type == Type::whole || (type == Type::text && are_whole)) {
    return draws(settings, context, seed, whole_uniform(min, max, type, random));
  }
  return draws(settings, context, seed, [=]() mutable -> Value::Scalar {
    if (type == Type::truth) return random.uniform() < range.high;
    const double drawn = random.uniform(range.low, range.high);
    if (type == Type::text) return python_text(drawn);
    return drawn;
  });
}

std::unique_ptr<Variation> read_gaussian(Settings& settings, Context& context) {
  constexpr double far = std::numeric_limits<double>::max();
  const std::int64_t seed = settings.get("seed", 0).whole(0, NumpyRandom::largest_seed);
  const Type type = read_type(settings);
  const double mean = settings.get("mean").number();
  const double deviation = settings.get("std").number(Sign::not_negative);
  const Interval range{settings.get("min", -far).number(), settings.get("max", far).number()};
  const Place place = settings.place();
  require_in_order(range.low, range.high, place);
  return draws(settings, context, seed, [=, random = NumpyRandom(seed)]() mutable -> Value::Scalar {
    const double drawn = std::clamp(random.normal(mean, deviation), range.low, range.high);
    if (type == Type::whole) return to_whole(std::rint(drawn), place);
    if (type == Type::truth) return drawn >= mean;
    if (type == Type::text) return python_text(drawn);
    return drawn;
  });
}

}  // namespace cairn::variation
