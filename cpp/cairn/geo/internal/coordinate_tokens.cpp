#include "cairn/geo/internal/coordinate_tokens.hpp"

#include <algorithm>
#include <initializer_list>
#include <limits>

#include "cairn/base/text.hpp"

namespace cairn {
namespace {

using Kind = Token::Kind;
using Spellings = std::initializer_list<std::string_view>;

// Word processors and web pages swap in look-alikes.
const Spellings spaces = {" ", "\u00A0", "\u2009", "\u202F"};
const Spellings minus_signs = {"-", "\u2212", "\u2010", "\u2011", "\u2012", "\u2013", "\u2014"};
const Spellings degree_marks = {"°", "º", "˚"};
const Spellings second_marks = {"\"", "''", "″", "”", "“", "’’", "′′"};
const Spellings minute_marks = {"'", "′", "’", "‘", "´", "`"};
const Spellings separators = {",", ";", "\t", "|", "/", "(", ")", "[", "]", "{", "}", "=", ":", "@"};

/// The length of the spelling that `text` starts with, or zero.
std::size_t match(std::string_view text, Spellings spellings) {
  const auto found = std::ranges::find_if(spellings, [&](std::string_view one) { return text.starts_with(one); });
  return found == spellings.end() ? 0 : found->size();
}

bool is_one_of(std::string_view word, Spellings words) { return std::ranges::find(words, word) != words.end(); }

class Tokenizer {
 public:
  Tokenizer(std::string_view line, Comma comma) : rest_(line), decimal_point_(comma == Comma::separates ? '.' : ',') {}

  std::vector<Token> run() && {
    while (!rest_.empty()) {
      if (const std::size_t length = match(rest_, spaces)) {
        rest_.remove_prefix(length);
      } else if (!joiner() && !number() && !symbol() && !letter_mark() && !compass()) {
        word();
      }
    }
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  [[nodiscard]] std::size_t end_of(bool (*belongs)(char), std::size_t index) const {
    while (belongs(at(index))) ++index;
    return index;
  }

  [[nodiscard]] bool touches_number() const {
    return !tokens_.empty() && tokens_.back().kind == Kind::number && tokens_.back().text.end() == rest_.begin();
  }

  bool take(std::size_t length, Token token) {
    if (length == 0) return false;
    token.text = rest_.substr(0, length);
    rest_.remove_prefix(length);
    tokens_.push_back(token);
    return true;
  }

  bool joiner() {
    return touches_number() && tokens_.back().decimals == 0 && (at(0) == ':' || at(0) == '-') && is_digit(at(1)) &&
           take(1, {.kind = Kind::joiner});
  }

  bool number() {
    const std::size_t minus = match(rest_, minus_signs);
    const std::size_t start = at(0) == '+' ? 1 : minus;
    const std::size_t point = end_of(is_digit, start);
    const bool has_decimals =
        at(point) == decimal_point_ && is_digit(at(point + 1)) && (point > start || at(point) == '.');
    std::size_t end = has_decimals ? end_of(is_digit, point + 1) : point;
    if (end == start) return false;
    // A date or a version, such as 25.12.2026.
    if (has_decimals && at(end) == decimal_point_ && is_digit(at(end + 1))) {
      return take(end_of([](char c) { return is_digit(c) || c == '.' || c == ','; }, end), {});
    }
    const int decimals = has_decimals ? static_cast<int>(end - point - 1) : 0;
    // An exponent, as NumPy writes it. In 8.5E+48.9 the letter is a hemisphere.
    if (has_decimals && (at(end) == 'e' || at(end) == 'E') && (at(end + 1) == '+' || at(end + 1) == '-')) {
      const std::size_t exponent_end = end_of(is_digit, end + 2);
      if (exponent_end > end + 2 && at(exponent_end) != '.') end = exponent_end;
    }
    const std::string digits = replace_all(rest_.substr(start, end - start), ",", ".");
    return take(end, {.kind = Kind::number,
                      .magnitude = parse_number(digits).value_or(std::numeric_limits<double>::infinity()),
                      .decimals = decimals,
                      .sign = minus > 0 ? -1 : static_cast<int>(start)});
  }

  bool symbol() {
    // Straight after a number, a character that was lost in decoding can only have been the degree sign.
    const std::size_t lost_mark = touches_number() ? match(rest_, {"\uFFFD"}) : 0;
    return take(match(rest_, degree_marks) + lost_mark, {.kind = Kind::degree_mark}) ||
           take(match(rest_, second_marks), {.kind = Kind::second_mark}) ||
           take(match(rest_, minute_marks), {.kind = Kind::minute_mark}) ||
           take(match(rest_, separators), {.kind = Kind::separator});
  }

  /// The letters of 38d25m32s or 38 deg. An "s" is seconds only after an "m"; otherwise it is south.
  bool letter_mark() {
    if (tokens_.empty() || tokens_.back().kind != Kind::number) return false;
    const std::size_t length = end_of(is_letter, 0);
    const std::string letters = lowercase(rest_.substr(0, length));
    if (is_one_of(letters, {"deg", "degrees"})) return take(length, {.kind = Kind::degree_mark});
    if (letters == "min") return take(length, {.kind = Kind::minute_mark});
    if (letters == "sec") return take(length, {.kind = Kind::second_mark});
    if (!touches_number() || length == 0 || length > 2) return false;
    const std::string_view mark_before = tokens_.size() > 1 ? tokens_[tokens_.size() - 2].text : "";
    if (at(0) == 'd') return take(1, {.kind = Kind::degree_mark});
    if (at(0) == 'm' && mark_before == "d") return take(1, {.kind = Kind::minute_mark});
    if (at(0) == 's' && mark_before == "m") return take(1, {.kind = Kind::second_mark});
    // The "m" of 518820mE says nothing new.
    if (!is_one_of(letters, {"me", "mn"})) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool compass() {
    const std::size_t length = end_of(is_letter, 0);
    const std::string letters = lowercase(rest_.substr(0, length));
    // The first letter of a word that goes on in another alphabet.
    if (static_cast<unsigned char>(at(length)) >= 0xC3 && match(rest_.substr(length), minus_signs) == 0) return false;
    const bool is_axis_name = is_one_of(letters, {"lat", "latitude", "lon", "long", "lng", "longitude"});
    if (is_axis_name) {
      const std::size_t end = end_of([](char c) { return c == ':' || c == '=' || c == ' ' || c == '"'; }, length);
      return take(end, {.kind = Kind::compass, .is_north_south = letters.starts_with("lat")});
    }
    return is_one_of(letters, {"n", "north", "s", "south", "e", "east", "w", "west"}) &&
           take(length, {.kind = Kind::compass,
                         .sign = letters[0] == 'n' || letters[0] == 'e' ? 1 : -1,
                         .is_north_south = letters[0] == 'n' || letters[0] == 's'});
  }

  /// Digits inside a word, as in "WP12" or "post-3", are part of it.
  void word() {
    std::size_t length = 1;
    const auto ends_word = [](std::string_view text) {
      return match(text, spaces) + match(text, separators) + match(text, second_marks) > 0;
    };
    while (length < rest_.size() && !ends_word(rest_.substr(length))) ++length;
    take(length, {});
  }

  std::string_view rest_;
  char decimal_point_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view line, Comma comma) { return Tokenizer(line, comma).run(); }

}  // namespace cairn
