// The feature tables of an OGC GeoPackage, through SQLite.
#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include <sqlite3.h>

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/layer.hpp"

namespace cairn::waypoint_formats {
namespace {

/// A geometry cell: the GeoPackage's header, and then well-known binary.
class GeometryBlob {
 public:
  GeometryBlob(std::string_view bytes, LayerBudget& budget) : rest_(bytes), budget_(budget) {}

  std::vector<Geometry> read() && {
    constexpr std::array<std::size_t, 5> envelope_bytes{0, 32, 48, 48, 64};
    constexpr unsigned extension_flag = 0x20;
    const std::string_view header = take(8);
    const unsigned flags = static_cast<unsigned char>(header[3]);
    const unsigned envelope = (flags >> 1U) & 7U;
    if (!header.starts_with("GP") || (flags & extension_flag) != 0 || envelope >= envelope_bytes.size()) {
      throw damaged();
    }
    take(envelope_bytes.at(envelope));
    // A collection is only a count, and its members follow it, so nesting needs no recursion.
    for (std::uint64_t waiting = 1; waiting > 0; --waiting) waiting += read_geometry();
    return std::move(parts_);
  }

 private:
  enum Type : std::uint8_t { point = 1, line = 2, polygon = 3, multipoint = 4, collection = 7, last_curved = 17 };

  static Error damaged() { return {ErrorCode::bad_waypoints, "its geometry is damaged"}; }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw damaged();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number number() {
    std::array<char, sizeof(Number)> bytes{};
    take(bytes.size()).copy(bytes.data(), bytes.size());
    if (is_big_endian_) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
  }

  std::vector<Vec2> vertices(std::uint32_t count) {
    if (count > rest_.size()) throw damaged();
    budget_.count_vertices(count);
    std::vector<Vec2> ring(count);
    for (Vec2& vertex : ring) {
      vertex = {number<double>(), number<double>()};
      take(extra_ordinates_ * sizeof(double));
    }
    return ring;
  }

  /// Returns how many members follow. Empty geometries are passed over.
  std::uint32_t read_geometry() {
    is_big_endian_ = take(1)[0] == 0;
    // The thousands say whether a vertex also has a height, a measure or both.
    const auto code = number<std::uint32_t>();
    const std::uint32_t type = code % 1000;
    if (code >= 4000 || type < point || type > last_curved) throw damaged();
    if (type > collection) {
      throw Error(ErrorCode::bad_waypoints,
                  "it is a curve or a surface. Convert the file: ogr2ogr -nlt CONVERT_TO_LINEAR out.gpkg FILE");
    }
    extra_ordinates_ = (code / 1000 + 1) / 2;
    if (type >= multipoint) return number<std::uint32_t>();

    Geometry part{.kind = type == line ? Geometry::Kind::line : Geometry::Kind::point};
    if (type == polygon) part.kind = Geometry::Kind::polygon;
    for (std::uint32_t rings = type == polygon ? number<std::uint32_t>() : 1; rings > 0; --rings) {
      part.rings.push_back(vertices(type == point ? 1 : number<std::uint32_t>()));
    }
    const bool is_empty =
        part.rings.empty() || part.rings[0].empty() || (type == point && std::isnan(part.rings[0][0].x));
    if (!is_empty) parts_.push_back(std::move(part));
    return 0;
  }

  std::string_view rest_;
  LayerBudget& budget_;
  bool is_big_endian_ = false;
  std::size_t extra_ordinates_ = 0;
  std::vector<Geometry> parts_;
};

/// A database in memory, which runs none of the file's own views or triggers.
class Database {
 public:
  explicit Database(std::string_view bytes) : bytes_(bytes) {
    // A file that is marked for a write-ahead log cannot be opened in memory. These two bytes are all that mark it.
    constexpr std::size_t journal_versions = 18;
    had_log_ = bytes_.size() > journal_versions + 1 && bytes_[journal_versions] == 2;
    if (had_log_) bytes_.replace(journal_versions, 2, 2, '\1');
    // SQLite may read a little way past a damaged page.
    bytes_.append(32, '\0');

    sqlite3* opened = nullptr;
    const int status = sqlite3_open(":memory:", &opened);
    handle_.reset(opened);
    require(status == SQLITE_OK);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, static_cast<int>(max_waypoint_file_bytes));
    // A damaged tree can list the same page again and again.
    const auto is_overdue = [](void* left) { return --*static_cast<int*>(left) < 0 ? 1 : 0; };
    sqlite3_progress_handler(opened, 1000, is_overdue, &thousand_steps_left_);
    require(sqlite3_deserialize(opened, "main", reinterpret_cast<unsigned char*>(bytes_.data()), std::ssize(bytes),
                                std::ssize(bytes), SQLITE_DESERIALIZE_READONLY) == SQLITE_OK);
    for_each_row("PRAGMA cell_size_check = ON", [](const auto&) {});
  }
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database() = default;

  [[nodiscard]] bool had_log() const { return had_log_; }

