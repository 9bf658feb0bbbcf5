#pragma once

#include <algorithm>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

// `std::min` and `std::max` for hot loops whose outcome no processor can guess. Natively each is one instruction, but
// V8 compiles every scalar choice between two doubles to a branch, and only the vector one to that instruction.
namespace cairn {

#ifdef __wasm_simd128__
inline double lesser(double a, double b) {
  return wasm_f64x2_extract_lane(wasm_f64x2_pmin(wasm_f64x2_splat(a), wasm_f64x2_splat(b)), 0);
}
inline double greater(double a, double b) {
  return wasm_f64x2_extract_lane(wasm_f64x2_pmax(wasm_f64x2_splat(a), wasm_f64x2_splat(b)), 0);
}
#else
inline double lesser(double a, double b) { return std::min(a, b); }
inline double greater(double a, double b) { return std::max(a, b); }
#endif

}  // namespace cairn
