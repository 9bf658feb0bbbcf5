#include "cairn/base/error.hpp"

#include <new>

namespace cairn {

Error Error::current() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorCode::too_large, "Out of memory. Crop the terrain (--bounds) or use coarser cells (--cell-m)."};
  } catch (const std::exception& error) {
    return {ErrorCode::internal, "Cairn failed unexpectedly: {}", error.what()};
  }
}

}  // namespace cairn