  /// `work` gets each row's cells as text or bytes, which are good until it returns. NULL is empty.
  template <class Work>
  void for_each_row(const std::string& sql, Work work) {
    sqlite3_stmt* prepared = nullptr;
    require(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr) == SQLITE_OK);
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
    std::vector<std::string_view> cells;
    for (int status = sqlite3_step(prepared); status != SQLITE_DONE; status = sqlite3_step(prepared)) {
      require(status == SQLITE_ROW);
      cells.clear();
      for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
        const void* start = sqlite3_column_type(prepared, column) == SQLITE_BLOB
                                ? sqlite3_column_blob(prepared, column)
                                : sqlite3_column_text(prepared, column);
        cells.emplace_back(static_cast<const char*>(start),
                           static_cast<std::size_t>(sqlite3_column_bytes(prepared, column)));
      }
      work(cells);
    }
  }

 private:
  void require(bool has_worked) const {
    if (has_worked) return;
    throw Error(ErrorCode::bad_waypoints, "The GeoPackage is damaged or cannot be read ({}).",
                sqlite3_errmsg(handle_.get()));
  }

  std::string bytes_;
  bool had_log_ = false;
  int thousand_steps_left_ = 100'000;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

std::string sql_name(std::string_view name) { return '"' + replace_all(name, "\"", "\"\"") + '"'; }

/// "table", "view", or nothing.
std::string type_in_schema(Database& database, std::string_view name) {
  std::string type;
  database.for_each_row(fmt::format("SELECT type FROM sqlite_master WHERE name = '{}' COLLATE NOCASE AND type IN "
                                    "('table', 'view')",
                                    replace_all(name, "'", "''")),
                        [&](const auto& cells) { type = cells[0]; });
  return type;
}

void read_features(Database& database, std::string_view geometry_column, Layer& layer, LayerBudget& budget) {
  if (type_in_schema(database, layer.name) == "view") {
    throw Error(ErrorCode::bad_waypoints, "The layer {} is a view. Copy it into a table: ogr2ogr out.gpkg FILE.",
                excerpt(layer.name));
  }
  std::vector<std::string> names;
  std::string columns = sql_name(geometry_column);
  database.for_each_row(fmt::format("PRAGMA table_info({})", sql_name(layer.name)), [&](const auto& cells) {
    if (is_useful_attribute(cells[1])) columns += ", " + sql_name(names.emplace_back(cells[1]));
  });
  std::size_t number = 0;
  database.for_each_row(fmt::format("SELECT {} FROM {}", columns, sql_name(layer.name)), [&](const auto& cells) {
    Feature feature{.number = ++number};
    if (cells[0].empty()) return;
    budget.count_bytes(cells[0].size());
    at(fmt::format("Layer {}, feature", excerpt(layer.name)), number,
       [&] { feature.parts = GeometryBlob(cells[0], budget).read(); });
    for (std::size_t index = 0; index < names.size(); ++index) {
      budget.count_bytes(names[index].size() + cells[index + 1].size());
      feature.attributes.emplace_back(names[index], cells[index + 1]);
    }
    layer.features.push_back(std::move(feature));
  });
}

}  // namespace

bool is_sqlite(std::string_view bytes) { return bytes.starts_with("SQLite format 3"); }

void add_geopackage(LayerSet& set, std::string_view bytes) {
  Database database(bytes);
  if (type_in_schema(database, "gpkg_contents").empty()) {
    throw Error(ErrorCode::bad_waypoints,
                "This is an SQLite database, but not a GeoPackage. Convert it: ogr2ogr out.gpkg FILE.");
  }
  const std::size_t layers_before = set.layers.size();
  const auto add_layer = [&](const std::vector<std::string_view>& cells) {
    const auto& [table, column, authority, code, wkt] = std::tie(cells[0], cells[1], cells[2], cells[3], cells[4]);
    std::string crs(lowercase(wkt) == "undefined" ? "" : wkt);
    if (lowercase(authority) == "epsg") crs = fmt::format("EPSG:{}", code);
    Layer& layer = set.add(std::string(table), crs);
    read_features(database, column, layer, set.budget);
    if (!layer.crs.empty()) return;
    set.warnings.push_back(fmt::format(
        "The layer {} names no system, so its coordinates were taken as degrees or as the terrain's own x and y.",
        excerpt(table)));
  };
  if (!type_in_schema(database, "gpkg_geometry_columns").empty()) {
    database.for_each_row(
        "SELECT table_name, column_name, organization, organization_coordsys_id, definition "
        "FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id) ORDER BY table_name",
        add_layer);
  }
  if (set.layers.size() == layers_before) {
    throw Error(ErrorCode::bad_waypoints,
                "This GeoPackage has no points, lines or polygons. If it is terrain, convert it: gdal_translate FILE "
                "terrain.tif.");
  }
  if (database.had_log()) {
    set.warnings.emplace_back(
        "This GeoPackage may be open in another program. Its latest edits would then be in a -wal file beside it, "
        "which is not read. Close it there, and open it again here.");
  }
}

}  // namespace cairn::waypoint_formats
