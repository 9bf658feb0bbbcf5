// Waypoints a line at a time: under a header line as a table, and otherwise however they were typed.
#include "cairn/base/text.hpp"

#include <algorithm>

#include "cairn/geo/waypoints/formats.hpp"
#include "cairn/geo/waypoints/survey_rows.hpp"
#include "cairn/geo/waypoints/table.hpp"
#include "cairn/geo/waypoints/timestamps.hpp"

namespace cairn::waypoint_formats {
namespace {

constexpr std::size_t longest_line = 100'000;
constexpr std::size_t most_skipped_lines = 1000;

/// Without the punctuation that parts it from the coordinates. A name keeps the sign of "=1+1" and the mark of 6".
std::string_view name_in(std::string_view text, bool has_lone_quote) {
  const std::string_view name = trim(text, " \t,;:|=\"-");
  if (name.empty()) return name;
  auto first = static_cast<std::size_t>(name.data() - text.data());
  std::size_t end = first + name.size();
  if (first > 0 && text[first - 1] == '=') --first;
  if (has_lone_quote && text.substr(end).starts_with('"')) ++end;
  return text.substr(first, end - first);
}

/// What is left of a line around its coordinates, less a number that only counts the lines.
std::string label_around(const FoundPosition& found) {
  std::string_view before = found.before;
  std::string_view after = found.after;
  if (before.ends_with('(') || before.ends_with('[')) before.remove_suffix(1);
  if (after.starts_with(')') || after.starts_with(']')) after.remove_prefix(1);
  const bool has_lone_quote = std::ranges::count(before, '"') + std::ranges::count(after, '"') == 1;
  before = name_in(before, false);
  after = name_in(after.substr(after.starts_with('=') ? 1 : 0), has_lone_quote);
  const std::size_t count_end = before.find_first_not_of("0123456789");
  if (count_end == std::string_view::npos) return std::string(after.empty() ? before : after);
  const bool has_decimals = before[count_end] == '.' && before.find_first_of("0123456789", count_end) == count_end + 1;
  if (count_end > 0 && !has_decimals && before.find_first_of(".),;\t") == count_end) {
    before = trim(before.substr(count_end + 1));
  }
  return std::string(trim(fmt::format("{} {}", before, after)));
}

/// "#1" numbers a waypoint, and "#REF!" is a coordinate that a spreadsheet has lost. Neither may vanish as a comment.
bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with("//");
  const std::string_view first = line.substr(0, line.find_first_of(" \t,;"));
  const std::string_view count = trim(first, "#.:)");
  const bool is_numbered = !count.empty() && std::ranges::all_of(count, is_digit);
  return !is_numbered && first != "#N/A" && !first.ends_with('!') && !first.ends_with('?');
}

/// For a pair of y and then x. One that has letters, such as N and E, is the right way round already.
void swap_if_bare(FoundPosition& found) {
  auto* point = std::get_if<Vec2>(&found.position);
  const std::string_view pair(found.before.end(), found.after.begin());
  if (point != nullptr && std::ranges::none_of(pair, is_letter)) std::swap(point->x, point->y);
}

class TextReader {
 public:
  TextReader(std::string_view text, FrameKind frame, std::vector<Attributes>* rows)
      : lines_(lines_of(text)),
        rows_(rows),
        frame_(frame),
        bare_pair_(frame == FrameKind::local ? BarePair::x_y : BarePair::lat_lon) {}

  WaypointList read(const Box& terrain_bounds) && {
    for (; index_ < lines_.size(); ++index_) at("Line", index_ + 1, [&] { read_line(); });
    survey_rows_.settle_order(list_, terrain_bounds);
    if (fixless_rows_ > 0)
      list_.warnings.push_back(fmt::format("Rows with a time and no position were skipped: {}.", fixless_rows_));
    return std::move(list_);
  }

 private:
  void read_line() {
    const std::string_view line = trim(lines_[index_]);
    if (line.size() > longest_line) throw Error(ErrorCode::bad_waypoints, "it is far too long for one waypoint");
    if (trim(line, " \t,;|\"").empty() || read_header(line)) return;
    if (is_comment(line) || read_row() || read_free_form(line)) return;
    if (looks_like_coordinates(line)) {
      throw Error(ErrorCode::bad_waypoints, "{} is not a pair of coordinates", excerpt(line));
    }
    if (++skipped_lines_ > most_skipped_lines) {
      throw Error(ErrorCode::bad_waypoints, "too many lines have no coordinates");
    }
    // Titles come before the data. Anything later may be a waypoint that lost its numbers.
    if (columns_ || !list_.waypoints.empty()) {
      list_.warnings.push_back(
          fmt::format("Line {} has no coordinates and was skipped: {}.", index_ + 1, excerpt(line)));
    }
  }

