#include "cairn/floorplan/variants.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

#include "cairn/floorplan/internal/tokens.hpp"

namespace cairn::floorplan {
namespace {

constexpr std::size_t most_lines = 10'000;

Distribution read_discrete(Tokens& tokens, const Place& place) {
  Distribution discrete{.kind = Distribution::Kind::discrete};
  discrete.values = tokens.list([&] {
    tokens.expect("(");
    discrete.probabilities.push_back(tokens.number());
    tokens.expect(",");
    const double value = tokens.number();
    tokens.expect(")");
    return value;
  });
  if (std::ranges::min(discrete.probabilities) < 0) throw place.error("A probability cannot be negative.");
  const double sum = std::accumulate(discrete.probabilities.begin(), discrete.probabilities.end(), 0.0);
  if (std::abs(sum - 1) > 1e-6) throw place.error("The probabilities add up to {:g}, and must add up to 1.", sum);
  return discrete;
}

Distribution read_distribution(Tokens& tokens) {
  const Place place = tokens.place();
  Distribution distribution;
  if (tokens.accept("uniform (")) {
    distribution.values = tokens.list([&] { return tokens.number(); });
  } else if (tokens.accept("discrete (")) {
    distribution = read_discrete(tokens, place);
  } else if (tokens.accept("normal (")) {
    distribution.kind = Distribution::Kind::normal;
    for (const char* const lead : {"mean =", ", std ="}) {
      tokens.expect(lead);
      distribution.values.push_back(tokens.number());
    }
    if (distribution.values.back() < 0) throw place.error("std cannot be negative.");
  } else {
    throw tokens.unexpected("uniform(...), discrete(...) or normal(...)");
  }
  tokens.expect(")");
  return distribution;
}

/// "a.b.c", and the colon after it.
std::string read_label(Tokens& tokens, std::string_view wanted) {
  std::string label = tokens.take(Token::Kind::word, wanted).text;
  while (tokens.accept(".")) label += "." + tokens.take(Token::Kind::word, "a name").text;
  tokens.expect(":");
  return label;
}

template <class Kind>
Kind* find_named(std::vector<Kind>& elements, const std::string& name) {
  const auto found = std::ranges::find(elements, name, &Element::name);
  return found == elements.end() ? nullptr : &*found;
}

Quantity& attribute_of(Model& model, const Variants::Line& line) {
  std::map<std::string, Quantity*> attributes;
  Element* element = nullptr;
  if (Space* const space = find_named(model.spaces, line.owner)) {
    element = space;
    for (const auto& [name, size] : {std::pair{"defaults.wall.thickness", &space->walls.thickness},
                                     std::pair{"defaults.wall.height", &space->walls.height}}) {
      if (name == line.attribute) size->emplace();
      attributes[name] = size->has_value() ? &size->value() : nullptr;
    }
  } else if (Feature* const feature = find_named(model.features, line.owner)) {
    element = feature;
    attributes["height"] = &feature->height;
  } else {
    element = find_named(model.openings, line.owner);
  }
  if (element == nullptr) throw line.place.error("The plan has no space, feature or opening {}.", line.owner);

  for (auto& [name, size] : element->shape.sizes) attributes["shape." + name] = &size;
  for (const auto& [name, triple] : {std::pair{"location.translation.", &element->offset.translation},
                                     std::pair{"location.rotation.", &element->offset.rotation}}) {
    attributes[std::string(name) + "x"] = &triple->x;
    attributes[std::string(name) + "y"] = &triple->y;
    attributes[std::string(name) + "z"] = &triple->z;
  }
  if (attributes.contains(line.attribute)) return *attributes[line.attribute];
  std::vector<std::string_view> names;
  names.reserve(attributes.size());
  for (const auto& [name, quantity] : attributes) names.emplace_back(name);
  throw line.place.error("{} has no {}. It has {}.", line.owner, line.attribute, fmt::join(names, ", "));
}

Quantity& target_of(Model& model, const Variants::Line& line) {
  if (!line.attribute.empty()) return attribute_of(model, line);
  if (!model.variables.contains(line.owner)) throw line.place.error("The plan has no variable {}.", line.owner);
  return model.variables[line.owner];
}

}  // namespace

double Distribution::draw(NumpyRandom& random) const {
  if (kind == Kind::uniform) return values[random.below(static_cast<std::uint32_t>(values.size()))];
  if (kind == Kind::normal) return std::rint(100 * random.normal(values[0], values[1])) / 100;
  const double drawn = random.uniform();
  double cumulative = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    cumulative += probabilities[index];
    if (cumulative > drawn) return values[index];
  }
  return values.back();
}

Variants::Variants(const FileTree& files, const FileName& name) {
  Tokens tokens(files, name);
  tokens.expect("import");
  const Token imported = tokens.take(Token::Kind::quoted, "the path of a .fpm file, in quotes");
  model_ = read_model(files, FileName::written_at(imported.place, imported.text.substr(1, imported.text.size() - 2)));

  const auto add_line = [&](const std::string& owner, const std::string& attribute, const Place& place) {
    if (lines_.size() == most_lines) throw place.error(ErrorCode::too_large, "The limit is {} values.", most_lines);
    lines_.push_back({owner, attribute, read_distribution(tokens), place});
  };
  while (!tokens.at_end() || lines_.empty()) {
    const Place place = tokens.place();
    const std::string owner = read_label(tokens, "a variable, space, feature or opening to vary");
    if (!tokens.accept("{")) {
      add_line(owner, "", place);
      continue;
    }
    while (!tokens.accept("}")) {
      const Place inner_place = tokens.place();
      add_line(owner, read_label(tokens, R"(an attribute or "}")"), inner_place);
    }
  }
}

Model Variants::draw(std::int64_t seed) const {
  Model model = model_;
  model.name += fmt::format("_{}", seed);
  NumpyRandom random(seed);
  for (const Line& line : lines_) {
    Quantity& target = target_of(model, line);
    const auto variable = model.variables.find(target.variable);
    const Unit unit = variable == model.variables.end() ? target.unit : variable->second.unit;
    target = {.value = line.distribution.draw(random), .unit = unit, .place = line.place};
  }
  return model;
}

}  // namespace cairn::floorplan
