#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace cairn::test {

inline std::string nmea_sentence(std::string_view body) {
  unsigned sum = 0;
  for (const char c : body) sum ^= static_cast<unsigned char>(c);
  return fmt::format("${}*{:02X}\r\n", body, sum);
}

}  // namespace cairn::test
