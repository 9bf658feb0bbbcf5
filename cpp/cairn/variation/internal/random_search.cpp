#include "cairn/variation/internal/random_search.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>

#include <fmt/ranges.h>

#include "cairn/base/json.hpp"
#include "cairn/base/portable_math.hpp"
#include "cairn/base/text.hpp"
#include "cairn/floorplan/twister.hpp"
#include "cairn/variation/internal/sha1.hpp"

namespace cairn::variation {
namespace {

/// Whole numbers this small, and their differences, are exact as doubles.
constexpr std::int64_t largest_bound = std::int64_t{1} << 52U;
constexpr std::size_t name_digits = 12;

using Sampler = std::function<Value(PythonRandom&)>;

struct Dimension {
  std::string name;
  Sampler sample;
};

struct NumberRange {
  Interval bounds;
  bool is_logarithmic = false;

  explicit NumberRange(Settings& settings) {
    const Setting log = settings.get("log", false);
    if (log.value.scalar<bool>() == nullptr) throw log.must_be("true or false");
    is_logarithmic = *log.value.scalar<bool>();
    const Setting high = settings.get("high");
    bounds = {settings.get("low").number(is_logarithmic ? Sign::positive : Sign::any), high.number()};
    if (bounds.high < bounds.low) throw high.must_be(fmt::format("at least low ({:g})", bounds.low));
  }

  [[nodiscard]] double sample(PythonRandom& random) const {
    if (!is_logarithmic) return random.uniform(bounds.low, bounds.high);
    return portable::rounded_exp(random.uniform(portable::rounded_log(bounds.low), portable::rounded_log(bounds.high)));
  }
};

Sampler whole_sampler(Settings& settings) {
  const std::int64_t low = settings.get("low").whole(-largest_bound, largest_bound);
  const std::int64_t high = settings.get("high").whole(-largest_bound, largest_bound);
  const std::optional<Setting> given_step = settings.find("step");
  const std::int64_t step = given_step ? given_step->whole(1, largest_bound) : 0;
  return [=, range = NumberRange(settings)](PythonRandom& random) {
    const auto choices = static_cast<std::uint64_t>(high - low + 1);
    const std::int64_t drawn = range.is_logarithmic ? std::llrint(range.sample(random))
                                                    : low + static_cast<std::int64_t>(random.below(choices));
    if (step == 0) return Value(drawn);
    const std::int64_t steps = std::llrint(static_cast<double>(drawn - low) / static_cast<double>(step));
    return Value(std::clamp(low + steps * step, low, high));
  };
}

Sampler read_sampler(Settings& settings) {
  const Setting type = settings.get("type");
  if (type.text() == "int") return whole_sampler(settings);
  if (type.text() == "bool") return [](PythonRandom& random) { return Value(random.below(2) == 1); };
  if (type.text() == "float") {
    return [range = NumberRange(settings)](PythonRandom& random) { return Value(range.sample(random)); };
  }
  if (type.text() != "choice") throw type.must_be("float, int, choice or bool");
  return [choices = settings.get("values").each()](PythonRandom& random) {
    return choices[static_cast<std::size_t>(random.below(choices.size()))].value;
  };
}

std::vector<Dimension> read_dimensions(const Setting& space) {
  if (space.value.map() == nullptr || space.value.map()->empty())
    throw space.must_be("a map of at least one dimension");
  std::vector<Dimension> dimensions;
  for (const auto& [name, value] : *space.value.map()) {
    Settings settings({name, value});
    dimensions.push_back({name, read_sampler(settings)});
    settings.refuse_other_keys();
  }
  return dimensions;
}

void require_random(const Setting& strategy) {
  const std::string name = strategy.text();
  if (name == "random") return;
  const bool needs_results = name == "qd" || name == "optuna";
  throw strategy.value.place.error(
      ErrorCode::unsupported_file, R"(A "search:" with the strategy {} {}. Cairn expands only the strategy "random".)",
      excerpt(name),
      needs_results ? "chooses its configurations from the results of runs" : "needs RoboVAST to run it");
}

/// The search ends at the first of its criteria to be met, and only `batches` is known ahead.
double read_batch_count(Settings& search, Remarks& warnings) {
  double least = HUGE_VAL;
  for (const char* const key : {"budget", "stopping"}) {
    for (const Setting& item : search.items(key)) {
      if (item.value.map() == nullptr || item.value.map()->size() != 1) {
        throw item.must_be("a list of entries such as \"batches: 5\"");
      }
      const auto& [criterion, value] = item.value.map()->front();
      if (criterion != "batches") {
        warnings.push_back({item.value.place, fmt::format("{} depends on the runs, so a real search may end before it "
                                                          "has made all these configurations.",
                                                          excerpt(criterion))});
        continue;
      }
      const Setting count{criterion, value.find("value") != nullptr ? *value.find("value") : value};
      least = std::min(least, static_cast<double>(count.whole(1, largest_bound)));
    }
  }
  if (std::isfinite(least)) return least;
  throw search.place().error("Only its runs could tell when this search ends. Add \"- batches: N\" to its budget.");
}

/// The dimension that a whole value of `$name` or `${name}` stands for.
std::optional<std::string_view> marked_name(std::string_view text) {
  if (!text.starts_with('$')) return std::nullopt;
  const bool is_braced = text.starts_with("${") && text.ends_with('}');
  const std::string_view name = is_braced ? text.substr(2, text.size() - 3) : text.substr(1);
  const auto can_start = [](char c) { return is_letter(c) || c == '_'; };
  const auto can_follow = [&](char c) { return can_start(c) || is_digit(c) || static_cast<unsigned char>(c) > 127; };
  if (name.empty() || !can_start(name.front()) || !std::ranges::all_of(name, can_follow)) return std::nullopt;
  return name;
}

/// Fills one draw's values into the template.
class Substitution {
 public:
  explicit Substitution(const Value::Map& values) : values_(values) {
    for (const auto& [name, value] : values) by_name_.emplace(name, &value);
  }

