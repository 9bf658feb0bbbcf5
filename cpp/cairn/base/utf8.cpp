#include "cairn/base/utf8.hpp"

#include <algorithm>

#include "cairn/base/json.hpp"

namespace cairn {

std::string decode_utf8(std::string_view bytes) { return Json::parse(to_text(Json(bytes))).get<std::string>(); }

std::string why_not_utf8(std::string_view bytes) {
  const std::string text = decode_utf8(bytes);
  // U+FFFD may begin as the bytes that it replaces do, so the first difference can lie inside it.
  auto offset = static_cast<std::size_t>(std::ranges::mismatch(bytes, text).in1 - bytes.begin());
  offset = text.rfind("\uFFFD", offset);
  return fmt::format("the byte 0x{:02X} is not UTF-8, so the file is probably in Windows-1252 or another code page",
                     static_cast<unsigned char>(bytes.at(offset)));
}

}  // namespace cairn
