#pragma once

#include <memory>

#include "bindings/boundary.hpp"
#include "cairn/base/text.hpp"
#include "cairn/rover/json/field_json.hpp"

// The rover's live position, which needs no site.
namespace cairn::bindings {

inline val parse_nmea(const val& text) {
  return answer([&] {
    const std::string bytes = bytes_from_js(text);
    NmeaReader reader;
    for (const std::string_view line : lines_of(bytes)) reader.read_line(line);
    return to_js(nmea_json(reader));
  });
}

class Follower {
 public:
  explicit Follower(const val& route) : follower_(route_from_json(from_js(route))) {}

  static val open(const val& route) {
    return answer([&] { return std::make_shared<Follower>(route); });
  }

  val add(const val& fixes) {
    return answer([&] {
      Headway headway;
      for (const Json& fix : from_js(fixes)) headway = follower_.add(fix_from_json(fix));
      return to_js(headway_json(headway));
    });
  }

 private:
  RouteFollower follower_;
};

}  // namespace cairn::bindings
