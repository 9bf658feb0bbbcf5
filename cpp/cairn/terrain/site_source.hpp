#pragma once

#include <string>

namespace cairn {

/// Who published a site's data, and where. Any of these may be empty.
struct SiteSource {
  std::string name;
  std::string address;
  /// The words that the publisher asks to have shown with the data.
  std::string credit;

  friend bool operator==(const SiteSource&, const SiteSource&) = default;
};

}  // namespace cairn