  bool read_header(std::string_view line) {
    if (looks_like_coordinates(line)) return false;
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
      const std::vector<std::string> names = split_record(std::span(lines_).subspan(index_, 1), delimiter).cells;
      std::optional<Columns> columns = names.size() > 1 ? Columns::find(names) : std::nullopt;
      // "x=10, y=20" names its numbers, and is not a header.
      if (!columns || line.find('=') != std::string_view::npos) continue;
      // Nor is "Post 12SWH1860552830 (MGRS)".
      if (columns->has_only_mgrs() && (delimiter == ' ' || std::ranges::any_of(line, is_digit))) continue;
      has_header_ = true;
      if (frame_ == FrameKind::geographic) {
        bare_pair_ = columns->is_east_first() ? BarePair::lon_lat : BarePair::lat_lon;
      }
      // Spaces also occur inside angles and names, so such a header gives only the order.
      is_northing_first_ = columns->has_northing_first();
      if (delimiter == ' ') warn_of_unread(columns->attributes(names));
      columns_ = delimiter == ' ' ? std::nullopt : std::move(columns);
      delimiter_ = delimiter;
      return true;
    }
    return false;
  }

  void warn_of_unread(const Attributes& named) {
    for (const auto& [name, ignored] : named) {
      list_.warnings.push_back(fmt::format(
          "The column {} was not read, since only spaces part the columns. Use commas or tabs.", excerpt(name)));
    }
  }

  bool read_row() {
    if (!columns_) return false;
    const Record record = split_record(std::span(lines_).subspan(index_), delimiter_);
    if (record.has_open_quote) throw Error(ErrorCode::bad_waypoints, "a quotation mark is not closed");
    if (record.cells.size() < 2) return false;
    if (!columns_->has_position(record.cells)) return skip_if_timed(columns_->attributes(record.cells));
    accept(columns_->position(record.cells, frame_), columns_->label(record.cells, delimiter_));
    list_.waypoints.back().arrival_radius_m = columns_->arrival_radius_m(record.cells);
    Attributes attributes = columns_->attributes(record.cells);
    apply_attributes(attributes, list_.waypoints.back());
    if (rows_ != nullptr) rows_->back() = std::move(attributes);
    index_ += record.line_count - 1;
    return true;
  }

  /// A logger goes on writing rows while it has no fix.
  bool skip_if_timed(const Attributes& attributes) {
    const bool is_timed = std::ranges::any_of(attributes, [](const auto& each) {
      return meaning_of(each.first) == Meaning::time && parse_timestamp_s(each.second, each.first);
    });
    fixless_rows_ += is_timed ? 1 : 0;
    return is_timed;
  }

  bool read_free_form(std::string_view line) {
    if (columns_ && !columns_->has_only_mgrs() && line.find(delimiter_) != std::string_view::npos) return false;
    std::optional<FoundPosition> found = find_wkt_point(line, frame_);
    if (!found) found = find_position(line, bare_pair_);
    if (!found) return false;
    refuse_second_position(*found);
    if (is_northing_first_ && !columns_) swap_if_bare(*found);
    if (!has_header_) survey_rows_.note(*found, list_.waypoints.size());
    accept(*found, label_around(*found));
    return true;
  }

  /// Taking the rest of such a line for a name would drop a waypoint unnoticed.
  void refuse_second_position(const FoundPosition& found) const {
    const auto* place = std::get_if<LatLon>(&found.position);
    for (const std::string_view rest : {found.before, found.after}) {
      std::optional<FoundPosition> other;
      try {
        other = find_position(rest, bare_pair_);
      } catch (const Error&) {
        continue;
      }
      const auto* other_place = other ? std::get_if<LatLon>(&other->position) : nullptr;
      if (place != nullptr && other_place != nullptr &&
          Interval{10, 100'000}.contains(distance_m(*place, *other_place))) {
        throw Error(ErrorCode::bad_waypoints, "it holds more than one position. Give each a line of its own");
      }
    }
  }

  void accept(const FoundPosition& found, std::string label) {
    add(list_.waypoints, {found.position, std::move(label)});
    if (rows_ != nullptr) rows_->emplace_back();
    if (!found.assumption.empty() && std::ranges::count(list_.warnings, found.assumption) == 0) {
      list_.warnings.push_back(found.assumption);
    }
  }

  std::vector<std::string_view> lines_;
  std::vector<Attributes>* rows_;
  FrameKind frame_;
  BarePair bare_pair_;
  std::size_t index_ = 0;
  std::size_t skipped_lines_ = 0;
  bool has_header_ = false;
  bool is_northing_first_ = false;
  SurveyRows survey_rows_;
  std::optional<Columns> columns_;
  std::size_t fixless_rows_ = 0;
  char delimiter_ = ',';
  WaypointList list_;
};

}  // namespace

WaypointList read_text(std::string_view text, FrameKind frame, const Box& terrain_bounds,
                       std::vector<Attributes>* rows) {
  return TextReader(text, frame, rows).read(terrain_bounds);
}

}  // namespace cairn::waypoint_formats
