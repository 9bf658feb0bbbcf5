#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/floorplan/source.hpp"

namespace cairn::floorplan {

struct Token {
  enum class Kind : std::uint8_t { word, number, quoted, symbol, end };

  Kind kind = Kind::end;
  std::string text;
  Place place;
};

/// The tokens of a .fpm or .variation file, taken from the front. A phrase is tokens with spaces between: "Space :".
class Tokens {
 public:
  Tokens(const FileTree& files, const FileName& name);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] const Place& place() const { return peek().place; }
  [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::end; }
  [[nodiscard]] bool at(std::string_view phrase, std::size_t ahead = 0) const;
  /// Whether the phrase stands anywhere from here on.
  [[nodiscard]] bool holds(std::string_view phrase) const;

  /// Takes the phrase if it comes next.
  bool accept(std::string_view phrase);
  void expect(std::string_view phrase);
  /// `wanted` is for the error: "a name".
  Token take(Token::Kind kind, std::string_view wanted);
  double number();

  /// Reads `item` once, and again after each comma, between square brackets.
  template <class Item>
  auto list(Item item) {
    std::vector<decltype(item())> items;
    expect("[");
    items.push_back(item());
    while (accept(",")) items.push_back(item());
    if (!accept("]")) throw unexpected(R"("," or "]")");
    return items;
  }

  [[nodiscard]] DetailedError unexpected(std::string_view wanted) const;

 private:
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace cairn::floorplan
