#include "cairn/base/setting_checks.hpp"

#include "cairn/base/detailed_error.hpp"

namespace cairn {
namespace {

DetailedError out_of_range_error(std::string_view key, ErrorDetails::OutOfRange found) {
  return {Error(ErrorCode::bad_setting, "{} is {}; it must be {}from {} to {}.", key, found.value,
                found.must_be_whole ? "a whole number " : "", found.range.low, found.range.high),
          {.settings = {std::string(key)}, .out_of_range = found}};
}

}  // namespace

void require_range(std::string_view key, double value, Interval range) {
  if (!range.contains(value)) throw out_of_range_error(key, {value, range});
}

void require_whole(std::string_view key, double value, Interval range) {
  if (!range.contains(value) || value != std::floor(value)) throw out_of_range_error(key, {value, range, true});
}

void require_order(std::string_view low_key, double low, std::string_view high_key, double high) {
  if (low <= high) return;
  throw bad_settings({std::string(low_key), std::string(high_key)}, "{} is {}, which is above {}, {}.", low_key, low,
                     high_key, high);
}

}  // namespace cairn
