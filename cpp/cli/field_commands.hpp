#pragma once

#include "cli/route_commands.hpp"

namespace cairn::cli {

struct FieldArguments : RouteArguments {
  /// Between a reach map's contours.
  std::optional<double> step;
  /// A file, a serial device, or "-".
  std::string nmea_path = "-";
  /// Whether `follow` prints each fix as it comes.
  bool prints_fixes = true;
};

Json reach(const FieldArguments& arguments);
Json sight(const FieldArguments& arguments);
Json follow(const FieldArguments& arguments);
Json compare(const FieldArguments& arguments);

}  // namespace cairn::cli
