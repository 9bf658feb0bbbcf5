#pragma once

#include <string_view>

#include "cairn/base/json.hpp"

namespace cairn {

/// A file that Cairn or a script wrote. Text that is not JSON, or is nested or keyed far beyond any such file, gives a
/// value of no type, on which every access throws `Json::exception`. `keep` can drop parts as they are read.
Json read_stored_json(std::string_view text, const Json::parser_callback_t& keep = nullptr);

}  // namespace cairn
