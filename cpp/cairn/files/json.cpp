#include "cairn/files/json.hpp"

#include <vector>

namespace cairn {
namespace {

/// Copying a value recurses, and parsing copies.
constexpr std::size_t max_depth = 64;
/// An ordered object looks through all its keys for each new one.
constexpr int max_keys = 1000;

bool is_within_limits(std::string_view text) {
  std::vector<int> key_counts;
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if (c == '{' || c == '[') key_counts.push_back(0);
    if (key_counts.empty()) continue;
    if (key_counts.size() > max_depth || (c == ':' && ++key_counts.back() > max_keys)) return false;
    if (c == '}' || c == ']') key_counts.pop_back();
  }
  return true;
}

}  // namespace

Json read_stored_json(std::string_view text, const Json::parser_callback_t& keep) {
  return is_within_limits(text) ? Json::parse(text, keep, /*allow_exceptions=*/false) : Json(Json::value_t::discarded);
}

}  // namespace cairn
