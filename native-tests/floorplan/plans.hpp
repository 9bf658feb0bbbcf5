#pragma once

#include <string>

namespace cairn::test {

/// A shop of 6 m by 4 m around the origin, with a post, and through a door to the east a store of 3 m by 2 m.
inline std::string shop_fpm() {
  return R"(Floor plan: shop
Defaults: walls: height: 2.4 m  thickness: 0.1 m
Space front:
  shape: Rectangle width=6, length=4
  location: of: this  wrt: world
  features:
    Column post: shape: Rectangle width=0.3, length=0.3  height: 2.4
      location: wrt: this  translation: x: -door
Space store:
  shape: Rectangle width=3, length=2
  location: wrt: front.walls[1]  of: this.walls[3]  spaced
var door = 1.0 m  // after its first use
Entryway hatch:
  shape: Rectangle width=door, height=2.0 m
  location: in: front.walls[1] and store.walls[3]  translation: z: 1.0 m
)";
}

}  // namespace cairn::test
