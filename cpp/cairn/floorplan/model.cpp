#include "cairn/floorplan/model.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cairn/base/text.hpp"
#include "cairn/floorplan/internal/tokens.hpp"

namespace cairn::floorplan {
namespace {

constexpr std::size_t most_points = 1000;

DetailedError legacy_dialect(const FileName& name) {
  return name.named_at.error(
      ErrorCode::unsupported_file,
      "{} is in the legacy .floorplan dialect (v1, FloorPlan-DSL 2.1 and earlier). Cairn reads the "
      ".fpm dialect (v2, FloorPlan-DSL 3), so convert it to that.",
      name.path);
}

/// Recursive descent, a method to a rule.
class Parser {
 public:
  explicit Parser(Tokens& tokens) : tokens_(tokens) {}

  Model model() && {
    tokens_.expect("Floor plan :");
    model_.place = tokens_.place();
    model_.name = word("the plan's name");
    while (!tokens_.at_end()) declaration();
    if (model_.spaces.empty()) throw tokens_.unexpected("a Space");
    return std::move(model_);
  }

 private:
  /// Notes which of the parts that may come in any order have come.
  using Seen = std::set<std::string_view>;

  bool accept_once(std::string_view phrase, Seen& seen) {
    const Place place = tokens_.place();
    if (!tokens_.accept(phrase)) return false;
    if (!seen.insert(phrase).second) throw place.error("{} is given twice.", excerpt(trim(phrase, " :")));
    return true;
  }

  void require(std::string_view phrase, const Seen& seen) const {
    if (!seen.contains(phrase)) throw tokens_.unexpected(excerpt(replace_all(phrase, " :", ":")));
  }

  std::string word(std::string_view wanted) { return tokens_.take(Token::Kind::word, wanted).text; }

  void declaration() {
    if (accept_once("Defaults :", seen_at_top_)) {
      if (tokens_.accept("walls :")) model_.default_walls = wall_sizes();
    } else if (tokens_.accept("var")) {
      variable();
    } else if (tokens_.accept("Space")) {
      space();
    } else if (accept_feature()) {
      feature("");
    } else if (const bool is_entryway = tokens_.accept("Entryway"); is_entryway || tokens_.accept("Window")) {
      opening(is_entryway);
    } else {
      throw tokens_.unexpected("var, Space, Column, Divider, Entryway or Window");
    }
  }

  void variable() {
    const Place place = tokens_.place();
    const std::string name = word("the variable's name");
    tokens_.expect("=");
    Quantity value{.place = tokens_.place()};
    value.value = tokens_.number();
    const std::optional<Unit> written = unit();
    if (!written) throw tokens_.unexpected("a unit (m, deg or rad)");
    value.unit = *written;
    if (!model_.variables.emplace(name, value).second) throw place.error("There is already a variable {}.", name);
  }

  std::optional<Unit> unit() {
    if (tokens_.accept("m")) return Unit::metres;
    if (tokens_.accept("deg")) return Unit::degrees;
    if (tokens_.accept("rad")) return Unit::radians;
    return std::nullopt;
  }

  Quantity quantity(Unit unless_written = Unit::metres) {
    Quantity result{.unit = unless_written, .place = tokens_.place()};
    if (tokens_.peek().kind == Token::Kind::number) {
      result.value = tokens_.number();
      result.unit = unit().value_or(unless_written);
    } else {
      result.value = tokens_.accept("-") ? -1 : 1;
      // A word before a colon starts the next part, so the value was left out.
      if (tokens_.at(":", 1)) throw tokens_.unexpected("a number or a variable");
      result.variable = word("a number or a variable");
    }
    return result;
  }

  WallSizes wall_sizes() {
    WallSizes sizes;
    for (Seen seen;;) {
      if (accept_once("thickness :", seen)) {
        sizes.thickness = quantity();
      } else if (accept_once("height :", seen)) {
        sizes.height = quantity();
      } else {
        return sizes;
      }
    }
  }

  void components(Triple& triple) {
    for (Seen seen;; tokens_.accept(",")) {
      if (accept_once("x :", seen)) {
        triple.x = quantity(triple.x.unit);
      } else if (accept_once("y :", seen)) {
        triple.y = quantity(triple.y.unit);
      } else if (accept_once("z :", seen)) {
        triple.z = quantity(triple.z.unit);
      } else {
        return;
      }
    }
  }

  bool accept_offset(Offset& offset, Seen& seen) {
    const bool is_translation = accept_once("translation :", seen);
    if (!is_translation && !accept_once("rotation :", seen)) return false;
    components(is_translation ? offset.translation : offset.rotation);
    return true;
  }

