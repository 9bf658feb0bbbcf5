#pragma once

#include <string_view>

#include "cairn/base/io.hpp"
#include "cairn/rover/route.hpp"

namespace cairn {

struct RouteFormat {
  /// Also the file extension.
  std::string_view name;
  void (*write)(const Route& route, Sink& sink);
};

/// In any letter case. Throws `bad_usage`, listing the formats.
const RouteFormat& route_format(std::string_view name);

}  // namespace cairn
