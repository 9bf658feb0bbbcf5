#pragma once

#include <string_view>

#include "cairn/base/geometry.hpp"

// Each of these throws `bad_setting`, with the keys and the range in its details.
namespace cairn {

void require_range(std::string_view key, double value, Interval range);
void require_whole(std::string_view key, double value, Interval range);

/// The first setting may not be above the second.
void require_order(std::string_view low_key, double low, std::string_view high_key, double high);

}  // namespace cairn
