#include "cairn/floorplan/layout.hpp"

#include <algorithm>

#include "cairn/base/portable_math.hpp"
#include "cairn/base/units.hpp"

namespace cairn::floorplan {
namespace {

constexpr int circle_points = 40;
constexpr std::size_t most_prisms = 20'000;

/// Right angles are exact, so that the walls of a turned room still lie along the map's pixels.
Vec2 heading_of(double angle_rad) {
  const Vec2 direction = portable::rounded_direction(angle_rad);
  return std::abs(direction.x * direction.y) < 1e-15 ? Vec2{round_to(direction.x, 1), round_to(direction.y, 1)}
                                                     : direction;
}

/// A space in its own frame, and that frame once it is known.
struct Room {
  const Space* space = nullptr;
  Polygon outline_m;
  double thickness_m = 0;
  std::size_t first_prism = 0;
  std::optional<Frame2> frame;

  [[nodiscard]] Vec2 corner(std::size_t index) const { return outline_m[index % outline_m.size()]; }
  [[nodiscard]] Vec2 edge(std::size_t index) const { return corner(index + 1) - corner(index); }

  [[nodiscard]] Frame2 inner_frame(const Reference& reference) const {
    if (!reference.wall) return {};
    const std::size_t wall = *reference.wall;
    if (wall >= outline_m.size()) {
      throw reference.place.error("{} has walls 0 to {}, and no wall {}.", space->name, outline_m.size() - 1, wall);
    }
    return {lerp(corner(wall), corner(wall + 1), 0.5), unit(edge(wall))};
  }

  /// Where the outer faces of a wall and the one before it meet.
  [[nodiscard]] Vec2 mitre(std::size_t index) const {
    const Vec2 before = left_of(unit(edge(index + outline_m.size() - 1)));
    const Vec2 after = left_of(unit(edge(index)));
    const double straightness = 1 + dot(before, after);
    return corner(index) + (straightness < 1e-6 ? after : (before + after) / straightness) * thickness_m;
  }
};

class Builder {
 public:
  Builder(const Model& model, Remarks& warnings) : model_(model), warnings_(warnings) {}

  Layout build() && {
    layout_ = {.name = model_.name, .place = model_.place};
    for (const Space& space : model_.spaces) measure(space);
    for (const Space& space : model_.spaces) place_with_ancestors(rooms_[space.name]);
    for (const Space& space : model_.spaces) add_room(rooms_[space.name]);
    for (const Feature& feature : model_.features) add_feature(feature);
    for (const Opening& opening : model_.openings) add_gap(opening);
    return std::move(layout_);
  }

 private:
  /// In metres or radians, with the place of the number that it came from.
  [[nodiscard]] Quantity evaluate(const Quantity& written, bool is_angle) const {
    Quantity result = written;
    if (!written.variable.empty()) {
      if (!model_.variables.contains(written.variable)) {
        throw written.place.error("There is no variable {}.", written.variable);
      }
      result = model_.variables.at(written.variable);
      result.value *= written.value;
    }
    if (is_angle == (result.unit == Unit::metres)) {
      throw written.place.error("{} is {}.", written.variable.empty() ? "This" : written.variable,
                                is_angle ? "a length, where an angle is needed" : "an angle, where a length is needed");
    }
    if (result.unit == Unit::degrees) result.value = to_radians(result.value);
    return result;
  }
  [[nodiscard]] double metres(const Quantity& length) const { return evaluate(length, false).value; }
  [[nodiscard]] double radians(const Quantity& angle) const { return evaluate(angle, true).value; }

  [[nodiscard]] double size_m(const Quantity& written, std::string_view what, const Element& owner) const {
    const Quantity size = evaluate(written, false);
    if (size.value > 0) return size.value;
    throw size.place.error("In {}, the {} of {} is {} ({:g} m). It must be more than 0.", model_.name, what, owner.name,
                           size.value < 0 ? "negative" : "zero", size.value);
  }

  void require_zero(const Quantity& written, bool is_angle, std::string_view rule) const {
    if (evaluate(written, is_angle).value != 0) throw written.place.error("{}", rule);
  }

  /// A polygon's second coordinate is y on the ground, and z in a wall.
  [[nodiscard]] Polygon outline_of(const Element& element, bool is_upright) const {
    const Shape& shape = element.shape;
    const auto size = [&](const char* name) { return size_m(shape.sizes.at(name), name, element); };
    if (shape.kind == Shape::Kind::rectangle) {
      const Vec2 half{size("width") / 2, size(is_upright ? "height" : "length") / 2};
      return corners_of({{-half.x, half.x}, {-half.y, half.y}});
    }
    Polygon outline;
    for (int step = 0; shape.kind == Shape::Kind::circle && step < circle_points; ++step) {
      const Vec2 direction = heading_of(to_radians(360.0 * step / circle_points));
      outline.push_back(Vec2{direction.y, direction.x} * size("radius"));
    }
    for (const Triple& point : shape.points) {
      outline.push_back({metres(point.x), metres(is_upright ? point.z : point.y)});
    }
    if (std::abs(signed_area(outline)) < 1e-12) {
      throw shape.place.error("The outline of {} has no area.{}", element.name,
                              is_upright ? " The points of an opening are (x, 0, z)." : "");
    }
    return outline;
  }

  [[nodiscard]] Frame2 ground_offset(const Offset& offset) const {
    require_zero(offset.translation.z, false, "Spaces and features stand on the ground, so their z must be 0.");
    for (const Quantity& tilt : {offset.rotation.x, offset.rotation.y}) {
      require_zero(tilt, true, "Spaces and features turn only about z.");
    }
    return {{metres(offset.translation.x), metres(offset.translation.y)}, heading_of(radians(offset.rotation.z))};
  }

