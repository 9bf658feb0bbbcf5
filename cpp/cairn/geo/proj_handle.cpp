#include "cairn/geo/proj_handle.hpp"

namespace cairn {

PJ_CONTEXT* proj_context() {
  static PJ_CONTEXT* const context = [] {
    PJ_CONTEXT* created = proj_context_create();
    // With downloaded datum grids, one file would land in different places on different machines.
    proj_context_set_enable_network(created, 0);
    proj_log_func(created, nullptr, [](void* /*user*/, int /*level*/, const char* /*message*/) {});
    return created;
  }();
  return context;
}

}  // namespace cairn
