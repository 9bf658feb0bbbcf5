#include "cairn/base/detailed_error.hpp"

#include <new>

namespace cairn {

DetailedError DetailedError::current() {
  try {
    throw;
  } catch (const DetailedError& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Error::current(), {.is_out_of_memory = true}};
  } catch (const std::exception&) {
    return {Error::current(), {}};
  }
}

DetailedError DetailedError::on_line(int line) const {
  ErrorDetails placed = details();
  placed.line = line;
  placed.summary = what();
  return {Error(code, "Line {}: {}", line, what()), std::move(placed)};
}

}  // namespace cairn
