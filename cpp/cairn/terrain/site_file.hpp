#pragma once

#include <string>
#include <string_view>

#include "cairn/base/io.hpp"
#include "cairn/terrain/site.hpp"

// The .cairn file: a zip archive of named, versioned sections. docs/site-file.md describes it.
namespace cairn {

/// From the first bytes of a file.
bool is_site_file(std::string_view head);

/// `mission` and `track` are the JSON of those sections, or empty for none.
void write_site_file(const Site& site, const std::string& mission, Sink& sink, const std::string& track = "");

/// Throws `unsupported_file` for a file or a section from a newer Cairn, naming it.
Site read_site_file(ByteSource& source);

}  // namespace cairn
