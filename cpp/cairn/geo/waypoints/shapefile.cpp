// Esri shapefiles, through shapelib.
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <memory>

#include <shapefil.h>

#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"
#include "cairn/geo/waypoints/layer.hpp"

namespace cairn::waypoint_formats {
namespace {

/// Finding each hole's outline takes time that grows with the square of this.
constexpr int most_rings_of_a_shape = 1000;

/// The files of one shapefile, which shapelib opens by name and reads as if they were on a disk.
class ShapefileDisk {
 public:
  ShapefileDisk(std::string_view shp, const ShapefileSidecars& sidecars)
      : files_{{"shp", {std::string(shp)}}, {"shx", {sidecars.shx}}, {"dbf", {sidecars.dbf}}} {}

  SAHooks hooks() {
    SAHooks hooks{};
    hooks.FOpen = open;
    hooks.FRead = read;
    hooks.FWrite = write;
    hooks.FSeek = seek;
    hooks.FTell = tell;
    hooks.FFlush = hooks.FClose = [](SAFile) { return 0; };
    hooks.Error = [](const char*) {};
    hooks.pvUserData = this;
    return hooks;
  }

 private:
  struct File {
    std::string bytes;
    std::size_t offset = 0;
  };

  // NOLINTNEXTLINE(readability-non-const-parameter): the file that it points to is changed.
  static File& file_of(SAFile file) { return *reinterpret_cast<File*>(file); }

  static SAFile open(const char* path, const char*, void* disk) {
    std::map<std::string, File>& files = static_cast<ShapefileDisk*>(disk)->files_;
    const auto found = files.find(extension_of(path));
    if (found == files.end()) return nullptr;
    found->second.offset = 0;
    return reinterpret_cast<SAFile>(&found->second);
  }

  static SAOffset read(void* into, SAOffset size, SAOffset count, SAFile from) {
    auto& [bytes, offset] = file_of(from);
    if (size == 0 || offset >= bytes.size()) return 0;
    count = std::min<SAOffset>(count, (bytes.size() - offset) / size);
    offset += bytes.copy(static_cast<char*>(into), size * count, offset);
    return count;
  }

  /// Only an index that shapelib rebuilds is ever written.
  static SAOffset write(const void* from, SAOffset size, SAOffset count, SAFile to) {
    auto& [bytes, offset] = file_of(to);
    if (offset > bytes.size()) return 0;
    bytes.replace(offset, size * count, static_cast<const char*>(from), size * count);
    offset += size * count;
    return count;
  }

  static SAOffset tell(SAFile file) {
    const File& opened = file_of(file);
    return opened.offset;
  }

  static SAOffset seek(SAFile file, SAOffset distance, int whence) {
    auto& [bytes, offset] = file_of(file);
    if (whence != SEEK_CUR) offset = whence == SEEK_END ? bytes.size() : 0;
    offset += distance;
    return 0;
  }

  std::map<std::string, File> files_;
};

Error damaged_part(std::string_view extension) {
  return {ErrorCode::bad_waypoints, "The shapefile's .{} is damaged or cut short.", extension};
}

/// The .dbf, which has a row for each shape.
class AttributeTable {
 public:
  AttributeTable(const SAHooks& hooks, int shape_count) : table_(DBFOpenLL("layer.dbf", "rb", &hooks), DBFClose) {
    if (!table_) throw damaged_part("dbf");
    if (const int rows = DBFGetRecordCount(table_.get()); rows != shape_count) {
      throw Error(ErrorCode::bad_waypoints,
                  "The shapefile has {} shapes, but its .dbf has {} rows. Give the files that were saved together.",
                  shape_count, rows);
    }
    for (int field = 0; field < DBFGetFieldCount(table_.get()); ++field) {
      std::array<char, XBASE_FLDNAME_LEN_READ + 1> name{};
      DBFGetFieldInfo(table_.get(), field, name.data(), nullptr, nullptr);
      if (is_useful_attribute(name.data())) fields_.emplace(field, name.data());
    }
  }

