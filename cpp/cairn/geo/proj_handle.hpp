#pragma once

#include <memory>

#include <proj.h>

namespace cairn {

/// Shared by every PROJ object, so that the database opens once. Use geo/ from one thread at a time.
PJ_CONTEXT* proj_context();

using ProjHandle = std::shared_ptr<PJ>;

/// Takes ownership. Null stays null.
inline ProjHandle own(PJ* object) { return {object, proj_destroy}; }

}  // namespace cairn