  Triple point() {
    Triple point;
    tokens_.expect("(");
    point.x = quantity();
    tokens_.expect(",");
    point.y = quantity();
    if (tokens_.accept(",")) point.z = quantity();
    tokens_.expect(")");
    return point;
  }

  Shape shape(const std::string& second_size) {
    tokens_.expect("shape :");
    Shape shape{.place = tokens_.place()};
    const auto size = [&](const std::string& name) {
      tokens_.expect(name + " =");
      shape.sizes[name] = quantity();
    };
    if (tokens_.accept("Rectangle")) {
      size("width");
      tokens_.expect(",");
      size(second_size);
    } else if (tokens_.accept("Circle")) {
      shape.kind = Shape::Kind::circle;
      size("radius");
    } else if (tokens_.accept("Polygon")) {
      shape.kind = Shape::Kind::polygon;
      tokens_.expect("points :");
      shape.points = tokens_.list([&] { return point(); });
      if (shape.points.size() < 3 || shape.points.size() > most_points) {
        throw shape.place.error("A polygon has 3 to {} points, not {}.", most_points, shape.points.size());
      }
    } else {
      throw tokens_.unexpected("Rectangle, Polygon or Circle");
    }
    return shape;
  }

  /// `enclosing` is the space that `this` stands for.
  Reference reference(const std::string& enclosing) {
    Reference reference{.place = tokens_.place()};
    if (tokens_.accept("world")) return reference;
    reference.space = word("a space");
    if (reference.space == "this") {
      if (enclosing.empty()) throw reference.place.error("Outside a Space, \"this\" stands for nothing. Name a space.");
      reference.space = enclosing;
    }
    if (tokens_.accept(".")) {
      tokens_.expect("walls [");
      const double index = tokens_.number();
      if (index < 0 || index != std::floor(index)) throw reference.place.error("Walls are numbered 0, 1, 2 and so on.");
      reference.wall = static_cast<std::size_t>(index);
      tokens_.expect("]");
    }
    return reference;
  }

  Element heading(const std::string& prefix, const std::string& second_size) {
    Element element{.place = tokens_.place()};
    element.name = prefix + word("a name");
    tokens_.expect(":");
    element.shape = shape(second_size);
    return element;
  }

  void space() {
    Space space{heading("", "length")};
    tokens_.expect("location :");
    Seen seen;
    while (true) {
      const Place place = tokens_.place();
      if (accept_once("wrt :", seen)) {
        space.relative_to = reference(space.name);
      } else if (accept_once("of :", seen)) {
        space.anchor = reference(space.name);
      } else if (accept_once("spaced", seen)) {
        space.spaced = place;
      } else if (accept_once("not aligned", seen)) {
        space.not_aligned = place;
      } else if (!accept_offset(space.offset, seen)) {
        break;
      }
    }
    require("wrt :", seen);
    require("of :", seen);
    if (tokens_.accept("walls :")) space.walls = wall_sizes();
    if (tokens_.accept("features :")) {
      while (accept_feature()) feature(space.name);
    }
    model_.spaces.push_back(std::move(space));
  }

  bool accept_feature() { return tokens_.accept("Column") || tokens_.accept("Divider"); }

  void feature(const std::string& enclosing) {
    Feature feature{heading(enclosing.empty() ? "" : enclosing + ".", "length")};
    tokens_.expect("height :");
    feature.height = quantity();
    tokens_.expect("location :");
    Seen seen;
    while (true) {
      if (accept_once("wrt :", seen)) {
        feature.relative_to = reference(enclosing);
      } else if (!accept_offset(feature.offset, seen)) {
        break;
      }
    }
    require("wrt :", seen);
    model_.features.push_back(std::move(feature));
  }

  void opening(bool is_entryway) {
    Opening opening{heading("", "height"), is_entryway};
    tokens_.expect("location : in :");
    opening.walls.push_back(reference(""));
    if (tokens_.accept("and")) opening.walls.push_back(reference(""));
    for (const Reference& wall : opening.walls) {
      if (!wall.wall) throw wall.place.error("An opening lies in a wall, such as hall.walls[0].");
    }
    for (Seen seen; accept_offset(opening.offset, seen);) {
    }
    model_.openings.push_back(std::move(opening));
  }

  Tokens& tokens_;
  Model model_;
  Seen seen_at_top_;
};

}  // namespace

Model read_model(const FileTree& files, const FileName& name) {
  if (extension_of(name.path) == "floorplan") throw legacy_dialect(name);
  Tokens tokens(files, name);
  if (tokens.holds("Default values :")) throw legacy_dialect(name);
  return Parser(tokens).model();
}

}  // namespace cairn::floorplan