  [[nodiscard]] bool is_deleted(int row) const { return DBFIsRecordDeleted(table_.get(), row) != 0; }
  [[nodiscard]] const std::string& encoding_fault() const { return encoding_fault_; }

  void fill(Feature& feature, int row, LayerBudget& budget) {
    for (const auto& [field, name] : fields_) {
      const char* value = DBFReadStringAttribute(table_.get(), row, field);
      if (value == nullptr) throw damaged_part("dbf");
      budget.count_bytes(name.size() + std::string_view(value).size());
      if (is_utf8(value)) {
        feature.attributes.emplace_back(name, value);
      } else {
        encoding_fault_ = why_not_utf8(value);
      }
    }
  }

 private:
  std::unique_ptr<DBFInfo, decltype(&DBFClose)> table_;
  std::map<int, std::string> fields_;
  std::string encoding_fault_;
};

/// Above zero for a ring that runs clockwise.
double clockwise_area(const std::vector<Vec2>& ring) {
  double twice = 0;
  for (std::size_t index = 2; index < ring.size(); ++index) {
    twice += cross(ring[index] - ring[0], ring[index - 1] - ring[0]);
  }
  return twice / 2;
}

bool ring_holds(const std::vector<Vec2>& ring, Vec2 point) {
  bool is_inside = false;
  Vec2 from = ring.back();
  for (const Vec2 to : ring) {
    const bool spans_point = (from.y > point.y) != (to.y > point.y);
    if (spans_point && (cross(to - from, point - from) > 0) == (to.y > from.y)) is_inside = !is_inside;
    from = to;
  }
  return is_inside;
}

/// Outlines run clockwise and holes the other way, in any order. A hole belongs to the smallest outline around it. One
/// that lies in none is an outline that its writer wound wrongly, and must not be lost.
std::vector<Geometry> polygons_of(const std::vector<std::vector<Vec2>>& rings) {
  std::vector<Geometry> polygons;
  std::vector<double> outline_areas;
  for (const std::vector<Vec2>& ring : rings) {
    if (const double area = clockwise_area(ring); area > 0) {
      polygons.push_back({Geometry::Kind::polygon, {ring}});
      outline_areas.push_back(area);
    }
  }
  for (const std::vector<Vec2>& ring : rings) {
    const double area = clockwise_area(ring);
    if (area > 0) continue;
    std::optional<std::size_t> owner;
    for (std::size_t index = 0; area < 0 && index < outline_areas.size(); ++index) {
      const bool fits_better = -area < outline_areas[index] && (!owner || outline_areas[index] < outline_areas[*owner]);
      // A hole may touch its outline at a corner, but not along a side.
      if (fits_better && ring_holds(polygons[index].rings[0], lerp(ring[0], ring[1], 0.5))) owner = index;
    }
    if (!owner) polygons.push_back({Geometry::Kind::polygon});
    polygons[owner.value_or(polygons.size() - 1)].rings.push_back(ring);
  }
  return polygons;
}

std::vector<std::vector<Vec2>> rings_of(const SHPObject& shape, LayerBudget& budget) {
  std::vector<std::vector<Vec2>> rings;
  // Points have no parts, and each is a geometry of its own.
  const bool is_points = shape.nParts == 0;
  const int count = is_points ? shape.nVertices : shape.nParts;
  const auto start_of = [&](int part) {
    if (is_points) return part;
    return part < shape.nParts ? shape.panPartStart[part] : shape.nVertices;
  };
  for (int part = 0; part < count; ++part) {
    std::vector<Vec2>& ring = rings.emplace_back();
    for (int index = start_of(part); index < std::min(start_of(part + 1), shape.nVertices); ++index) {
      ring.push_back({shape.padfX[index], shape.padfY[index]});
    }
    budget.count_vertices(ring.size());
  }
  return rings;
}

std::vector<Geometry> geometries_of(const SHPObject& shape, LayerBudget& budget) {
  if (shape.nSHPType == SHPT_MULTIPATCH) {
    throw Error(ErrorCode::bad_waypoints,
                "This shapefile holds 3D surfaces. Flatten it: ogr2ogr -nlt MULTIPOLYGON -dim XY out.gpkg FILE.");
  }
  // The types with heights and with measures are 10 and 20 above the plain ones.
  const int type = shape.nSHPType % 10;
  const bool is_points = type == SHPT_POINT || type == SHPT_MULTIPOINT;
  if (shape.nSHPType != SHPT_NULL && !is_points && type != SHPT_ARC && type != SHPT_POLYGON) throw damaged_part("shp");
  if (type == SHPT_POLYGON && shape.nParts > most_rings_of_a_shape) {
    throw Error(ErrorCode::too_large, "A polygon has more than {} rings. Split it: ogr2ogr -explodecollections.",
                with_thousands(most_rings_of_a_shape));
  }
  std::vector<std::vector<Vec2>> rings = rings_of(shape, budget);
  if (type == SHPT_POLYGON) return polygons_of(rings);
  std::vector<Geometry> parts;
  parts.reserve(rings.size());
  for (std::vector<Vec2>& ring : rings) {
    parts.push_back({is_points ? Geometry::Kind::point : Geometry::Kind::line, {std::move(ring)}});
  }
  return parts;
}

void warn_of_missing_sidecars(LayerSet& set, std::string_view subject, const ShapefileSidecars& sidecars) {
  if (sidecars.prj.empty()) {
    set.warnings.push_back(fmt::format(
        "{} came without its .prj, so its coordinates were taken as degrees or as the terrain's own x and y.",
        subject));
  }
  if (sidecars.dbf.empty()) {
    set.warnings.push_back(fmt::format("{} came without its .dbf, which holds any names, radii and keep_in.", subject));
  }
}

}  // namespace

bool is_shapefile(std::string_view bytes) { return bytes.starts_with(std::string_view("\0\0\x27\x0A", 4)); }

void add_shapefile(LayerSet& set, const std::string& name, std::string_view shp, const ShapefileSidecars& sidecars) {
  ShapefileDisk disk(shp, sidecars);
  const SAHooks hooks = disk.hooks();
  const std::unique_ptr<SHPInfo, decltype(&SHPClose)> shapes(
      SHPOpenLLEx("layer.shp", "rb", &hooks, /*bRestoreSHX=*/sidecars.shx.empty() ? 1 : 0), SHPClose);
  if (!shapes) throw damaged_part(sidecars.shx.empty() ? "shp" : "shp or .shx");
  std::optional<AttributeTable> table;
  if (!sidecars.dbf.empty()) table.emplace(hooks, shapes->nRecords);

  Layer& layer = set.add(name, sidecars.prj);
  for (int index = 0; index < shapes->nRecords; ++index) {
    if (table && table->is_deleted(index)) continue;
    const std::unique_ptr<SHPObject, decltype(&SHPDestroyObject)> shape(SHPReadObject(shapes.get(), index),
                                                                        SHPDestroyObject);
    if (!shape) throw damaged_part("shp");
    set.budget.count_bytes(shapes->panRecSize[index]);
    Feature feature{.number = static_cast<std::size_t>(index) + 1, .parts = geometries_of(*shape, set.budget)};
    if (table) table->fill(feature, index, set.budget);
    if (!feature.parts.empty()) layer.features.push_back(std::move(feature));
  }

  const std::string subject = name.empty() ? "The shapefile" : excerpt(name);
  warn_of_missing_sidecars(set, subject, sidecars);
  if (table && !table->encoding_fault().empty()) {
    set.warnings.push_back(fmt::format("{} has names that were left out: {}. Export it as UTF-8 to keep them.", subject,
                                       table->encoding_fault()));
  }
}

}  // namespace cairn::waypoint_formats
