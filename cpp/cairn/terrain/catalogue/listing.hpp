#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/base/json.hpp"
#include "cairn/terrain/catalogue/coverage.hpp"

// What the readers of catalogues give, and the little that they share.
namespace cairn {

/// In order of preference: a terrain model shows no brush, and no rock smaller than its cells.
enum class SurveyKind : std::uint8_t { point_cloud, terrain_model };

/// A survey as a catalogue describes it, with only those of its files that touch the box.
struct Listing {
  std::string name;
  SurveyKind kind = SurveyKind::point_cloud;
  /// When it was flown.
  std::optional<int> year;
  std::optional<double> points_per_m2;
  std::optional<double> cell_m;
  std::string credit;
  std::vector<std::string> addresses;
  std::vector<OutlinePolygon> outline;
  Coverage coverage;
};

/// One page of a catalogue, with a listing for each file that touches the box.
struct CataloguePage {
  std::vector<Listing> files;
  /// Entries with no outline, or no address that may be followed.
  int unusable_count = 0;
};

inline constexpr std::string_view usgs_credit = "U.S. Geological Survey, 3D Elevation Program";

/// The first year in a name such as USGS_LPC_UT_Southern_QL1_2018_LAS_2019. One after "LAS" is that of publication.
std::optional<int> flight_year_in(std::string_view name);

/// Where a catalogue's entry points. Nothing unless that is on the web, or is a path in a catalogue that is a file.
std::optional<std::string> resolve_address(std::string_view reference, std::string_view catalogue);

/// Null if `object` is not one, or lacks the key.
const Json& member_of(const Json& object, const char* key);
/// Empty unless the member is text. It is cut to a length that suits a name, and has no control characters.
std::string label_in(const Json& object, const char* key);
/// Spreadsheets and GIS programs often write numbers as text.
std::optional<double> number_in(const Json& object, const char* key);

}  // namespace cairn
