#include "cairn/base/json.hpp"

#include "cairn/base/detailed_error.hpp"

namespace cairn {
namespace {

void add_error_details(const ErrorDetails& details, Json& json) {
  if (!details.settings.empty()) json["settings"] = details.settings;
  if (const auto& found = details.out_of_range) {
    json["range"] = {{"min", found->range.low}, {"max", found->range.high}, {"whole", found->must_be_whole}};
    if (std::isfinite(found->value)) json["value"] = found->value;
  }
  if (!details.file.empty()) json["file"] = details.file;
  if (details.line > 0) json["line"] = details.line;
  if (details.column > 0) json["column"] = details.column;
  if (!details.summary.empty()) json["summary"] = details.summary;
  if (!details.missing_file.empty()) json["missing_file"] = details.missing_file;
  if (details.is_out_of_memory) json["out_of_memory"] = true;
}

}  // namespace

std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json error_json(const Error& error) {
  Json json{{"code", error.name()}, {"message", error.what()}};
  if (error.waypoint) json["waypoint"] = *error.waypoint;
  if (error.leg) json["leg"] = *error.leg;
  if (const auto* detailed = dynamic_cast<const DetailedError*>(&error)) add_error_details(detailed->details(), json);
  return {{"error", json}};
}

}  // namespace cairn