  Value filled(const Value& part) {
    Value result = part;
    if (const auto* text = part.scalar<std::string>()) {
      if (const auto name = marked_name(*text)) result = take(*name, part.place);
      if (text->starts_with("$$")) result = Value(text->substr(1));
    } else if (part.list() != nullptr) {
      Value::List items;
      for (const Value& item : *part.list()) items.push_back(filled(item));
      result = Value(std::move(items));
    } else if (part.map() != nullptr) {
      Value::Map entries;
      for (const auto& [key, value] : *part.map()) entries.push_back({key, filled(value)});
      result = Value(std::move(entries));
    }
    result.place = part.place;
    return result;
  }

  [[nodiscard]] Value::Map unused() const {
    Value::Map rest = values_;
    std::erase_if(rest, [&](const Entry& entry) { return used_.contains(entry.key); });
    return rest;
  }

 private:
  const Value& take(std::string_view name, const Place& place) {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) {
      throw place.error("search_space has no dimension {}. For text that starts with a dollar sign, write $$.",
                        excerpt(name));
    }
    used_.insert(found->first);
    return *found->second;
  }

  const Value::Map& values_;
  std::map<std::string_view, const Value*> by_name_;
  std::set<std::string_view> used_;
};

/// Each draw is a copy of the template with values of its own, so this bounds the work of reading them all.
void require_room(double count, double bytes_each, const Place& place) {
  if (count > max_configurations) {
    throw place.error(ErrorCode::too_large, "per_batch times batches makes {} configurations, and the limit is {}.",
                      with_thousands(count), with_thousands(max_configurations));
  }
  if (count * bytes_each > Allowance().bytes) {
    throw place.error(ErrorCode::too_large, "Written out for each draw, this search passes the limit of {:g} MB.",
                      Allowance().bytes / 1e6);
  }
}

std::string python_json_number(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  return python_text(number);
}

}  // namespace

std::string python_json(const Value& value) {
  if (const auto* text = value.scalar<std::string>()) return Json(*text).dump(-1, ' ', true);
  if (const auto* number = value.scalar<double>()) return python_json_number(*number);
  if (const auto* whole = value.scalar<std::int64_t>()) return fmt::format("{}", *whole);
  if (const auto* truth = value.scalar<bool>()) return *truth ? "true" : "false";
  if (value.is_null()) return "null";
  std::vector<std::string> parts;
  if (value.list() != nullptr) {
    for (const Value& item : *value.list()) parts.push_back(python_json(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  Value::Map entries = *value.map();
  std::ranges::sort(entries, {}, &Entry::key);
  for (const auto& [key, item] : entries) parts.push_back(python_json(Value(key)) + ": " + python_json(item));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

RandomSearch::RandomSearch(const Setting& section, Remarks& warnings) {
  Settings settings(section);
  require_random(settings.get("strategy"));
  const Setting space = settings.get("search_space");
  const std::vector<Dimension> dimensions = read_dimensions(space);
  const auto per_batch = static_cast<double>(settings.get("per_batch").whole(1, largest_bound));
  const double count = per_batch * read_batch_count(settings, warnings);
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  seed_ = settings.get("seed", 0).whole(-largest, largest);

  Value::Map parts;
  for (const char* const key : {"parameters", "variations"}) {
    Value::List items;
    for (const Setting& item : settings.items(key)) items.push_back(item.value);
    parts.push_back({key, Value(std::move(items))});
  }
  template_ = Value(std::move(parts));
  template_.place = settings.place();
  // These judge the runs, and have no say in the draws.
  for (const char* const key : {"extract", "objectives", "postprocessing", "strategy_parameters"}) settings.find(key);
  settings.warn_of_other_keys(warnings);

  require_room(count, template_.weight_bytes(), settings.place());
  PythonRandom random(seed_);
  std::map<std::string, int> repeats;
  while (static_cast<double>(draws_.size()) < count) {
    Value::Map values;
    for (const auto& [name, sample] : dimensions) {
      values.push_back({name, sample(random)});
      if (!values.back().value.place.file) values.back().value.place = space.value.place;
    }
    Draw& draw = draws_.emplace_back(Draw{{}, Value(std::move(values))});
    require_room(count, template_.weight_bytes() + draw.values.weight_bytes(), settings.place());
    draw.name = "c" + sha1_hex(python_json(draw.values)).substr(0, name_digits);
    if (const int times = ++repeats[draw.name]; times > 1) draw.name += fmt::format("-r{}", times);
  }
}

Value RandomSearch::block_for(const Draw& draw) const {
  Substitution substitution(*draw.values.map());
  const Value filled = substitution.filled(template_);
  require_room(static_cast<double>(draws_.size()), filled.weight_bytes(), template_.place);
  // A dimension that the template does not use is a parameter of the scenario.
  Value::List parameters = *filled.find("parameters")->list();
  parameters.emplace_back(substitution.unused());
  Value block(Value::Map{{"name", Value(draw.name)},
                         {"parameters", Value(std::move(parameters))},
                         {"variations", *filled.find("variations")}});
  block.place = template_.place;
  return block;
}

}  // namespace cairn::variation
