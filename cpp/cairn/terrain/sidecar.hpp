#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cairn/base/io.hpp"
#include "cairn/geo/crs.hpp"

// Small files that stand beside a terrain file and share its name.
namespace cairn {

bool is_sidecar(std::string_view path);

/// Whether `candidate` is a sidecar of `path`, in any letter case.
bool is_sidecar_of(std::string_view candidate, std::string_view path);

/// `suffix` is ".prj", ".tfw", ".aux.xml" or ".msk".
std::optional<std::string> find_sidecar(const FileTree& files, std::string_view path, std::string_view suffix);

/// Empty if there is none.
std::string read_sidecar(const FileTree& files, std::string_view path, std::string_view suffix);

/// From the .prj file or else the .aux.xml, if there is one.
DeclaredCrs sidecar_crs(const FileTree& files, std::string_view path);

}  // namespace cairn