  [[nodiscard]] double wall_size_m(const Space& space, std::optional<Quantity> WallSizes::* size,
                                   const char* name) const {
    const std::optional<Quantity>& written = space.walls.*size ? space.walls.*size : model_.default_walls.*size;
    if (!written)
      throw space.place.error("{} has no {}. Give one under its walls or under Defaults.", space.name, name);
    return size_m(*written, name, space);
  }

  void measure(const Space& space) {
    const Room room{&space, outline_of(space, false), wall_size_m(space, &WallSizes::thickness, "wall thickness")};
    for (std::size_t wall = 0; wall < room.outline_m.size(); ++wall) {
      if (norm(room.edge(wall)) < 1e-9) {
        throw space.shape.place.error("Wall {} of {} has no length. Remove the repeated point.", wall, space.name);
      }
    }
    if (!rooms_.emplace(space.name, room).second) throw space.place.error("There is already a space {}.", space.name);
  }

  Room& room_at(const Reference& reference) {
    if (!rooms_.contains(reference.space)) throw reference.place.error("There is no space {}.", reference.space);
    return rooms_[reference.space];
  }

  Frame2 frame_at(const Reference& reference) {
    if (reference.space.empty()) return {};
    const Room& room = room_at(reference);
    return room.frame.value() * room.inner_frame(reference);
  }

  /// A space may be placed by one that is written after it.
  void place_with_ancestors(Room& last) {
    std::vector<Room*> waiting;
    for (Room* room = &last; room != nullptr && !room->frame;) {
      const Reference& parent = room->space->relative_to;
      if (waiting.size() == rooms_.size()) {
        throw parent.place.error("The location of {} depends on itself.", room->space->name);
      }
      waiting.push_back(room);
      room = parent.space.empty() ? nullptr : &room_at(parent);
    }
    for (; !waiting.empty(); waiting.pop_back()) place(*waiting.back());
  }

  void place(Room& room) {
    const Space& space = *room.space;
    if (space.anchor.space != space.name) throw space.anchor.place.error("\"of\" takes this, or one of its walls.");
    Frame2 offset = ground_offset(space.offset);
    if (space.spaced) {
      if (space.relative_to.space.empty()) throw space.spaced->error("\"spaced\" needs a wall, and wrt is the world.");
      require_zero(space.offset.translation.y, false, "\"spaced\" sets y itself, so the y given must be 0.");
    }
    if (space.not_aligned) require_zero(space.offset.rotation.z, true, "\"not aligned\" cannot go with a rotation.");
    if (space.relative_to.wall && space.anchor.wall) {
      if (!space.not_aligned) offset.x_axis = offset.x_axis * -1;
      if (space.spaced) offset.origin.y += room.thickness_m + room_at(space.relative_to).thickness_m;
    }
    room.frame = frame_at(space.relative_to) * offset * room.inner_frame(space.anchor).inverse();
  }

  void add_prism(const Element& owner, Polygon footprint_m, double height_m) {
    if (layout_.prisms.size() == most_prisms) {
      throw owner.place.error(ErrorCode::too_large, "A plan may have at most {} walls and features.", most_prisms);
    }
    layout_.prisms.push_back({std::move(footprint_m), height_m});
  }

  void add_room(Room& room) {
    const Space& space = *room.space;
    const Frame2 frame = room.frame.value();
    const double height_m = wall_size_m(space, &WallSizes::height, "wall height");
    layout_.floors.push_back({space.name, space.place, frame.to_outer(room.outline_m)});
    room.first_prism = layout_.prisms.size();
    for (std::size_t wall = 0; wall < room.outline_m.size(); ++wall) {
      const Polygon footprint{room.mitre(wall), room.mitre(wall + 1), room.corner(wall + 1), room.corner(wall)};
      add_prism(space, frame.to_outer(footprint), height_m);
    }
  }

  void add_feature(const Feature& feature) {
    const Frame2 frame = frame_at(feature.relative_to) * ground_offset(feature.offset);
    Polygon footprint = frame.to_outer(outline_of(feature, false));
    add_prism(feature, std::move(footprint), size_m(feature.height, "height", feature));
  }

  void add_gap(const Opening& opening) {
    const Offset& offset = opening.offset;
    require_zero(offset.translation.y, false, "An opening lies in its wall, so its y must be 0.");
    for (const Quantity& turn : {offset.rotation.x, offset.rotation.z}) {
      require_zero(turn, true, "An opening turns only about y.");
    }
    // A turn about y carries z towards x, which is clockwise in the profile.
    const Frame2 in_wall{{metres(offset.translation.x), metres(offset.translation.z)},
                         heading_of(-radians(offset.rotation.y))};
    const Reference& first = opening.walls.front();
    Gap gap{opening.place, opening.is_entryway, frame_at(first), in_wall.to_outer(outline_of(opening, true))};
    for (const Reference& wall : opening.walls) {
      frame_at(wall);
      const Room& room = room_at(wall);
      gap.depth_m += room.thickness_m;
      layout_.prisms[room.first_prism + wall.wall.value()].gaps.push_back(layout_.gaps.size());
    }
    const double half_wall_m = norm(room_at(first).edge(first.wall.value())) / 2;
    if (box_around(gap.profile_m).x.within({-half_wall_m, half_wall_m}).size() == 0) {
      warnings_.push_back(
          {opening.place, fmt::format("In {}, {} lies beyond the end of its wall.", model_.name, opening.name)});
    }
    layout_.gaps.push_back(std::move(gap));
  }

  const Model& model_;
  Remarks& warnings_;
  std::map<std::string, Room> rooms_;
  Layout layout_;
};

}  // namespace

Layout lay_out(const Model& model, Remarks& warnings) { return Builder(model, warnings).build(); }

}  // namespace cairn::floorplan
