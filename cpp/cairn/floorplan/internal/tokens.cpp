#include "cairn/floorplan/internal/tokens.hpp"

#include <algorithm>
#include <cmath>

#include "cairn/base/text.hpp"

namespace cairn::floorplan {
namespace {

constexpr std::size_t largest_file_bytes = 2'000'000;
constexpr double largest_number = 1e6;
constexpr std::size_t longest_word = 200;

char at_or_nul(std::string_view text, std::size_t index) { return index < text.size() ? text[index] : '\0'; }
bool is_sign(char c) { return c == '+' || c == '-'; }

template <class Belongs>
std::size_t end_of_run(std::string_view text, std::size_t start, Belongs belongs) {
  while (belongs(at_or_nul(text, start))) ++start;
  return start;
}

/// Zero if the text does not start with a number.
std::size_t number_length(std::string_view text) {
  const std::size_t start = is_sign(text.front()) ? 1 : 0;
  std::size_t end = end_of_run(text, start, is_digit);
  if (at_or_nul(text, end) == '.' && (end > start || is_digit(at_or_nul(text, end + 1)))) {
    end = end_of_run(text, end + 1, is_digit);
  }
  if (end == start) return 0;
  const std::size_t exponent = end + (is_sign(at_or_nul(text, end + 1)) ? 2 : 1);
  const bool has_exponent = lowercase(text.substr(end, 1)) == "e" && is_digit(at_or_nul(text, exponent));
  return has_exponent ? end_of_run(text, exponent, is_digit) : end;
}

std::pair<Token::Kind, std::size_t> first_token(std::string_view text, const Place& place) {
  const char first = text.front();
  if (const std::size_t length = number_length(text); length > 0) return {Token::Kind::number, length};
  if (is_letter(first) || first == '_') {
    const std::size_t length = end_of_run(text, 0, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
    if (length > longest_word) throw place.error("A name may have at most {} characters.", longest_word);
    return {Token::Kind::word, length};
  }
  if (first == '"' || first == '\'') {
    const std::size_t closing = text.find(first, 1);
    if (closing == std::string_view::npos) throw place.error(ErrorCode::corrupt_file, "This quote is never closed.");
    return {Token::Kind::quoted, closing + 1};
  }
  // The whole of a UTF-8 character, so that an error can show it.
  return {Token::Kind::symbol, end_of_run(text, 1, [](char c) { return (static_cast<unsigned>(c) & 0xc0U) == 0x80; })};
}

}  // namespace

Tokens::Tokens(const FileTree& files, const FileName& name) {
  const std::string text = name.read_text(files, largest_file_bytes);
  Place place = name.start();
  for (int number = 0; const std::string_view line : lines_of(text)) {
    place.line = ++number;
    std::string_view rest = line;
    while (true) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t\f\v"), rest.size()));
      place.column = static_cast<int>(line.size() - rest.size()) + 1;
      if (rest.empty() || rest.starts_with("//")) break;
      const auto [kind, length] = first_token(rest, place);
      tokens_.push_back({kind, std::string(rest.substr(0, length)), place});
      rest.remove_prefix(length);
    }
  }
  tokens_.push_back({.place = place});
}

const Token& Tokens::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

bool Tokens::at(std::string_view phrase, std::size_t ahead) const {
  return std::ranges::all_of(split(phrase, " "), [&](std::string_view word) { return peek(ahead++).text == word; });
}

bool Tokens::holds(std::string_view phrase) const {
  for (std::size_t ahead = 0; next_ + ahead < tokens_.size(); ++ahead) {
    if (at(phrase, ahead)) return true;
  }
  return false;
}

bool Tokens::accept(std::string_view phrase) {
  if (!at(phrase)) return false;
  next_ += split(phrase, " ").size();
  return true;
}

void Tokens::expect(std::string_view phrase) {
  for (const std::string_view word : split(phrase, " ")) {
    if (!accept(word)) throw unexpected(excerpt(word));
  }
}

Token Tokens::take(Token::Kind kind, std::string_view wanted) {
  if (peek().kind != kind) throw unexpected(wanted);
  return tokens_[next_++];
}

double Tokens::number() {
  const Token token = take(Token::Kind::number, "a number");
  const std::optional<double> value = parse_number(token.text);
  if (!value || !(std::abs(*value) <= largest_number)) {
    throw token.place.error("{} is out of range. The limit is {}.", excerpt(token.text),
                            with_thousands(largest_number));
  }
  return *value;
}

DetailedError Tokens::unexpected(std::string_view wanted) const {
  return place().error(ErrorCode::corrupt_file, "Expected {}, but found {}.", wanted,
                       at_end() ? "the end of the file" : excerpt(peek().text));
}

}  // namespace cairn::floorplan
