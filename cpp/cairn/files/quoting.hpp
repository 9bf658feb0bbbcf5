#pragma once

#include <string>
#include <string_view>

// Users' text, written so that it stays text.
namespace cairn {

/// In quotes where it must be, and behind an apostrophe if a spreadsheet would run it.
std::string csv_field(std::string_view text);

/// In double quotes.
std::string yaml_string(std::string_view text);

/// The shortest form that reads back the same, and as a float in YAML 1.1 too: "2.0", "1.0e-07".
std::string yaml_float(double value);

/// For content or a quoted attribute, in XML or HTML. Characters that XML cannot hold become spaces.
std::string xml_text(std::string_view text);

}  // namespace cairn
