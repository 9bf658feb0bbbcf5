#include "fuzz/target.hpp"

#include <algorithm>
#include <stdexcept>

#include "cairn/base/text.hpp"

namespace cairn::fuzz {
namespace {

constexpr std::string_view file_mark = "\n=== ";

/// Takes `text` up to `end`, and drops that too.
std::string_view take_until(std::string_view& text, std::string_view end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + end.size(), text.size()));
  return taken;
}

/// From just after an opening quote. Rarer escapes come out wrong, which does a seed no harm.
std::string take_literal(std::string_view& code) {
  constexpr std::string_view escapes = "nrt";
  std::string literal;
  for (; code.size() > 1 && code[0] != '"' && code[0] != '\n'; code.remove_prefix(1)) {
    const bool is_escaped = code[0] == '\\';
    if (is_escaped) code.remove_prefix(1);
    const std::size_t escape = escapes.find(code[0]);
    literal += is_escaped && escape != std::string_view::npos ? "\n\r\t"[escape] : code[0];
  }
  code.remove_prefix(std::min<std::size_t>(1, code.size()));
  return literal;
}

}  // namespace

std::string bundle(const Files& files) {
  std::string input;
  for (const auto& [path, bytes] : files) input += fmt::format("{}{}\n{}", file_mark, path, bytes);
  return input;
}

Files unbundle(std::string_view input) {
  Files files;
  take_until(input, file_mark);
  while (!input.empty()) {
    const std::string path(take_until(input, "\n"));
    files[path] = take_until(input, file_mark);
  }
  return files;
}

std::filesystem::path in_project(const std::string& relative_path) {
  return test::fixture("../../" + relative_path).lexically_normal();
}

Texts literals_in(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) throw std::runtime_error("There is no " + path.string());
  Texts literals;
  for (const auto& [name, text] : test::files_at(path)) {
    for (std::string_view code = text; !code.empty();) {
      const std::string_view before = take_until(code, "\"");
      // Literals that stand side by side are one.
      if (literals.empty() || !trim(before, " \nR").empty()) literals.emplace_back();
      literals.back() += before.ends_with('R') ? trim(take_until(code, ")\""), "(") : take_literal(code);
    }
  }
  return literals;
}

}  // namespace cairn::fuzz
