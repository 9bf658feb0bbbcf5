#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/geo/position.hpp"
#include "cairn/geo/proj_handle.hpp"

namespace cairn {

/// The shape of a world.
struct Ellipsoid {
  double equatorial_radius_m = 0;
  double polar_radius_m = 0;
};

/// A horizontal coordinate reference system: projected, or in degrees.
class Crs {
 public:
  explicit Crs(ProjHandle horizontal);
  /// For a system whose code has been looked up before.
  Crs(ProjHandle horizontal, std::string code) : object_(std::move(horizontal)), code_(std::move(code)) {}

  /// Such as "EPSG:26912", or empty if it matches no catalogued system.
  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string code_or_name() const { return code_.empty() ? name() : code_; }
  /// The number of `code`, if that alone says all that this system does.
  [[nodiscard]] std::optional<int> exact_epsg() const;
  [[nodiscard]] std::string wkt(PJ_WKT_TYPE dialect = PJ_WKT2_2019) const;
  /// Nothing for degrees.
  [[nodiscard]] std::optional<double> metres_per_unit() const;
  [[nodiscard]] Ellipsoid ellipsoid() const;
  [[nodiscard]] bool is_on_earth() const;
  [[nodiscard]] bool same_as(const Crs& other) const;
  /// False only for a place so far outside the system's area of use that the label must be wrong.
  [[nodiscard]] bool could_be_used_at(LatLon place) const;
  [[nodiscard]] PJ* get() const { return object_.get(); }

 private:
  ProjHandle object_;
  std::string code_;
};

/// What a file or a user says about coordinates. Any part can be missing.
struct DeclaredCrs {
  std::optional<Crs> horizontal;
  /// Given even by some files that name no system.
  std::optional<double> metres_per_unit;
  std::optional<double> metres_per_height_unit;
  /// Why there is no horizontal system, as a clause: "its WKT cannot be read".
  std::string problem = "it names none";

  /// Takes from `other` whatever is missing here.
  void complete_from(const DeclaredCrs& other);
};

/// Reads anything that PROJ does: "EPSG:26912", "26912", "EPSG:6341+5703", WKT or a PROJ string.
DeclaredCrs parse_crs(std::string_view definition);

struct CrsEntry {
  std::string code;
  std::string name;
  std::string area;
};

/// The current EPSG systems whose code, name or area holds every word of `query`, best match first.
std::vector<CrsEntry> search_crs(std::string_view query, std::size_t most);

}  // namespace cairn
