#include "cairn/geo/nmea.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cairn/base/text.hpp"
#include "cairn/geo/waypoints/timestamps.hpp"

namespace cairn {
namespace {

/// A circular normal error stays within this many of its deviations 95% of the time.
constexpr double deviations_at_95 = 2.45;
/// A GST often comes less often than the fixes.
constexpr double accuracy_lasts_s = 2.5;

/// The usual 95% error at a dilution of 1, by GGA's quality. It is zero for no fix, and for one that was not measured:
/// dead reckoning, or a position that was typed in.
constexpr auto error_m_by_quality = std::to_array<double>({0, 4, 2, 4, 0.05, 1, 0, 0, 4, 2});

}  // namespace

/// Its fields are counted with its name as 0.
class NmeaReader::Sentence {
 public:
  /// `text` follows the dollar sign.
  explicit Sentence(std::string_view text) : text_(trim(text, " \t\r\n\"")), body_(text_.substr(0, text_.find('*'))) {}

  /// Such as "GGA", whichever constellation it is from.
  [[nodiscard]] std::string_view type() const {
    return field(0).size() == 5 && !body_.starts_with('P') ? field(0).substr(2) : "";
  }

  [[nodiscard]] std::string_view field(std::size_t index) const {
    std::string_view rest = body_;
    for (; index > 0; --index) rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
    return trim(rest.substr(0, rest.find(',')));
  }

  [[nodiscard]] std::optional<double> number(std::size_t index) const {
    const std::optional<double> value = parse_number(field(index));
    return value && *value >= 0 && *value < 1e6 ? value : std::nullopt;
  }

  /// Some loggers drop the checksum. Such a sentence must at least have all its fields.
  [[nodiscard]] bool is_intact(int field_count) const {
    if (body_.size() == text_.size()) return std::ranges::count(body_, ',') + 1 >= field_count;
    unsigned sum = 0;
    for (const char c : body_) sum ^= static_cast<unsigned char>(c);
    return lowercase(text_.substr(body_.size() + 1, 2)) == fmt::format("{:02x}", sum);
  }

  /// From degrees and minutes run together, and the hemisphere in the next field.
  [[nodiscard]] double angle_deg(std::size_t index, std::string_view positive, std::string_view negative) const {
    const double packed = number(index).value_or(NAN);
    const double minutes = std::fmod(packed, 100);
    const std::string_view side = field(index + 1);
    if (minutes > 60 || (side != positive && side != negative)) return NAN;
    return (std::floor(packed / 100) + minutes / 60) * (side == negative ? -1 : 1);
  }

 private:
  std::string_view text_;
  std::string_view body_;
};

void NmeaReader::read_line(std::string_view line) {
  const std::size_t first = line.find('$');
  if (first == std::string_view::npos) return;
  for (const std::string_view text : split(line.substr(first), "$")) read(Sentence(text));
}

void NmeaReader::read(const Sentence& sentence) {
  constexpr auto field_counts =
      std::to_array<std::pair<std::string_view, int>>({{"GGA", 14}, {"RMC", 11}, {"GLL", 7}, {"GST", 9}});
  const std::string_view type = sentence.type();
  const auto known = std::ranges::find(field_counts, type, &std::pair<std::string_view, int>::first);
  if (known == field_counts.end()) return;
  if (!sentence.is_intact(known->second)) {
    ++damaged_count_;
    return;
  }
  const auto is_measured = [&](std::size_t status, std::size_t mode) {
    return sentence.field(status) == "A" && sentence.field(mode).find_first_of("NEM") == std::string_view::npos;
  };
  const std::optional<double> time_s = waypoint_formats::parse_packed_time_s(sentence.field(1));
  if (type == "GGA") {
    const auto quality = static_cast<std::size_t>(sentence.number(6).value_or(0));
    const double error_m = quality < error_m_by_quality.size() ? error_m_by_quality.at(quality) : 0;
    read_position(sentence, 1, 2, error_m > 0);
    if (time_s && sentence.number(8) > 0.0) guessed_ = {*time_s, error_m * sentence.number(8).value()};
  } else if (type == "RMC") {
    read_position(sentence, 1, 3, is_measured(2, 12));
  } else if (type == "GLL") {
    read_position(sentence, 5, 1, is_measured(6, 7));
  } else if (const std::optional<double> worse_m = std::max(sentence.number(6), sentence.number(7));
             time_s && worse_m > 0.0) {
    stated_ = {*time_s, deviations_at_95 * *worse_m};
  }
  settle_accuracy();
}

void NmeaReader::read_position(const Sentence& sentence, std::size_t time_field, std::size_t latitude_field,
                               bool is_valid) {
  const std::optional<double> time_s = waypoint_formats::parse_packed_time_s(sentence.field(time_field));
  const LatLon place{sentence.angle_deg(latitude_field, "N", "S"), sentence.angle_deg(latitude_field + 2, "E", "W")};
  const bool is_known = !fixes_.empty() && fixes_.back().time_s == time_s;
  // If two sentences disagree about one moment, the one that has no fix is believed.
  has_lost_fix_ = !is_valid || !time_s || !place.is_valid() || time_s == lost_at_s_;
  if (has_lost_fix_) {
    lost_at_s_ = time_s;
    if (is_known) fixes_.pop_back();
  } else if (!is_known) {
    fixes_.push_back({place, *time_s});
  }
}

void NmeaReader::settle_accuracy() {
  if (fixes_.empty() || has_lost_fix_) return;
  Fix& fix = fixes_.back();
  for (const auto& known : {guessed_, stated_}) {
    if (known && std::abs(known->first - fix.time_s) <= accuracy_lasts_s) fix.accuracy_m = known->second;
  }
}

bool is_nmea(std::string_view text) {
  const std::string_view head = text.substr(0, 20'000);
  for (std::size_t at = head.find('$'); at != std::string_view::npos; at = head.find('$', at + 1)) {
    const std::string_view type = head.substr(std::min(at + 3, head.size()), 4);
    if (type == "GGA," || type == "RMC," || type == "GLL,") return true;
  }
  return false;
}

}  // namespace cairn
